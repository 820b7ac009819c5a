"""Ratings that do not depend on the order of the games: by wins, or by the mean payoff.

Those by wins are on the Elo scale, from one fit of the model of Bradley and Terry (1952). choix fits it by iterative
Luce spectral ranking (Maystre and Grossglauser, 2015). The intervals come from a Bayesian bootstrap (Rubin, 1981) over
the deals.
"""

import itertools
import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray

from moondog_agents.evaluation.arena.deals import GameRecord
from moondog_agents.evaluation.arena.intervals import TAIL, Interval, Measure, Z, student
from moondog_agents.evaluation.arena.standings import payoffs_by_deal, seats_of

ANCHOR_RATING = 1000.0
ELO_SCALE = 400 / math.log(10)
PRIOR_WINS = 0.5  # each way in each pairing, so that a perfect record has a finite rating
RESAMPLES = 500

Matrix = NDArray[np.float64]


class Rated(NamedTuple):
    """The fields of a `TournamentResult` and its entrants that depend on what they are ranked by."""

    ratings: list[float]
    intervals: list[Interval | None]
    difference_intervals: list[list[Interval | None]]
    head_to_head: list[list[float | None]]


def by_wins(records: Sequence[GameRecord], agents: int, anchor: int) -> Rated:
    wins = wins_by_deal(records, agents)
    ratings, differences = rate(wins, anchor)
    totals = wins.sum(axis=0).tolist()
    pool = range(agents)
    return Rated(
        ratings=ratings.tolist(),
        intervals=[(low, high) for low, high in (ANCHOR_RATING + differences[:, anchor]).tolist()],
        difference_intervals=[[(low, high) for low, high in row] for row in differences.tolist()],
        head_to_head=[[_share(totals[a][b], totals[b][a]) for b in pool] for a in pool],
    )


def _share(own: float, theirs: float) -> float | None:
    return own / (own + theirs) if own + theirs else None


def by_payoff(records: Sequence[GameRecord], agents: int, anchor: int, bounds: Interval | None) -> Rated:
    """Every agent has played every deal in every line-up, so their mean payoffs compare, deal by deal."""
    pool = range(agents)
    seats = [seats_of(agent, records) for agent in pool]
    payoffs = np.array([[mean for _, mean in sorted(payoffs_by_deal(own).items())] for own in seats])
    widest = None if bounds is None else (bounds[0] - bounds[1], bounds[1] - bounds[0])

    def gap(a: int, b: int) -> Measure:
        return Measure(0.0, (0.0, 0.0)) if a == b else Measure.of((payoffs[a] - payoffs[b]).tolist(), widest)

    def payoff_beside(a: int, b: int) -> float | None:
        met = [record.returns[seat] for record, seat in seats[a] if b in record.seating]
        return statistics.fmean(met) if met and a != b else None

    gaps = [[gap(a, b) for b in pool] for a in pool]
    return Rated(
        ratings=[gaps[a][anchor].mean for a in pool],
        intervals=[gaps[a][anchor].interval for a in pool],
        difference_intervals=[[each.interval for each in row] for row in gaps],
        head_to_head=[[payoff_beside(a, b) for b in pool] for a in pool],
    )


def wins_by_deal(records: Sequence[GameRecord], agents: int) -> Matrix:
    """Returns [deals, a, b]: the wins of `a` in games with `b`. A win is shared out over the winner's opponents."""
    deals = {seed: index for index, seed in enumerate(sorted({record.seed for record in records}))}
    wins = np.zeros((len(deals), agents, agents))
    for record in records:
        for (seat, agent), (_, rival) in itertools.permutations(enumerate(record.seating), 2):
            if agent != rival:
                wins[deals[record.seed], agent, rival] += record.win_share(seat) / (len(record.seating) - 1)
    return wins


def _fit(wins: Matrix, anchor: int) -> Matrix:
    strengths = choix.ilsr_pairwise_dense(wins * (1 - np.eye(len(wins))), max_iter=10_000, tol=1e-6)
    ratings: Matrix = ANCHOR_RATING + ELO_SCALE * (strengths - strengths[anchor])
    return ratings


def rate(wins: Matrix, anchor: int) -> tuple[Matrix, Matrix]:
    """Fits the ratings.

    Args:
        wins: What `wins_by_deal` returns, [deals, agents, agents].
        anchor: The index of the agent whose rating is `ANCHOR_RATING`.

    Returns:
        The ratings [agents], and the 95% intervals [a, b, 2] of the rating of `a` less that of `b`.
    """
    deals = len(wins)
    totals = wins.sum(axis=0)
    ratings = _fit(totals + PRIOR_WINS, anchor)
    gaps = np.subtract.outer(ratings, ratings)
    below = np.zeros_like(gaps)
    above = np.zeros_like(gaps)
    # The games of one deal may all go one way, so the prior is tried at the weight of a deal as well as of a game.
    wins_in_a_deal = np.maximum(1, (totals + totals.T) / deals)
    prior_weights = (1.0, wins_in_a_deal) if deals > 1 else (1.0,)
    for prior_weight in prior_weights:
        low, high = np.quantile(_resampled_gaps(wins, prior_weight), [TAIL, 1 - TAIL], axis=0)
        below = np.maximum(below, gaps - low)
        above = np.maximum(above, high - gaps)
    # A bootstrap is too sure of few deals, and few are all that a large pool plays.
    stretch = student(deals) / Z * math.sqrt((deals + 1) / (deals - 1)) if deals > 1 else 1.0
    return ratings, np.stack([gaps - stretch * below, gaps + stretch * above], axis=2)


def _resampled_gaps(wins: Matrix, prior_weight: float | Matrix) -> Matrix:
    """Returns [RESAMPLES, a, b]: the rating of `a` less that of `b` in each resample."""
    generator = np.random.default_rng(0)
    totals = wins.sum(axis=0)
    gaps = []
    for _ in range(RESAMPLES):
        prior = np.maximum(generator.gamma(PRIOR_WINS, size=totals.shape), 1e-3)
        if len(wins) > 1:
            drawn = np.tensordot(generator.exponential(size=len(wins)), wins, axes=1)
        else:  # there is no spread to go by, so the deal counts as one game of each pairing
            drawn = generator.gamma(totals / np.maximum(1, totals + totals.T))
        ratings = _fit(drawn + prior_weight * prior, anchor=0)
        gaps.append(np.subtract.outer(ratings, ratings))
    return np.array(gaps)
