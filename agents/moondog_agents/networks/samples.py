"""Observations to check a network on. Those of the first decision would miss most of what it computes."""

import functools

import numpy as np
from numpy.typing import NDArray

from moondog import Game
from moondog_agents.specs import make

ROWS = 128
_GAMES = 8
_MOST_DECISIONS = 2000
_RANDOM_SHARE = 0.2  # the heuristic alone would leave out rare decisions, and random play seldom reaches an ending


@functools.lru_cache(maxsize=8)
def from_all_stages(game: Game) -> NDArray[np.float32]:
    """Returns observations [ROWS, size] that are spread evenly over a few whole games. Do not change them."""
    generator = np.random.default_rng(0)
    heuristic = make("heuristic", game)
    random_agent = make("random", game)
    positions = game.new_positions(_GAMES, seed=0)
    seen: list[NDArray[np.float32]] = []
    while len(positions) and len(seen) < _MOST_DECISIONS:
        seen.append(positions.observe())
        is_random = generator.random(len(positions)) < _RANDOM_SHARE
        positions.step(np.where(is_random, random_agent.act_batch(positions), heuristic.act_batch(positions)))
        positions = positions[~positions.is_over]
    observations: NDArray[np.float32] = np.concatenate(seen)
    return observations[np.linspace(0, len(observations) - 1, ROWS, dtype=int)]


def are_close(found: NDArray[np.floating], expected: NDArray[np.floating], tolerance: float) -> bool:
    """Whether each number is right to within a share of itself and of the typical one.

    The typical one is the median, since a network may mask some logits with a huge number.
    """
    typical = max(1.0, float(np.median(np.abs(np.nan_to_num(expected, posinf=0, neginf=0)))))
    return found.shape == expected.shape and np.allclose(found, expected, tolerance, tolerance * typical)
