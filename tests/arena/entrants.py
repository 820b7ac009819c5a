"""Agents that tests name with `py:tests.arena.entrants.NAME`, also from other processes."""

import os
import threading
from pathlib import Path

import numpy as np

import moondog


def indifferent(observations, masks):
    return np.zeros(masks.shape, np.float32)


class Hasty(moondog.Agent):
    def act(self, state):
        return state.legal_actions()[-1]


class Stalling(Hasty):
    """Built with the seed in STALL_AT, it says so and then thinks for ever."""

    def __init__(self, game, seat, seed):
        super().__init__(game, seat, seed)
        if os.environ.get("STALL_AT") == str(seed):
            Path("stalled").touch()
            threading.Event().wait()


class Failing(moondog.Agent):
    def act(self, state):
        raise KeyError("mine")


class Lawless(moondog.Agent):
    def act(self, state):
        return state.game.num_actions


class Crashing(moondog.Agent):
    def act(self, state):
        os._exit(3)


def lasting(result):
    """A result's JSON without the timings."""
    data = result if isinstance(result, dict) else result.to_dict()
    return data | {"agents": [agent | {"ms_per_decision": None} for agent in data["agents"]]}
