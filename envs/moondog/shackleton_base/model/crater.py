"""The geometry of the crater: 19 flat-topped hexes, of which all but the centre are sectors.

Sectors are numbered clockwise from the top, the inner six first. So are the corners, ring by ring,
and the astronaut slots. Sets of sectors and of corners are bits.
"""

import cmath
import itertools
import math

from moondog.kit import Array, Int8, Int32, table
from moondog.shackleton_base.model.terms import NONE

SECTORS = 18
CORNERS = 24
SLOTS = 30
ROWS = 15
LONGEST_ROW = 4  # in sectors
ALL_SECTORS = (1 << SECTORS) - 1
CENTRAL_SECTORS = (1 << 6) - 1

# A point is a complex number, with neighbouring hexes 1 apart and the top of the crater at 2j.
_STEPS = [1j * cmath.rect(1, -turn * math.pi / 3) for turn in range(6)]


def _clockwise(point: complex) -> float:
    return round(math.atan2(point.real, point.imag) / math.tau, 6) % 1


def _near(one: complex, other: complex) -> bool:
    return abs(one - other) < 1.01


def _distinct(points: list[complex]) -> list[complex]:
    return list({(round(point.real, 6), round(point.imag, 6)): point for point in points}.values())


_OUTER = _distinct([one + other for one in _STEPS for other in _STEPS if abs(one + other) > 1.5])
SECTOR_POINTS = sorted(_STEPS, key=_clockwise) + sorted(_OUTER, key=_clockwise)
CORNER_POINTS = sorted(
    (
        sum(hexes) / 3
        for hexes in itertools.combinations([0j, *SECTOR_POINTS], 3)
        if all(itertools.starmap(_near, itertools.combinations(hexes, 2)))
    ),
    key=lambda point: (round(abs(point), 3), _clockwise(point)),
)


def _sectors_along(start: complex, step: complex) -> list[int]:
    points = [start + distance * step for distance in range(5)]
    return [sector for point in points for sector, centre in enumerate(SECTOR_POINTS) if abs(centre - point) < 0.01]


# A slot lies just outside a hex of the rim, and faces inwards along a row. Each is that hex and the step outwards.
SLOT_ENDS = sorted(
    ((hex, step) for hex in _OUTER for step in _STEPS if abs(hex + step) > 2.1),
    key=lambda end: _clockwise(end[0] + 0.75 * end[1]),
)
_FACING = [_sectors_along(hex, -step) for hex, step in SLOT_ENDS]
_SLOT_SECTORS = [sum(1 << sector for sector in sectors) for sectors in _FACING]
_ROW_SECTORS = list(dict.fromkeys(_SLOT_SECTORS))


def _touching(point: complex, others: list[complex]) -> int:
    return sum(1 << index for index, other in enumerate(others) if _near(point, other))


# The sectors that a slot faces, nearest first, padded with NONE.
FACING: Array[Array[int]] = table([[*sectors, NONE][:LONGEST_ROW] for sectors in _FACING], Int8)
ROW_OF: Array[int] = table([_ROW_SECTORS.index(sectors) for sectors in _SLOT_SECTORS], Int8)
ROW_SECTORS: Array[int] = table(_ROW_SECTORS, Int32)
ROW_ENDS: Array[Array[int]] = table([[s for s in range(SLOTS) if ROW_OF[s] == row] for row in range(ROWS)], Int8)
CORNERS_OF: Array[int] = table([_touching(point, CORNER_POINTS) for point in SECTOR_POINTS], Int32)
# A sector and its neighbours.
AROUND: Array[int] = table([_touching(point, SECTOR_POINTS) for point in SECTOR_POINTS], Int32)
