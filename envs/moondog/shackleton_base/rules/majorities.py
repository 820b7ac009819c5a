"""Who is biggest in a sector and strongest in a row, which decides who gets fees and retrieves astronauts."""

from moondog.kit import bits, count_bits, has, lowest_bit, rule
from moondog.shackleton_base.model.counts import KINDS, SIZE
from moondog.shackleton_base.model.crater import FACING, ROW_ENDS, ROW_SECTORS, ROWS
from moondog.shackleton_base.model.state import COLOURS, Colour, State
from moondog.shackleton_base.model.terms import NONE

EVERY_COLOUR = (1 << COLOURS) - 1


@rule
def size_within(colour: Colour, sectors: int) -> int:
    """The total size of a colour's structures in a set of sectors."""
    total = 0
    for kind in range(KINDS):
        total += SIZE[kind] * count_bits(colour.of_kind[kind] & sectors)
    return total


@rule
def biggest_in(state: State, sector: int, colours: int = EVERY_COLOUR) -> int:
    """Which of a set of colours has the biggest structure in a sector, or NONE. Sizes there all differ."""
    biggest, largest = NONE, 0
    for colour in bits(colours):
        if has(state.colours[colour].sectors, sector):
            size = size_within(state.colours[colour], 1 << sector)
            if size > largest:
                biggest, largest = colour, size
    return biggest


@rule
def lead_in(state: State, row: int, seat: int) -> int:
    """A seat's total size in a row, less that of the strongest other colour."""
    strongest_rival = 0
    for colour in range(COLOURS):
        strongest_rival = max(strongest_rival, state.strengths[row][colour] * (colour != seat))
    return state.strengths[row][seat] - strongest_rival


@rule
def _strongest_in(state: State, row: int) -> int:
    """The colours, as bits, that are tied for the greatest total size in a row. An empty row has none."""
    most, strongest = 1, 0
    for colour in range(COLOURS):
        strength = state.strengths[row][colour]
        if strength > most:
            most, strongest = strength, 1 << colour
        elif strength == most:
            strongest |= 1 << colour
    return strongest


@rule
def _retriever(state: State, slot: int, strongest: int) -> int:
    """A tie goes to the biggest structure in the nearest sector where any of the tied colours has built."""
    if count_bits(strongest) == 1:
        return lowest_bit(strongest)
    for sector in FACING[slot]:
        if sector != NONE and biggest_in(state, sector, strongest) != NONE:
            return biggest_in(state, sector, strongest)
    return NONE


@rule
def recount_rows(state: State, colour: int, sector: int) -> None:
    """Those through a sector, after a colour's structure has come to it or left it."""
    for row in range(ROWS):
        if has(ROW_SECTORS[row], sector):
            state.strengths[row][colour] = size_within(state.colours[colour], ROW_SECTORS[row])
            strongest = _strongest_in(state, row)
            for slot in ROW_ENDS[row]:
                state.retrievers[slot] = _retriever(state, slot, strongest)
