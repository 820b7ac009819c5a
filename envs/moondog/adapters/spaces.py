"""The observation space that the adapters share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from moondog.engine.game import Game


def observation_box(game: Game, *leading: int) -> "spaces.Space[Any]":
    return spaces.Box(-1.0, 1.0, (*leading, game.observation_size), np.float32)
