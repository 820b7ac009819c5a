"""What the plots share. They need matplotlib, which is an extra."""

import io
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from moondog.checks import printable
from moondog.extras import needs_extra
from moondog.storage import write_atomically
from moondog_agents.formatting import columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
_LONGEST_LABEL = 60
_INCHES_A_COLUMN = 0.1


def new_figure(width: float, height: float) -> "Figure":
    with needs_extra("arena", "plotting"):
        from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ValueError(f"a plot's file must end in {', '.join(f'.{each}' for each in FORMATS)}, unlike {path}")
    return suffix


def save(figure: "Figure", path: str | os.PathLike[str]) -> None:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script that the font lacks
        figure.savefig(picture, format=format_of(path), dpi=110)
    write_atomically(Path(path), picture.getvalue())


def shortened(name: str) -> str:
    """Without its middle, if it is too long: paths differ at the end, and other names at the start."""
    name = printable(name)
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}"


def label_inches(names: Iterable[str]) -> float:
    """The room to add for these labels, so that they do not squeeze the plot."""
    return _INCHES_A_COLUMN * max((columns(shortened(name)) for name in names), default=0)


def intervals(axes: "Axes", rows: Sequence[tuple[str, float, Sequence[float] | None]], label: str) -> None:
    """A dot with its interval for each (name, value, interval), the first at the top."""
    for place, (_, value, interval) in enumerate(rows):
        axes.plot(interval or [value, value], [place, place], color="C0")
        axes.plot(value, place, "o", color="C0", markersize=4)
    names = [shortened(name) for name, _, _ in rows]
    axes.set_yticks(range(len(rows)), names, parse_math=False)
    axes.set_ylim(max(1, len(rows)) - 0.5, -0.5)
    axes.set_xlabel(label, parse_math=False)
    axes.grid(axis="x", alpha=0.3)
