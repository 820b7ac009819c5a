"""A scorecard's figures and their 95% intervals.

A figure has two sources of variance: the deals, and the training seeds. Each gives a margin, and the two are added in
quadrature. One network plays every task, so a seed counts once for a whole track. Seeds are too few for a bootstrap,
so their margin is Student's. With one seed there is only the margin of the deals.

A track's score is the interquartile mean over runs and tasks, as Agarwal and others (2021) recommend. Its margin for
the deals comes from a Bayesian bootstrap (Rubin, 1981).

Where agents are ranked by payoff, a task's figure is the mean payoff, and a track's is the plain mean of those. A
track's margin of score is the interquartile mean over runs of their means over the tasks.

Figures come as arrays [runs, deals], where a run is one training seed. All runs and methods play the same deals.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog_agents.evaluation.arena.intervals import TAIL, Interval, Measure, rate_interval, student_margin

RESAMPLES = 4000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A figure and its uncertainty.

    Attributes:
        value: What was observed.
        interval: The two ends of its 95% interval.
    """

    value: float
    interval: Interval


class TaskRates(NamedTuple):
    """One method's win rates [runs, deals] in games of so many players."""

    rates: Floats
    players: int


def win_rate(rates: Floats) -> Estimate:
    """Returns a method's win rate in one task."""
    deals_interval = rate_interval(rates.mean(axis=0))
    return _estimate(float(rates.mean()), deals_interval, [rates.mean(axis=1)], least=0.0)


def win_rate_difference(first: Floats, second: Floats) -> Estimate:
    """Returns the first method's win rate in one task less the second's, paired by deal."""
    differences = first.mean(axis=0) - second.mean(axis=0)
    low, high = rate_interval((differences + 1) / 2)  # scaled to lie between 0 and 1
    by_run = [first.mean(axis=1), second.mean(axis=1)]
    return _estimate(float(differences.mean()), (2 * low - 1, 2 * high - 1), by_run, least=-1.0)


def track_score(tasks: Sequence[TaskRates]) -> Estimate:
    """Returns the interquartile mean of a method's scores, over all of its runs in these tasks."""
    value = _observed_score(tasks)
    lowered = _resampled_score(tasks, extra_deal=0)
    raised = _resampled_score(tasks, extra_deal=1)
    deals_interval = _bootstrap_interval(value, lowered, raised)
    return _estimate(value, deals_interval, [_score_by_run(tasks)], least=0.0, bias=_rounding_bias(tasks))


def track_score_difference(first: Sequence[TaskRates], second: Sequence[TaskRates]) -> Estimate:
    """Returns the first method's score in a track less the second's, paired by deal."""
    value = _observed_score(first) - _observed_score(second)
    lowered = _resampled_score(first, extra_deal=0) - _resampled_score(second, extra_deal=1)
    raised = _resampled_score(first, extra_deal=1) - _resampled_score(second, extra_deal=0)
    deals_interval = _bootstrap_interval(value, lowered, raised)
    by_run = [_score_by_run(first), _score_by_run(second)]
    return _estimate(value, deals_interval, by_run, least=-1.0, bias=_rounding_bias(first) - _rounding_bias(second))


def mean_of(
    tasks: Sequence[Floats],
    minus: Sequence[Floats] | None = None,
    bounds: Interval | None = None,
    *,
    is_trimmed: bool = False,
) -> Estimate:
    """Returns a method's mean payoff or margin over some tasks, less that of any other method in the same deals.

    Args:
        tasks: Its figures in each.
        minus: The other method's.
        bounds: The lowest and highest figure, if they are known. Without them, like deals leave no doubt.
        is_trimmed: Whether the mean over runs is their interquartile mean.
    """
    methods = [tasks] if minus is None else [tasks, minus]
    by_deal = [figures.mean(axis=0) for figures in tasks]
    if minus is not None:
        by_deal = [own - theirs.mean(axis=0) for own, theirs in zip(by_deal, minus, strict=True)]
        bounds = bounds and (bounds[0] - bounds[1], bounds[1] - bounds[0])
    measures = [Measure.of(each.tolist(), bounds) for each in by_deal]
    means = np.array([measure.mean for measure in measures])
    ends = np.array([measure.interval or (measure.mean, measure.mean) for measure in measures])
    below, above = np.linalg.norm(ends - means[:, None], axis=0) / len(tasks)  # the tasks share no deal
    by_run = [np.mean([figures.mean(axis=1) for figures in method], axis=0) for method in methods]
    centres = [float(interquartile_mean(runs) if is_trimmed else runs.mean()) for runs in by_run]
    value = centres[0] - sum(centres[1:])
    return _estimate(value, (value - below, value + above), by_run, least=-math.inf, most=math.inf)


