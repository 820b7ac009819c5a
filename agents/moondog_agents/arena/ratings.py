"""Elo-scale ratings from one Bradley-Terry fit to all games, so that their order does not matter."""

import itertools
import math
from collections.abc import Sequence

import choix
import numpy as np
from numpy.typing import NDArray

from moondog_agents.arena.deals import GameRecord
from moondog_agents.arena.intervals import Z, student

ANCHOR_RATING = 1000.0
ELO_SCALE = 400 / math.log(10)
PRIOR_WINS = 0.5  # each way in each pairing, so that a perfect record has a finite rating
RESAMPLES = 500

Matrix = NDArray[np.float64]


def wins_by_deal(records: Sequence[GameRecord], agents: int) -> Matrix:
    """[deal, a, b]: a's wins at tables that it shared with b, for one seat of each."""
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
    """The ratings, and 95% intervals [a, b, 2] of a's less b's, from a Bayesian bootstrap over the deals."""
    generator, flat = np.random.default_rng(0), wins.reshape(len(wins), -1)
    deals, totals = len(wins), wins.sum(axis=0)
    ratings = _fit(totals + PRIOR_WINS, anchor)
    resampled = []
    for _ in range(RESAMPLES):
        prior = np.maximum(generator.gamma(PRIOR_WINS, size=wins.shape[1:]), 1e-3)
        if deals > 1:
            drawn = (generator.exponential(size=deals) @ flat).reshape(prior.shape)
        else:  # there is no spread to go by, so the deal counts as one game of each pairing
            drawn = generator.gamma(totals / np.maximum(1, totals + totals.T))
        resampled.append(_fit(drawn + prior, anchor))
    gaps, drawn_gaps = np.subtract.outer(ratings, ratings), [np.subtract.outer(each, each) for each in resampled]
    low, high = np.percentile(drawn_gaps, [2.5, 97.5], axis=0) - gaps
    # A bootstrap is too sure of few deals, and few are all that a large pool plays.
    stretch = student(deals) / Z * math.sqrt((deals + 1) / (deals - 1)) if deals > 1 else 1.0
    return ratings, gaps[..., None] + stretch * np.stack([np.minimum(low, 0), np.maximum(high, 0)], axis=2)
