"""Global random generators are neither used nor changed."""

import pickle
import random

import gymnasium
import numpy as np
import pytest

import moondog
import moondog_agents
from tests.support.games import gymnasium_id, raw, same, short


def even_logits(observations, masks):
    return np.zeros(masks.shape, np.float32)


def use_everything(name, seed):
    game = moondog.load(name, **short(name).options)
    state, env = game.new_state(seed), moondog.env(name)
    env.reset(seed=seed)
    agents = ["random", "heuristic", even_logits]
    return [
        raw(state.determinize(0, seed)),
        state.playouts(2, seed),
        game.new_batch(2, seed).reset(),
        env.last(),
        gymnasium.make(gymnasium_id(name), opponents=agents).reset(seed=seed),
        gymnasium.make_vec(gymnasium_id(name), 4, opponents=agents).reset(seed=seed),
        moondog.sb3_vec_env(name, 4, opponents=agents, seed=seed).reset(),
        [moondog_agents.make(agent, game, seed).act(state) for agent in agents],
        moondog_agents.match(game, ["random", even_logits], games=2, seed=seed).records,
    ]


def global_generators():
    return pickle.dumps((random.getstate(), np.random.get_state()))


@pytest.mark.parametrize("seed", [None, 3])
def test_they_are_left_as_they_were(name, seed):
    use_everything(name, 0)  # other libraries may draw numbers as they are imported
    before = global_generators()
    use_everything(name, seed)
    assert global_generators() == before


def test_results_do_not_depend_on_them(name):
    first = use_everything(name, 3)
    random.random()
    np.random.random()
    same(use_everything(name, 3), first)
