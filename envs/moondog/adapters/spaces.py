"""The spaces and agents that the adapters share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from moondog.engine.game import Game


def observation_box(game: Game, *leading: int) -> "spaces.Space[Any]":
    return spaces.Box(-1.0, 1.0, (*leading, game.observation_size), np.float32)


def masked_observation(game: Game, key: str) -> spaces.Dict:
    return spaces.Dict([(key, observation_box(game)), ("action_mask", spaces.Box(0, 1, (game.num_actions,), np.int8))])


def agent_names(game: Game) -> list[str]:
    return [f"player_{seat}" for seat in range(game.players)]
