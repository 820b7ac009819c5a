"""The geometry of the 5x5 board. A space is `5 * row + column`; row 0 is green, and north is up a row."""

from enum import auto

from moondog.kit import Array, Int8, Names, table
from moondog.space_dogsbody.model.components import NONE

SIDE = 5
SPACES = SIDE * SIDE
FIRST_YELLOW = SIDE
FIRST_WILD = 3 * SIDE
TOP_CENTRE = 4 * SIDE + 2
ALL_SPACES = (1 << SPACES) - 1


class Direction(Names):
    NORTH = auto()
    EAST = auto()
    SOUTH = auto()
    WEST = auto()


DIRECTIONS = len(Direction)
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def offset(start: int, end: int) -> tuple[int, int]:
    """How far east and north `end` lies."""
    return end % SIDE - start % SIDE, end // SIDE - start // SIDE


def space_name(space: int) -> str:
    """As on a chessboard: a1 is the west end of the green row."""
    return f"{'abcde'[space % SIDE]}{space // SIDE + 1}"


def _neighbour(space: int, step: tuple[int, int]) -> int:
    return next((other for other in range(SPACES) if offset(space, other) == step), NONE)


def _pursuit(start: int, end: int) -> int:
    gains = [east * offset(start, end)[0] + north * offset(start, end)[1] for east, north in _STEPS]
    return sum(1 << direction for direction, gain in enumerate(gains) if gain == max(gains) > 0)


_SPACES = range(SPACES)
NEIGHBOUR: Array[Array[int]] = table([[_neighbour(space, step) for step in _STEPS] for space in _SPACES], Int8)
EXITS: Array[int] = table([sum(1 << way for way in Direction if ways[way] != NONE) for ways in NEIGHBOUR])
DISTANCE: Array[Array[int]] = table([[sum(map(abs, offset(a, b))) for b in _SPACES] for a in _SPACES], Int8)
# The directions, as bits, in which there is furthest to travel from one space to another.
PURSUIT: Array[Array[int]] = table([[_pursuit(a, b) for b in _SPACES] for a in _SPACES], Int8)
