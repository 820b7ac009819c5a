"""A position as a table in a browser shows it: a board to point at, and panels of running text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from moondog.drawing.canvas import FAINT
from moondog.drawing.flow import Chip, Mark, Paragraph, Words


class Panel(NamedTuple):
    """A titled box of running text beside the board."""

    title: str
    lines: Sequence[Paragraph]
    note: str = ""
    """It shows beside the title, even while the panel is folded."""
    tip: str = ""
    seat: int | None = None
    """Whose it is. That player always sees its note and its first lines."""
    pinned: int = 1
    """How many those lines are."""


class Scene(NamedTuple):
    """A position as the table shows it."""

    title: str
    status: str
    board: str
    """SVG. A pointable `Canvas` of up to 640 by 700 stays readable on a tablet."""
    panels: Sequence[Panel] = ()
    score_sheet: Sequence[tuple[str, Sequence[int]]] = ()
    """At the end: each source of score, with every seat's amount."""

    def to_data(self) -> dict[str, Any]:
        """Returns it as JSON data, for the browser."""
        panels = [panel._asdict() | {"lines": list(map(_line, panel.lines))} for panel in self.panels]
        return self._asdict() | {"panels": panels}


class Place(NamedTuple):
    """Where a person finds a legal action."""

    headings: Sequence[str] = ()
    """It stands under these in a menu that is too long, the widest first."""
    spots: Sequence[str] = ()
    """The things that can be pointed at to choose it."""
    rank: int = 0
    """Among those with the same first heading, the lowest come first."""


def _line(paragraph: Paragraph) -> dict[str, Any]:
    line: dict[str, Any] = {"parts": []}
    for part in paragraph:
        match part:
            case Mark():
                line |= _given(part)
            case Chip():
                line["parts"].append({"chip": True, **_given(part)})
            case Words():
                line["parts"].append({"label": part.text, "bold": part.bold, "faint": part.ink == FAINT})
            case _:
                line["parts"].append({"label": part})
    return line


def _given(part: Chip | Mark) -> dict[str, Any]:
    return {name: value for name, value in part._asdict().items() if value}
