"""Helpers for writing observations, whose floats all lie in [-1, 1]."""

from moondog.compiler import rule
from moondog.compiler.records import Array, table
from moondog.engine.header import Header

_FEW: Array[float] = table([count / (count + 1) for count in range(256)], float)


@rule
def level(amount: int, full: int) -> float:
    """`amount` as a share of `full`, which it may pass in either direction."""
    capped = full if amount > full else -full if amount < -full else amount
    return capped * (1.0 / full)


@rule
def few(count: int) -> float:
    """A count as 0, 0.5, 0.67, 0.75 and so on: the first ones matter most, and no two read the same."""
    return _FEW[count] if count < len(_FEW) else count / (count + 1)


@rule
def relative_seat(state: Header, viewer: int, seat: int) -> int:
    """How many places after the viewer a seat is."""
    return seat - viewer + state.players * (seat < viewer)