def score(win_rate: Any, players: int) -> Any:
    """Returns the two-player rate with the same odds against each opponent, so that a fair share is always 0.5."""
    return win_rate * (players - 1) / (win_rate * (players - 1) + 1 - win_rate)


def interquartile_mean(scores: Floats) -> Floats:
    """Returns the mean of the middle half along the last axis. A quarter is rounded down, as in rliable."""
    count = scores.shape[-1]
    dropped = count // 4
    means: Floats = np.sort(scores)[..., dropped : count - dropped].mean(axis=-1)
    return means


def _estimate(
    value: float, deals_interval: Interval, by_run: Sequence[Floats], least: float, most: float = 1.0, bias: float = 0
) -> Estimate:
    """Widens the interval of the deals by the spread of each method's runs and by any bias, within the two limits."""
    seed_margins = [student_margin(figures) for figures in by_run if len(figures) > 1]
    below = math.hypot(value - deals_interval[0], *seed_margins) + max(0, bias)
    above = math.hypot(deals_interval[1] - value, *seed_margins) + max(0, -bias)
    return Estimate(value, (max(least, value - below), min(most, value + above)))


def _bootstrap_interval(value: float, lowered: Floats, raised: Floats) -> Interval:
    """Noise biases a trimmed mean, and resampling biases it again the same way. So the wider side serves for both."""
    margin = float(max(value - np.quantile(lowered, TAIL), np.quantile(raised, 1 - TAIL) - value))
    return value - margin, value + margin


def _rounding_bias(tasks: Sequence[TaskRates]) -> float:
    """Several runs stand for endless others, of whose scores exactly a quarter would be dropped at each end."""
    scores = _scores(tasks)
    if len(scores) == 1:
        return 0.0
    return _observed_score(tasks) - float(interquartile_mean(scores.repeat(4)))


def _scores(tasks: Sequence[TaskRates]) -> Floats:
    """Returns the score of each run in each task, [runs, tasks]."""
    return np.stack([score(task.rates.mean(axis=1), task.players) for task in tasks], axis=1)


def _observed_score(tasks: Sequence[TaskRates]) -> float:
    return float(interquartile_mean(_scores(tasks).ravel()))


def _score_by_run(tasks: Sequence[TaskRates]) -> Floats:
    return interquartile_mean(_scores(tasks))


def _resampled_score(tasks: Sequence[TaskRates], extra_deal: float) -> Floats:
    """Returns the track's score in each resample of a Bayesian bootstrap of the deals, [RESAMPLES].

    As in `rate_interval`, each task gets one more deal with the rate `extra_deal`, so that a perfect record leaves
    some doubt. Those deals all push one way, so they weigh less the more tasks there are. Every call draws the same
    weights, which pairs two methods by deal.
    """
    generator = np.random.default_rng(0)
    scores = []
    for task in tasks:
        weights = generator.standard_exponential((RESAMPLES, task.rates.shape[1]))
        extra_weight = generator.standard_gamma(1 / math.sqrt(len(tasks)), (RESAMPLES, 1))
        won = weights @ task.rates.T + extra_weight * extra_deal
        played = weights.sum(axis=1, keepdims=True) + extra_weight
        scores.append(score(won / played, task.players))
    return interquartile_mean(np.hstack(scores))
