"""The render modes that the adapters share. Each shows only what one seat may know."""

import importlib
from collections.abc import Sequence
from typing import Any

from gymnasium import logger

from moondog.engine import checks
from moondog.engine.state import State

MODES = ("ansi", "rgb_array", "human")
VECTOR_MODES = ("ansi", "rgb_array")  # one window cannot show many games
FRAMES_PER_SECOND = 4

_NEEDS = {"rgb_array": "moondog.drawing.raster", "human": "moondog.drawing.window"}


def metadata(modes: Sequence[str] = MODES, **more: Any) -> dict[str, Any]:
    return {"render_modes": list(modes), "render_fps": FRAMES_PER_SECOND, **more}


def check_mode(mode: str | None, modes: Sequence[str] = MODES) -> str | None:
    if mode is not None and checks.one_of("render_mode", mode, modes) in _NEEDS:
        importlib.import_module(_NEEDS[mode])  # so that a missing extra shows now, not in the middle of a run
    return mode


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
    if mode == "human":
        from moondog.drawing import window

        window.close()
