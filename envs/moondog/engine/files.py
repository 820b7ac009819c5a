"""Reading text as people really save it, and writing files so that a reader never sees half of one."""

import codecs
import os
import re
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from moondog.engine.checks import printable

MEGABYTE = 1_000_000
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Several times what any real file has. tomllib's time grows with the square of a key's depth.
_MOST_TOML_PARTS = 20_000
_MOST_DOTS_IN_A_LINE = 100
_PASTED_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")


def read_text(path: str | os.PathLike[str], megabytes: int = 1) -> str:
    """Raises ValueError, naming the file, for one that is missing, too large or not text."""
    shown = printable(os.fspath(path))
    try:
        if not Path(path).is_file():
            raise ValueError(f"{shown}: no such file")
        with open(path, "rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise ValueError(f"{shown}: {error.strerror}") from None
    if len(data) > megabytes * MEGABYTE:
        raise ValueError(f"{shown}: the file is larger than the limit of {megabytes} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{shown}: line {line} is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if 0 in data[:2]:  # our formats start with an ASCII character, so this is UTF-16 without a mark
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8-sig"


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, quoting the line at fault. It is quick whatever the text."""
    lines, parts = _PASTED_SPACES.sub(" ", text).split("\n"), 0
    for number, line in enumerate(lines, start=1):
        # What looks like a comment may be the end of a long string, with more keys after it.
        if not line.lstrip().startswith("#") or '"""' in line or "'''" in line:
            parts += sum(map(line.count, "=[,."))
            if line.count(".") > _MOST_DOTS_IN_A_LINE:
                raise ValueError(f"line {number} has more than {_MOST_DOTS_IN_A_LINE} dots")
            if parts > _MOST_TOML_PARTS:
                raise ValueError(f"there are more than {_MOST_TOML_PARTS:,} keys and values")
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+), column \d+\)$", str(error))
        quote = f": {lines[int(place[1]) - 1].strip()[:100]}" if place else ""
        raise ValueError(printable(f"not valid TOML: {str(error)[:200]}{quote}")) from None


def write_atomically(path: Path, data: bytes) -> None:
    with drafting(path) as file:
        file.write(data)


@contextmanager
def drafting(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, and otherwise leaves no trace."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
