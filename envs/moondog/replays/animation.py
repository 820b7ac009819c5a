"""A game as an animated GIF."""

import io
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from moondog.drawing import raster
from moondog.engine.state import State

if TYPE_CHECKING:
    from PIL import Image

MAX_FRAMES = 150
MILLISECONDS = 700
LAST_MILLISECONDS = 4000


def frames_of(states: Sequence[State]) -> list[State]:
    """The first position, and each in which the decision passes on. A long game is thinned out evenly."""
    passed = [after for before, after in itertools.pairwise(states) if after.current_player != before.current_player]
    frames = [states[0], *passed]
    frames += [] if frames[-1] is states[-1] else [states[-1]]
    return [frames[index] for index in np.linspace(0, len(frames) - 1, min(len(frames), MAX_FRAMES), dtype=int)]


def build(states: Sequence[State], progress: Callable[[int, int], None] | None) -> bytes:
    frames = frames_of(states)
    images = _images(frames, progress)
    durations = [MILLISECONDS] * (len(frames) - 1) + [LAST_MILLISECONDS]
    gif = io.BytesIO()
    next(images).save(gif, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return gif.getvalue()


def _images(frames: Sequence[State], progress: Callable[[int, int], None] | None) -> Iterator["Image.Image"]:
    for done, state in enumerate(frames, start=1):
        image = raster.to_image(state.to_svg())
        if progress is not None:
            progress(done, len(frames))
        yield image
