"""A scorecard's figures and their 95% intervals.

A figure has two sources of variance: the deals, and the training seeds. Each gives a half-width, and the two are added
in quadrature. One network plays every task, so a seed counts once for a whole track. Seeds are too few for a bootstrap,
so their half-width is Student's. With one seed there is only that of the deals. A margin is always one of score here.

A run's score in a track is its mean over the tasks, so that every rival counts. A method's is the interquartile mean
over its runs, as Agarwal and others (2021) recommend, so that one failed seed counts for little. Protocol 1 takes that
over runs and tasks together. The deals' half-width comes from a Bayesian bootstrap (Rubin, 1981).

Figures come as arrays [runs, deals], where a run is one training seed. All runs and methods play the same deals.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog_agents.evaluation.arena.intervals import TAIL, Interval, Measure, rate_interval, student_half_width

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


def track_score(tasks: Sequence[TaskRates], protocol: int) -> Estimate:
    """Returns a method's score in a track."""
    scores = _scores(tasks)
    value = float(_aggregate(scores, protocol))
    lowered, raised = (_aggregate(_resampled_scores(tasks, extra_deal), protocol) for extra_deal in (0, 1))
    deals_interval = _bootstrap_interval(value, lowered, raised)
    by_run = [_aggregate(scores[:, None], protocol)]
    return _estimate(value, deals_interval, by_run, least=0.0, bias=_rounding_bias(scores, protocol))


def track_score_difference(first: Sequence[TaskRates], second: Sequence[TaskRates], protocol: int) -> Estimate:
    """Returns the first method's score in a track less the second's, paired by deal."""

    def resampled(tasks: Sequence[TaskRates], extra_deal: float) -> Floats:
        return _aggregate(_resampled_scores(tasks, extra_deal), protocol)

    own = _scores(first)
    theirs = _scores(second)
    value = float(_aggregate(own, protocol) - _aggregate(theirs, protocol))
    lowered = resampled(first, extra_deal=0) - resampled(second, extra_deal=1)
    raised = resampled(first, extra_deal=1) - resampled(second, extra_deal=0)
    deals_interval = _bootstrap_interval(value, lowered, raised)
    by_run = [_aggregate(scores[:, None], protocol) for scores in (own, theirs)]
    bias = _rounding_bias(own, protocol) - _rounding_bias(theirs, protocol)
    return _estimate(value, deals_interval, by_run, least=-1.0, bias=bias)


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
    seed_half_widths = [student_half_width(figures) for figures in by_run if len(figures) > 1]
    below = math.hypot(value - deals_interval[0], *seed_half_widths) + max(0, bias)
    above = math.hypot(deals_interval[1] - value, *seed_half_widths) + max(0, -bias)
    return Estimate(value, (max(least, value - below), min(most, value + above)))


def _bootstrap_interval(value: float, lowered: Floats, raised: Floats) -> Interval:
    """Noise biases a trimmed mean, and resampling biases it again the same way. So the wider side serves for both."""
    half_width = float(max(value - np.quantile(lowered, TAIL), np.quantile(raised, 1 - TAIL) - value))
    return value - half_width, value + half_width


def _aggregate(scores: Floats, protocol: int) -> Floats:
    """Returns a track's score from those of its runs and tasks, [..., runs, tasks]."""
    if protocol == 1:
        return interquartile_mean(scores.reshape(*scores.shape[:-2], -1))
    return interquartile_mean(scores.mean(axis=-1))


def _rounding_bias(scores: Floats, protocol: int) -> float:
    """Several runs stand for endless others, of whose scores exactly a quarter would be dropped at each end."""
    if len(scores) == 1:
        return 0.0
    return float(_aggregate(scores, protocol) - _aggregate(scores.repeat(4, axis=0), protocol))


def _scores(tasks: Sequence[TaskRates]) -> Floats:
    """Returns the score of each run in each task, [runs, tasks]."""
    return np.stack([score(task.rates.mean(axis=1), task.players) for task in tasks], axis=1)


def _resampled_scores(tasks: Sequence[TaskRates], extra_deal: float) -> Floats:
    """Returns the scores in each resample of a Bayesian bootstrap of the deals, [RESAMPLES, runs, tasks].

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
    return np.stack(scores, axis=2)
