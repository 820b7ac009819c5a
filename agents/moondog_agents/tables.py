"""Plain-text tables for the terminal."""

from collections.abc import Iterable, Sequence

from moondog.engine.checks import printable


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is set to the left, the others to the right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip() for first, *rest in lines
    )


def percent_span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
