"""95% intervals in which a deal, not a game, is the independent unit."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

Z = statistics.NormalDist().inv_cdf(0.975)


def student(deals: int) -> float:
    """What stands in for Z where the spread is itself estimated, from two or more deals."""
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(deals - 1, 0.975))


def rate_interval(by_deal: Sequence[float], games: int) -> tuple[float, float]:
    """Wilson's interval for a rate, given its mean in each deal and the number of games behind those.

    The sample size is the one that would give the spread seen between deals, and at most `games`.
    Where there is no spread to go by, each deal counts once.
    """
    rate, size = statistics.fmean(by_deal), float(len(by_deal))
    variance = statistics.variance(by_deal) if len(by_deal) > 1 else 0.0
    if variance > 0:
        size = min(games, max(size, size * rate * (1 - rate) / variance))
    centre = (rate + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * math.sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach))


@dataclass(frozen=True)
class Rate:
    rate: float
    interval: tuple[float, float]
    count: int
    """Of the observations behind it."""

    @classmethod
    def of(cls, observations: Iterable[tuple[int, float]]) -> Self:
        """From values between 0 and 1, each with the seed of its deal. Every deal weighs the same."""
        by_deal = defaultdict(list)
        for deal, value in observations:
            by_deal[deal].append(value)
        if not by_deal:
            return cls(0.0, (0.0, 1.0), 0)
        means, count = [statistics.fmean(values) for values in by_deal.values()], sum(map(len, by_deal.values()))
        return cls(statistics.fmean(means), rate_interval(means, count), count)


def mean_interval(by_deal: Sequence[float]) -> tuple[float, float]:
    """Student's interval for a mean."""
    mean = statistics.fmean(by_deal)
    reach = student(len(by_deal)) * statistics.stdev(by_deal) / math.sqrt(len(by_deal)) if len(by_deal) > 1 else 0.0
    return mean - reach, mean + reach
