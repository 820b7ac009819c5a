"""How wide a text is. Liberation Sans has the widths of Arial and Helvetica, so the layout holds in any browser."""

import functools
from pathlib import Path

FONTS = "'Liberation Sans', Arial, Helvetica, sans-serif"
ELLIPSIS = "…"
FILES = [Path(__file__).parent / "fonts" / f"LiberationSans-{weight}.ttf" for weight in ("Regular", "Bold")]


@functools.cache
def _advances(bold: bool) -> dict[str, float]:
    from fontTools.ttLib import TTFont  # slow to import

    with TTFont(FILES[bold], lazy=True) as font:
        return {
            chr(code): font["hmtx"][glyph][0] / font["head"].unitsPerEm for code, glyph in font.getBestCmap().items()
        }


@functools.lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    """A character that the font lacks, such as a Chinese one, takes a whole em."""
    return sum(_advances(bold).get(char, 1.0) for char in text)


def width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * size


def shortened(text: str, room: float, size: float, bold: bool = False) -> str:
    while width(text, size, bold) > room and len(text) > 1:
        text = text.removesuffix(ELLIPSIS)[:-1].rstrip() + ELLIPSIS
    return text
