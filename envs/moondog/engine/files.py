"""Reading text as people really save it, and writing files so that a reader never sees half of one."""

import codecs
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from moondog.engine.checks import printable

MEGABYTE = 1_000_000
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def read_text(path: str | os.PathLike[str], megabytes: int = 1) -> str:
    """Raises ValueError, naming the file, for one that is missing, too large or not text."""
    shown = printable(os.fspath(path))
    try:
        if not Path(path).is_file():
            raise ValueError(f"{shown}: no such file{'; it is a folder' if Path(path).is_dir() else ''}")
        with open(path, "rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise ValueError(f"{shown}: {error.strerror}") from None
    if len(data) > megabytes * MEGABYTE:
        raise ValueError(f"{shown}: the file is larger than the limit of {megabytes} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        if 0 in data and _encoding(data) == "utf-8-sig":
            raise ValueError(f"{shown}: this is a binary file, not UTF-8 text") from None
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


def write_atomically(path: Path, data: bytes) -> None:
    with drafting(path) as file:
        file.write(data)


@contextmanager
def drafting(path: Path, overwrite: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, and otherwise leaves no trace."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not overwrite and path.exists():
            kept = draft.replace(path.with_stem(f"{path.stem}-{secrets.token_hex(4)}"))
            raise FileExistsError(f"another {path} has appeared meanwhile, so this one is kept as {kept}")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
