"""The spaces and render modes that the adapters share."""

from typing import Any

import numpy as np
from gymnasium import logger, spaces

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.state import State

RENDER_MODES = ["ansi", "human"]


def metadata(**more: Any) -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 2, **more}


def observation_box(game: Game, *leading: int) -> "spaces.Space[Any]":
    return spaces.Box(-1.0, 1.0, (*leading, game.observation_size), np.float32)


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else checks.one_of("render_mode", mode, RENDER_MODES)


def render(state: State, seat: int, mode: str | None) -> str | None:
    """Shows only what the seat may know."""
    if mode is None:
        logger.warn(f"render() does nothing without a render_mode: {' or '.join(RENDER_MODES)}")
    elif mode == "human":
        print(state.to_text(seat))
    else:
        return state.to_text(seat)
    return None
