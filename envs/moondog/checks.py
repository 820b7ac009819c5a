"""Checks at the Python boundary. Compiled code has none, so nothing unchecked may reach it."""

import difflib
import functools
import hashlib
import importlib
import operator
import os
import pkgutil
import reprlib
import secrets
import traceback
from collections.abc import Iterable
from typing import Any

import numpy as np
import proclimits

SEED_BITS = 63
_NOT_THEIRS = (
    "<frozen",
    "<string>",  # the __init__ of a dataclass
    os.path.dirname(__file__) + os.sep,
    os.path.dirname(importlib.__file__),
    pkgutil.__file__,
)


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print a very long integer, even inside a list.
        return "a huge number" if x.bit_length() > 200 else super().repr_int(x, level)


_short = _Short()
_short.maxstring = _short.maxother = 60


class IllegalAction(ValueError):
    """The action cannot be taken here. Nothing has changed."""


class DeviceError(RuntimeError):
    """The GPU cannot be used. The message says what is missing, or what the driver answered."""


def show(value: object) -> str:
    """A user's value for a message: short, on one line, with control characters escaped."""
    if isinstance(value, np.generic):
        value = value.item()
    return " ".join(_short.repr(value).splitlines())


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or start a new line."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def raised(error: BaseException) -> str:
    """An exception from a user's code, with the last line that is theirs."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is where it was caught
    theirs = [each for each in frames if not each.filename.startswith(_NOT_THEIRS)]
    place = f" at {theirs[-1].filename}:{theirs[-1].lineno}" if theirs else ""
    return f"{type(error).__name__}{place}: {error}"


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Returns the choice that a mistyped word most likely meant, or None."""
    return next(iter(difflib.get_close_matches(word[:100], list(choices), n=1)), None)


def not_one_of(what: str, value: object, choices: Iterable[str]) -> str:
    """Returns the message that `one_of` raises."""
    choices = list(choices)
    close = closest(value, choices) if isinstance(value, str) else None
    hint = f" (did you mean {close!r}?)" if close else ""
    return f"unknown {what} {show(value)}{hint}; choose from: {', '.join(choices) or 'nothing here'}"


def one_of(what: str, value: object, choices: Iterable[str]) -> str:
    """Returns a string that is among the choices. Otherwise it raises ValueError, with the nearest choice."""
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(not_one_of(what, value, choices))
    return value


def as_integer(value: Any) -> int | None:
    """The value of a Python or NumPy integer, or None for anything else, True and 2.0 included."""
    if isinstance(value, bool | np.bool_):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def integer(what: str, value: object, least: int, most: int | None = None) -> int:
    """Returns a whole number from `least` to `most` as an int. Raises ValueError, naming `what`, for anything else."""
    number = as_integer(value)
    if number is None or number < least or (most is not None and number > most):
        span = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise ValueError(f"{what} must be a whole number {span}, not {show(value)}")
    return number


def flag(what: str, value: object) -> bool:
    """Returns a Python or NumPy boolean as a bool. Raises ValueError, naming `what`, for anything else."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{what} must be True or False, not {show(value)}")
    return bool(value)


def seed(value: object) -> int:
    """A seed of 63 bits: a new one for None, and a hash of a longer one."""
    if value is None:
        return secrets.randbits(SEED_BITS)
    number = integer("seed", value, 0)
    if number.bit_length() > SEED_BITS:
        return int.from_bytes(hashlib.sha256(hex(number).encode()).digest()[:8]) >> 1
    return number


@functools.cache
def _memory() -> int:
    """Of the container, or else of the machine."""
    budget = proclimits.get_memory_budget()
    return budget.limit if budget else proclimits.get_machine_memory_bytes() or 2**46


def _in_gib(size: int) -> str:
    return f"{size / 2**30:,.1f} GiB" if size < 2**70 else "more than any machine has"


def fits(what: str, size: int, place: str, room: int) -> None:
    """Raises ValueError if `what` needs `size` bytes, and `place` has `room` for fewer."""
    if size > room:
        raise ValueError(f"{what} would need {_in_gib(size)}, and {place} has {_in_gib(room)} of memory")


def fits_in_memory(what: str, size: int) -> None:
    """The system would grant a larger allocation, and then kill the process that filled it."""
    fits(what, size, "this machine", _memory())
    try:
        np.empty(size, np.uint8)  # touches no page, but counts against the process's limits
    except MemoryError:
        limit = "more memory than this process may take (see ulimit -v)"
        raise ValueError(f"{what} would need {_in_gib(size)}, {limit}") from None
