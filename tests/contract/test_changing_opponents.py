"""New rivals take their seats from the next game on, in every adapter that has one learner."""

import gc
import weakref

import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

import moondog
from tests.arena.entrants import Hasty
from tests.support.games import first_legal, gymnasium_id, raw, short

SIZE = 3


class Sb3:
    def __init__(self, venv):
        self.venv, self.get, self.set = venv, venv.get_attr, venv.set_attr

    def reset(self, seed):
        self.venv.seed(seed)
        self.venv.reset()

    def step(self):
        return self.venv.step(np.argmax(self.venv.env_method("action_masks"), axis=1))[2]


class Vector:
    def __init__(self, envs):
        self.envs, self.get = envs, envs.get_attr

    def set(self, name, value):
        self.envs.set_attr(name, [value] * SIZE)

    def reset(self, seed):
        self.envs.reset(seed=seed)

    def step(self):
        return np.logical_or(*self.envs.step(np.argmax(self.envs.call("action_masks"), axis=1))[2:4])


ADAPTERS = {
    "sb3_vec_env": lambda name, **how: Sb3(VecNormalize(moondog.sb3_vec_env(name, SIZE, **how))),
    "make_vec_env": lambda name, **how: Sb3(make_vec_env(gymnasium_id(name), SIZE, env_kwargs=how)),
    "DummyVecEnv": lambda name, **how: Sb3(DummyVecEnv([lambda: gymnasium.make(gymnasium_id(name), **how)] * SIZE)),
    "make_vec": lambda name, **how: Vector(gymnasium.make_vec(gymnasium_id(name), SIZE, **how)),
    "SyncVectorEnv": lambda name, **how: Vector(gymnasium.make_vec(gymnasium_id(name), SIZE, "sync", **how)),
}


def games(env, steps):
    for _ in range(steps):
        assert not env.step().any()
    return list(map(raw, env.get("game_state")))


@pytest.mark.parametrize("adapter", ADAPTERS)
@pytest.mark.parametrize("new", ["heuristic", [first_legal, Hasty, "random"]], ids=["one", "several"])
def test_the_game_in_hand_keeps_its_rivals_and_the_next_has_the_new_ones(name, adapter, new):
    changed, old, fresh = (ADAPTERS[adapter](name, players=3, opponents=each) for each in ("random", "random", new))
    for env in changed, old:
        env.reset(5)
    changed.set("opponents", new)
    assert list(changed.get("opponents")) == [new] * SIZE
    assert games(changed, 12) == games(old, 12)
    for env in changed, old, fresh:
        env.reset(9)
    assert games(changed, 12) == games(fresh, 12) != games(old, 12)


def test_it_reaches_other_processes():
    ours = Sb3(make_vec_env(f"moondog:{gymnasium_id('space_dogsbody')}", 1, vec_env_cls=SubprocVecEnv))
    fresh = Sb3(moondog.sb3_vec_env("space_dogsbody", opponents="heuristic"))
    ours.set("opponents", "heuristic")
    for env in ours, fresh:
        env.reset(2)
    assert games(ours, 12) == games(fresh, 12)
    ours.venv.close()


def test_single_games_change_their_rivals_when_they_restart_by_themselves():
    game, asked = short("space_dogsbody"), []
    venv = Sb3(moondog.sb3_vec_env(game, SIZE, seed=0))
    venv.reset(0)
    venv.set("opponents", lambda observations, masks: asked.append(len(masks)) or masks.argmax(axis=1), indices=1)
    while not venv.step()[1]:
        assert not asked
    for _ in range(20):
        venv.step()
    assert set(asked) == {1}
    assert venv.get("opponents", [0, 2]) == ["random", "random"]


def test_a_bad_rival_is_refused_and_changes_nothing():
    envs = gymnasium.make_vec(gymnasium_id("space_dogsbody"), 2)
    for values, cause in [(["heuristic", "nobody"], "unknown agent"), ([[], []], "at least one"), (["ppo"], "2 games")]:
        with pytest.raises(ValueError, match=cause):
            envs.set_attr("opponents", values)
    assert envs.get_attr("opponents") == ("random", "random")


def test_rivals_that_have_left_are_freed():
    venv, kept = moondog.sb3_vec_env("space_dogsbody", SIZE), []
    for _ in range(5):
        venv.opponents = lambda observations, masks: masks.argmax(axis=1)
        kept.append(weakref.ref(venv.opponents))
        venv.reset()
    gc.collect()
    assert [each() is None for each in kept[:3]] == [True] * 3


def test_a_wrapper_that_has_opponents_of_its_own_keeps_them():
    class League(gymnasium.Wrapper):
        def __init__(self, env):
            super().__init__(env)
            self.opponents = {"not": "agents"}

    league, other = League(gymnasium.make(gymnasium_id("space_dogsbody"))), gymnasium.make("CartPole-v1")
    assert not hasattr(other, "opponents")
    league.opponents = other.opponents = 7
    assert (league.opponents, other.opponents, league.unwrapped.opponents) == (7, 7, "random")
    assert not hasattr(other.unwrapped, "opponents")
