"""Reading which choice a model's reply names. Where that is in doubt there is none, since asking again is cheap."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST_READ = 4000  # characters at the end of a reply
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_OPTION = r"(?:(?:option|choice|action|number|no\.) ?)*"
# What comes before an answer, the surest first.
_MARKERS = [
    re.compile(each)
    for each in (
        r"\banswer(?: is| would be| ?[:=>]| ?- |(?=\s+\d))|\\boxed",
        r"\b(?:choice|action|move|decision|option|selection)(?: is| ?[:=>])",
        r"\bi(?:'ll|'d| will| would)? (?:choose|pick|select|go with|go for|take|play)\b",
    )
]


def read_choice(reply: str, labels: Sequence[Sequence[str]]) -> int | None:
    """The index of the choice. `labels` has the ways to name each in words."""
    text = _plain(reply.rpartition("</think>")[2].partition("<think>")[0][-LONGEST_READ:])
    names = [[_plain(each).strip(" .") for each in ways] for ways in labels]
    for marker in _MARKERS:
        if found := list(marker.finditer(text)):
            rest = text[found[-1].end() :].lstrip(" \n:=>").partition("\n")[0]
            if (choice := _named(rest, names, marked=True)) is not None or marker is _MARKERS[0]:
                return choice
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    if lines and re.fullmatch(r"\d{1,4}\.?", lines[-1]):
        return _named(lines[-1], names)
    # Several lines that each name a choice weigh them up, and decide nothing.
    named = [_named(line, names) for line in lines]
    return next((each for each in (named[0], named[-1]) if {each} == set(named) - {None}), None) if lines else None


def _plain(text: str) -> str:
    """Without capitals, and the marks of Markdown, JSON, LaTeX and closing tags."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = re.sub(
        r"```\w*|</\w+>|\\text\w*|\\[()\[\]]|[*`\"#$\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}]",
        "",
        text,
    )
    return re.sub(r"[ \t_{}\[\]]+", " ", text)


def _named(line: str, names: Sequence[Sequence[str]], marked: bool = False) -> int | None:
    """Without a marker, a number that runs on into words may be part of a sentence."""
    line = line.lstrip(" ('")
    if (by_name := _by_name(line, names, marked)) is not None:
        return by_name
    found = re.fullmatch(rf"{_OPTION}(\d{{1,4}}\b|(?:{'|'.join(_NUMBERS)})(?=\W*$))(.*)", line)
    if found is None or re.match(rf"[.,]\d| ?(?:,|/|-|or|and) ?{_OPTION}\d", found[2]):
        return None
    index = (int(found[1]) if found[1].isdecimal() else _NUMBERS.index(found[1]) + 1) - 1
    in_words = _by_name(found[2].lstrip(" .:)(-\N{EM DASH}\N{EN DASH}"), names, marked=True)
    if in_words not in (None, index) or (in_words is None and not marked and re.match(r" \w", found[2])):
        return None
    return index if 0 <= index < len(names) else None


def _by_name(line: str, names: Sequence[Sequence[str]], marked: bool) -> int | None:
    """The one choice with the longest name that the line begins with."""
    after = r"(?!\w| or\b)" if marked else r"\W*$"
    lengths = [
        max((len(way) for way in ways if re.match(f"(?:to )?{re.escape(way)}{after}", line)), default=0)
        for ways in names
    ]
    longest = max(lengths)
    return lengths.index(longest) if longest and lengths.count(longest) == 1 else None
