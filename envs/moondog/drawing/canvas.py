"""Writes SVG, one element a line. Every text passes through here, and stays text."""

import functools
import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, NamedTuple, ParamSpec

from moondog.drawing import lettering

P = ParamSpec("P")

INK = "#1c2330"
FAINT = "#596273"
RULE = "#b9c0cb"
PAPER = "#ffffff"

SMALLEST_ON_A_BOARD = 12  # 10 pixels, where a board 640 wide is shown on a tablet

_SMALLEST_SHARE = 0.75  # of its size, to which a text shrinks before it is cut
_CAPITAL_HEIGHT = 0.7
_MOST_REMEMBERED = 1024
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    """A rectangle, from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """The x of its right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of its bottom edge."""
        return self.y + self.height

    @property
    def centre(self) -> complex:
        """Its middle, as a point."""
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    def inset(self, sides: float, top: float, bottom: float) -> "Box":
        """The box that is left inside these margins."""
        return Box(self.x + sides, self.y + top, self.width - 2 * sides, self.height - top - bottom)

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        """Splits it into equal boxes, side by side."""
        pitch = (self.width + gap) / count
        return [self._replace(x=self.x + index * pitch, width=pitch - gap) for index in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        """Splits it into equal boxes, one under another."""
        pitch = (self.height + gap) / count
        return [self._replace(y=self.y + index * pitch, height=pitch - gap) for index in range(count)]


class Paint(NamedTuple):
    """How a shape is filled and outlined, in CSS colours."""

    fill: str = "none"
    stroke: str = "none"
    thickness: float = 1
    dashed: bool = False

    def __str__(self) -> str:
        line = f' stroke="{self.stroke}" stroke-width="{self.thickness:.3g}"' if self.stroke != "none" else ""
        return f'fill="{self.fill}"{line}' + (' stroke-dasharray="4 3"' if self.dashed else "")


class Canvas:
    """A point is a complex number, with y running down."""

    def __init__(self, width: int, height: int, title: str, pointable: bool = False) -> None:
        """A pointable one is a table's board: its things can be pointed at, and its text stays large enough to read."""
        self.pointable = pointable
        self.first_seat = 1 if pointable else 0
        """The number on the first seat's pieces. The table counts seats from 1, as people do."""
        self.smallest = SMALLEST_ON_A_BOARD * pointable
        self._lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            f'font-family="{lettering.FONTS}" stroke-linejoin="round" stroke-linecap="round" '
            'text-rendering="geometricPrecision" '
            + (
                f'role="group" aria-label="{_quoted(title)}">'
                if pointable
                else 'role="img" style="max-width:100%;height:auto">'
            ),
            *([] if pointable else [f"<title>{_escaped(title)}</title>"]),
        ]
        self.rectangle(Box(0, 0, width, height), Paint(PAPER), 0)

    @contextmanager
    def thing(self, tip: str, spot: str = "", reach: Iterable[str] = ()) -> Iterator[None]:
        """What is drawn inside explains itself with `tip`. Its first shape lights up for a choice at its `spot`.

        Pointing at it marks the spots in its `reach`.
        """
        if not (self.pointable and (tip or spot)):
            yield
            return
        data = {"tip": tip, "spot": spot, "reach": "\n".join(reach)}
        self._lines.append("<g" + "".join(f' data-{key}="{_quoted(text)}"' for key, text in data.items() if text) + ">")
        yield
        self._lines.append("</g>")

    def rectangle(self, box: Box, paint: Paint, rounding: float = 5) -> None:
        """Draws a box, whose corners have the radius `rounding`."""
        place = 'x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"'.format(*box)
        self._lines.append(f'<rect {place} rx="{rounding:.1f}" {paint}/>')

    def circle(self, centre: complex, radius: float, paint: Paint) -> None:
        """Draws a circle."""
        self._lines.append(f'<circle cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:.1f}" {paint}/>')

    def polygon(self, points: Iterable[complex], paint: Paint) -> None:
        """Draws the closed shape through these points."""
        corners = " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
        self._lines.append(f'<polygon points="{corners}" {paint}/>')

    def shape(self, path: str, centre: complex, size: float, paint: Paint) -> None:
        """`path` is drawn for a square from -10 to 10, which is scaled to `size`."""
        scale = size / 20
        place = f"translate({centre.real:.1f} {centre.imag:.1f}) scale({scale:.3g})"
        self._lines.append(
            f'<path d="{path}" transform="{place}" {paint._replace(thickness=paint.thickness / scale)}/>'
        )

    def text(
        self,
        text: str,
        at: complex,
        size: float,
        ink: str = INK,
        *,
        bold: bool = False,
        anchor: str = "start",
        room: float | None = None,
    ) -> None:
        """`at` is level with the middle of the capitals. A text wider than `room` shrinks, and then is cut."""
        size = max(size, self.smallest)
        if room is not None and (needed := lettering.width(text, size, bold)) > room:
            size = max(size * max(_SMALLEST_SHARE, room / needed), self.smallest)
            text = lettering.shortened(text, room + 0.01, size, bold)
        style = f'font-size="{size:.3g}" fill="{ink}"' + (' font-weight="bold"' if bold else "")
        style += "" if anchor == "start" else f' text-anchor="{anchor}"'
        baseline = at.imag + _CAPITAL_HEIGHT * size / 2
        self._lines.append(f'<text x="{at.real:.1f}" y="{baseline:.1f}" {style}>{_escaped(text)}</text>')

    def label(self, text: str, centre: complex, size: float, ink: str = INK, bold: bool = True) -> None:
        """Writes a text that is centred on a point."""
        self.text(text, centre, size, ink, bold=bold, anchor="middle")

    def finish(self) -> str:
        """Returns the SVG."""
        return "\n".join([*self._lines, "</svg>"])


def remembered(draw: Callable[Concatenate[Canvas, P], None]) -> Callable[Concatenate[Canvas, P], None]:
    """For a part that depends on its arguments alone. Most of one picture of a game is the same in the next."""
    drawn: dict[str, list[str]] = {}

    @functools.wraps(draw)
    def again(canvas: Canvas, /, *arguments: Any, **keywords: Any) -> None:
        key = repr((canvas.pointable, arguments, keywords))
        start = len(canvas._lines)
        if (lines := drawn.get(key)) is not None:
            canvas._lines += lines
            return
        draw(canvas, *arguments, **keywords)
        if len(drawn) >= _MOST_REMEMBERED:
            drawn.clear()
        drawn[key] = canvas._lines[start:]

    return again


def _escaped(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub("\ufffd", text), quote=False)


def _quoted(text: str) -> str:
    """For an attribute. A canvas keeps each element on one line."""
    return "&#10;".join(_escaped(line).replace('"', "&quot;") for line in text.split("\n"))
