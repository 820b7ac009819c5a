"""Where places lie as seen from a ship, for the observation."""

import math

from moondog.kit import Array, UInt32, bits, lowest_bit, rule, table
from moondog.space_dogsbody.model.sector import DISTANCE, SIDE, SPACES, offset
from moondog.space_dogsbody.model.state import State, is_face_up
from moondog.space_dogsbody.views.layout import Bearing


def _bearing(start: int, end: int) -> list[float]:
    # The jump at zero makes the way to go stand out, even for a place next door.
    leans = [math.copysign(0.5 + abs(steps) / 8, steps) if steps else 0.0 for steps in offset(start, end)]
    return [1 / (1 + DISTANCE[start][end]), *leans]


# The place of a thing that is face down or absent. Looking it up is quicker than branching around it.
NOWHERE = 32
BEARINGS: Array[Array[Array[float]]] = table(
    [[_bearing(a, b) if b < SPACES else [0.0] * 3 for b in range(NOWHERE + 1)] for a in range(SPACES)], float
)
_RINGS: Array[Array[int]] = table(  # the spaces at each distance from each space, the furthest first
    [
        [sum(1 << b for b in range(SPACES) if DISTANCE[a][b] == distance) for distance in reversed(range(2 * SIDE - 1))]
        for a in range(SPACES)
    ],
    UInt32,
)


@rule
def point(bearing: Bearing, start: int, end: int) -> None:
    values = BEARINGS[start][end]
    bearing.near, bearing.east, bearing.north = values[0], values[1], values[2]


@rule
def place_of(state: State, tile: int) -> int:
    return state.space_of[tile] if is_face_up(state, tile) else NOWHERE


@rule
def spaces_of(state: State, tiles: int) -> int:
    """Of those that are face up."""
    spaces = 0
    for tile in bits(tiles):
        spaces |= 1 << state.space_of[tile]
    return spaces & state.face_up


@rule
def nearest(start: int, spaces: int) -> int:
    """The nearest of a set of spaces, or NOWHERE if it is empty. Of equals, the lowest numbered."""
    found = 1 << NOWHERE
    for ring in _RINGS[start]:
        found = spaces & ring if spaces & ring != 0 else found
    return lowest_bit(found)


@rule
def point_to_nearest(bearing: Bearing, start: int, spaces: int) -> None:
    point(bearing, start, nearest(start, spaces))
