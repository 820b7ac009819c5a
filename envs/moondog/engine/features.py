"""Helpers for writing observations, whose numbers all lie in [-1, 1]."""

from moondog.engine.header import Header
from moondog.engine.native import rule


@rule
def level(amount: int, full: int) -> float:
    """`amount` as a share of `full`, which it may pass in either direction."""
    capped = full if amount > full else -full if amount < -full else amount
    return capped * (1.0 / full)


@rule
def relative_seat(state: Header, viewer: int, seat: int) -> int:
    """How many places after the viewer a seat is."""
    return seat - viewer if seat >= viewer else seat - viewer + state.players
