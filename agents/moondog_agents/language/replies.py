"""Reading which choice a model's reply names. Where that is in doubt there is none, since asking again is cheap."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

CUT_OFF = "\n[This reply was cut off at its limit of tokens.]"
LONGEST_READ = 4000  # characters at the end of a reply
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_OPTION = r"(?:(?:option|choice|action|number|no\.) ?)*"
_KEYS = "answer|choice|action|move|decision|option|selection"
_THOUGHTS = r"think(?:ing)?|thought|reasoning"
# A verdict outranks what came before it. A remark, in the middle of a line, does not.
_CLAIM = re.compile(
    rf"(?P<verdict>(?:^\W*(?:my |final )*(?:{_KEYS})|\banswer)(?: ?[:=>]| - )|^\W*answer(?=\s+\d)|\\boxed)"
    rf"|(?<!other )\b(?:{_KEYS})(?: is| would be| ?[:=])"
    r"|(?<!if )\bi(?:'ll|'d| will| would)? (?:choose|pick|select|go with|go for|take|play)\b",
    re.M,
)

Names = Sequence[Sequence[str]]


def read_choice(reply: str, labels: Names) -> int | None:
    """The index of the choice. `labels` has the ways to name each in words."""
    if reply.endswith(CUT_OFF):
        return None
    said = re.split(rf"(?i)[<\[](?:{_THOUGHTS})[>\]]", re.split(rf"(?i)[<\[]/(?:{_THOUGHTS})[>\]]", reply)[-1])[0]
    text = _plain(_without_json(said[-LONGEST_READ:])).strip()
    names = [[_plain(each).strip(" .") for way in ways for each in (way, way.partition(": ")[0])] for ways in labels]
    claims: set[int | None] = set()
    for found in _CLAIM.finditer(text):
        line, _, below = text[found.end() :].lstrip(" :").partition("\n")
        if not line.strip() and "\n" not in below.strip():  # under a heading, but not the start of a list
            line = below.strip()
        choice = _named(line, names, claimed=True)
        if found["verdict"]:
            claims = {choice}
        elif choice is not None:
            claims.add(choice)
    lines = [line.strip() for line in text.splitlines() if line.strip()] or [""]
    if re.fullmatch(r"\d{1,4}\.?", lines[-1]):
        claims.add(_named(lines[-1], names))
    elif not claims and {_named(lines[0], names), _named(lines[-1], names)} != {None}:
        claims = {_named(line, names) for line in lines} - {None}  # several such lines only weigh the choices up
    return claims.pop() if len(claims) == 1 else None


def _without_json(text: str) -> str:
    """An object's reasons and alternatives are not its answer."""
    with suppress(AttributeError, RecursionError, ValueError):
        fields = json.loads(re.sub(r"```\w*", "", text)).items()
        return "\n".join(
            f"my choice is {value}" for key, value in fields if re.fullmatch(f"(?i)(final.)?({_KEYS})", key)
        )
    return text


def _plain(text: str) -> str:
    """Without capitals, and the marks of Markdown, LaTeX and closing tags. A sum of money keeps its sign."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = re.sub(r"```\w*|</\w+>|\\text\w*|\\[()\[\]]|[*`\"#\u201c\u201d]|\$(?!\d+(?![\d$]))", "", text)
    return re.sub(r"[ \t_{}\[\]]+", " ", text)


def _named(line: str, names: Names, claimed: bool = False) -> int | None:
    line = line.lstrip(" ('")
    if len(by_name := _by_name(line, names, r"(?!\w| or\b)" if claimed else r"\W*$")) == 1:
        return by_name[0]
    found = re.fullmatch(rf"{_OPTION}(\d{{1,4}}\b|(?:{'|'.join(_NUMBERS)})(?=\W*$))(.*)", line)
    if found is None or re.match(rf"[.,]\d|\W*(?:,|/|-|or|and) ?{_OPTION}\d", found[2]):
        return None
    index = (int(found[1]) if found[1].isdecimal() else _NUMBERS.index(found[1]) + 1) - 1
    if in_words := _by_name(found[2].lstrip(" .:)(-\N{EM DASH}\N{EN DASH}"), names, r"(?!\w)"):
        return index if index in in_words else None
    # A number that runs on into words is a quantity. Unless it is claimed, "1. Words" may begin a list of thoughts.
    ending = r"\W*$| ?[-:\u2013\u2014] " + r"|[.,;!)]| \(| (?:because|since|as)\b" * claimed
    return index if 0 <= index < len(names) and re.match(ending, found[2]) else None


def _by_name(line: str, names: Names, after: str) -> list[int]:
    """The choices with the longest name that the line begins with."""
    lengths = [
        max((len(way) for way in ways if re.match(f"(?:to )?{re.escape(way)}{after}", line)), default=0)
        for ways in names
    ]
    return [index for index, length in enumerate(lengths) if length == max(lengths) > 0]
