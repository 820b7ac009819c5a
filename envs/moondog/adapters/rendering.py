"""The render modes that the adapters share. Each shows only what one seat may know."""

import sys
from typing import Any

from gymnasium import logger

from moondog import checks
from moondog.engine.state import State

MODES = ("ansi", "rgb_array", "human")
FRAMES_PER_SECOND = 4


def metadata(games: int = 1, **more: Any) -> dict[str, Any]:
    return {"render_modes": list(_modes(games)), "render_fps": FRAMES_PER_SECOND, **more}


def _modes(games: int) -> tuple[str, ...]:
    return MODES if games == 1 else MODES[:-1]  # one window cannot show many games


def check_mode(mode: str | None, games: int = 1) -> str | None:
    """Asks for no extra yet: SB3's `make_vec_env` sets a mode whether or not anything will be drawn."""
    return None if mode is None else checks.one_of("render_mode", mode, _modes(games))


def render(state: State, seat: int, mode: str | None) -> Any:
    if mode == "ansi":
        return state.to_text(seat)
    if mode == "rgb_array":
        from moondog.drawing import raster

        return raster.to_array(state.to_svg(seat))
    if mode == "human":
        from moondog.drawing import window

        window.show(state.to_svg(seat), FRAMES_PER_SECOND)
    else:
        logger.warn("render() does nothing without a render_mode, such as 'ansi' or 'rgb_array'")
    return None


def close(mode: str | None) -> None:
    if mode == "human" and (window := sys.modules.get("moondog.drawing.window")):
        window.close()
