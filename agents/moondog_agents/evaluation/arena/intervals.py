"""95% intervals in which a deal, not a game, is the independent unit.

The rotations of one deal share its chance events, so their results are averaged before an interval is worked out.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

TAIL = 0.025  # the probability of a miss on each side
Z = statistics.NormalDist().inv_cdf(1 - TAIL)
FEWEST_DEALS_FOR_A_MEAN = 10  # fewer cannot show how skewed a quantity is

Interval = tuple[float, float]


def student(count: int) -> float:
    """Returns the quantile of Student's t (1908) that replaces Z where the spread is estimated from `count` values."""
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(count - 1, 1 - TAIL))


def student_half_width(values: ArrayLike) -> float:
    """Returns half the width of Student's interval for the mean of two or more values."""
    sample = np.asarray(values, np.float64)
    return student(len(sample)) * float(sample.std(ddof=1)) / math.sqrt(len(sample))


def rate_interval(by_deal: ArrayLike) -> Interval:
    """Returns the interval of a rate, from its mean in each deal. Those lie between 0 and 1.

    This is Gaffke's bound (2005) for the mean of a bounded variable; see also Learned-Miller and Thomas (2019). Each
    end is a quantile of the Bayesian bootstrap (Rubin, 1981) of the deals and one more deal that goes wholly that way.
    Where every deal is won or lost as a whole, it is the interval of Clopper and Pearson (1934).
    """
    rates = np.asarray(by_deal, np.float64)
    low = _bootstrap_quantile(np.append(rates, 0.0), TAIL)
    high = _bootstrap_quantile(np.append(rates, 1.0), 1 - TAIL)
    return low, high


def _bootstrap_quantile(rates: NDArray[np.float64], level: float) -> float:
    """Uses the beta distribution with the bootstrap's range, mean and variance, so nothing is drawn at random."""
    from scipy.special import betaincinv  # slow to import

    least = float(rates.min())
    span = float(rates.max()) - least
    if span == 0:
        return least
    scaled = (rates - least) / span
    mean = scaled.mean()
    variance = scaled.var() / (len(rates) + 1)
    concentration = mean * (1 - mean) / variance - 1
    return least + span * float(betaincinv(concentration * mean, concentration * (1 - mean), level))


def mean_interval(by_deal: Sequence[float]) -> Interval | None:
    """Returns the interval of a mean that has no known bounds, or None if the deals are too few or show no spread.

    Student's interval is too sure of a rare event. So it is widened to what it would be with one more deal like the
    lowest, or like the highest.
    """
    lowest = min(by_deal)
    highest = max(by_deal)
    if len(by_deal) < FEWEST_DEALS_FOR_A_MEAN or lowest == highest:
        return None
    ends = []
    for sample in (by_deal, [*by_deal, lowest], [*by_deal, highest]):
        mean = statistics.fmean(sample)
        half_width = student_half_width(sample)
        ends += [mean - half_width, mean + half_width]
    return min(ends), max(ends)


@dataclass(frozen=True)
class Rate:
    """How often something happened.

    Attributes:
        rate: From 0 to 1. Every deal weighs the same.
        interval: Its 95% interval.
        count: How many observations are behind it.
    """

    rate: float
    interval: Interval
    count: int

    @classmethod
    def of(cls, observations: Iterable[tuple[int, float]]) -> Self:
        """Returns the rate of values between 0 and 1, each of which comes after the seed of its deal."""
        observations = list(observations)
        if not observations:
            return cls(0.0, (0.0, 1.0), 0)
        means = list(means_by_deal(observations).values())
        return cls(statistics.fmean(means), rate_interval(means), len(observations))


@dataclass(frozen=True)
class Measure:
    """The mean of a figure over some games.

    Attributes:
        mean: Every deal weighs the same.
        interval: Its 95% interval. Without known bounds, it is None if the deals are fewer than ten or all alike.
    """

    mean: float
    interval: Interval | None

    @classmethod
    def of(cls, by_deal: Sequence[float], bounds: Interval | None = None) -> Self:
        """Returns the mean of a figure, from its mean in each deal and any bounds that it cannot pass."""
        if bounds is None:
            return cls(statistics.fmean(by_deal), mean_interval(by_deal))
        least, most = bounds
        low, high = rate_interval((np.asarray(by_deal) - least) / (most - least))
        return cls(statistics.fmean(by_deal), (least + low * (most - least), least + high * (most - least)))


def means_by_deal(observations: Iterable[tuple[int, float]]) -> dict[int, float]:
    """Each observation is the seed of a deal, and a value."""
    by_deal = defaultdict(list)
    for deal, value in observations:
        by_deal[deal].append(value)
    return {deal: statistics.fmean(values) for deal, values in by_deal.items()}
