import numpy as np
import pytest

import moondog_agents
from moondog.agents import resolve
from tests.support.games import load

GAME = load("shackleton_base-v1")


@pytest.mark.parametrize("percent", [0, 25, 100])
def test_it_leaves_the_heuristics_choice_in_its_share_of_decisions(percent):
    games = GAME.new_positions(1, seed=0)[[0] * 4000]
    ratings = games.heuristic_values()[0]
    legal = np.isfinite(ratings)
    is_worse = legal & (ratings < ratings.max())
    expected = percent / 100 * is_worse.sum() / legal.sum()
    actions = moondog_agents.make(f"noisy:{percent}", GAME).act_batch(games)
    assert is_worse.any()
    assert is_worse[actions].mean() == pytest.approx(expected, abs=0.02)
    probs = resolve(f"noisy:{percent}", GAME).action_probs(games[:1])[0]
    assert (probs[is_worse].sum(), probs.sum()) == pytest.approx((expected, 1))


@pytest.mark.parametrize("spec", ["noisy:101", "noisy:0.5", "noisy:-1", "noisy:miner"])
def test_a_share_that_is_no_whole_percentage_is_refused(spec):
    with pytest.raises(ValueError, match="percentage of random decisions must be a whole number from 0 to 100"):
        resolve(spec, GAME)


def test_it_needs_a_heuristic(pig):
    with pytest.raises(ValueError, match="has no heuristic"):
        resolve("noisy", pig)
