"""Tables for the terminal, Markdown and LaTeX. Every cell stays text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from moondog.checks import printable

_LATEX_NAMES = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"} | {char: f"\\text{name}{{}}" for char, name in _LATEX_NAMES.items()}
)


def columns(text: str) -> int:
    """Returns the text's width on a terminal, where a Chinese character takes two columns and an accent none."""
    spacing = [char for char in text if unicodedata.category(char) not in ("Mn", "Me")]
    return sum(2 if unicodedata.east_asian_width(char) in ("W", "F") else 1 for char in spacing)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a plain table. The first column is set to the left, and the others to the right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(columns, column)) for column in zip(*lines, strict=True)]
    return "\n".join(_line(cells, widths) for cells in lines)


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    gaps = [" " * (width - columns(cell)) for cell, width in zip(cells, widths, strict=True)]
    padded = [gap + cell for gap, cell in zip(gaps, cells, strict=True)]
    padded[0] = cells[0] + gaps[0]
    return "  ".join(padded).rstrip()


def percent_span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def payoff(amount: float) -> str:
    return f"{amount:z,.3f}"


def payoff_span(interval: Sequence[float] | None) -> str:
    return "-" if interval is None else " to ".join(map(payoff, interval))


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$!#]", r"\\\g<0>", printable(text))


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = ("| " + " | ".join(map(markdown_text, row)) + " |" for row in (header, *rows))
    return "\n".join([head, "|---|" + "--:|" * (len(header) - 1), *body])


def latex(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> str:
    head, *body = (" & ".join(map(_latex_text, row)) + r" \\" for row in (header, *rows))
    start = [r"\begin{table}", r"\centering", rf"\caption{{{_latex_text(caption)}}}"]
    start += [rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}", r"\toprule", head, r"\midrule"]
    return "\n".join([*start, *body, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


def _latex_text(text: str) -> str:
    return printable(text).translate(_LATEX)
