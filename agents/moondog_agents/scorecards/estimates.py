"""The interquartile mean and its stratified bootstrap, as in Agarwal and others (2021), with deals resampled too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 4000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]
    """95%."""

    @classmethod
    def of(cls, draws: Floats) -> Self:
        """From the value itself, followed by its resamples."""
        low, high = np.percentile(draws[1:], [2.5, 97.5])
        return cls(float(draws[0]), (float(min(low, draws[0])), float(max(high, draws[0]))))


def resampled(methods: Sequence[Floats], stratum: int) -> list[Floats]:
    """For each method's win rates [runs, deals] in one task, those of its runs [1 + RESAMPLES, runs].

    The first row is the sample itself. All runs played the same deals, so a resample of the deals serves them all.
    """
    generator, deals = np.random.default_rng(stratum), methods[0].shape[1]
    counts = np.vstack([np.ones(deals), generator.multinomial(deals, np.full(deals, 1 / deals), RESAMPLES)])
    found = []
    for rates in methods:
        runs = np.vstack([np.arange(len(rates)), generator.integers(len(rates), size=(RESAMPLES, len(rates)))])
        found.append(np.take_along_axis(counts @ rates.T / deals, runs, axis=1))
    return found


def doubts(stratum: int) -> Floats:
    """A perfect record's distance from the truth in each resample, z² as in Wilson's interval. 97.5% are below 1."""
    draws: Floats = np.random.default_rng([stratum, 1]).standard_normal(RESAMPLES).clip(0) ** 2
    return draws / float(np.percentile(draws, 97.5))


def score(win_rate: Any, players: int) -> Any:
    """The two-player rate with the same odds against each rival, so that a fair share is 0.5 at any table."""
    return win_rate * (players - 1) / (win_rate * (players - 1) + 1 - win_rate)


def interquartile_mean(scores: Sequence[Floats]) -> Floats:
    """For each resample, over every run in every task."""
    from scipy.stats import trim_mean  # slow to import

    means: Floats = trim_mean(np.hstack(scores), 0.25, axis=1)
    return means
