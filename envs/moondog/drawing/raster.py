"""Turns a picture into pixels, with the font that comes with Moondog and no other."""

import io

import numpy as np
from numpy.typing import NDArray

from moondog.drawing import lettering
from moondog.extras import needs_extra

with needs_extra("render", "turning a picture into pixels"):
    import resvg_py
    from PIL import Image


def to_image(svg: str) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg, skip_system_fonts=True, font_files=list(map(str, lettering.FILES)))
    return Image.open(io.BytesIO(png)).convert("RGB")


def to_array(svg: str) -> NDArray[np.uint8]:
    """[height, width, 3]."""
    return np.array(to_image(svg))
