"""Structures in the crater: where they fit, who is biggest, and who holds each row."""

from moondog.kit import bits, count_bits, has, lowest_bit, rule
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import KINDS, SIZE
from moondog.shackleton_base.model.crater import ALL_SECTORS, FACING, ROW_ENDS, ROW_SECTORS, ROWS
from moondog.shackleton_base.model.state import COLOURS, Colour, State
from moondog.shackleton_base.model.terms import NONE, Good, Kind


@rule
def ore_of(pack: Pack, sector: int) -> int:
    return Good.RARE_EARTH if has(pack.rare_sectors, sector) else Good.TITANIUM


@rule
def size_within(colour: Colour, sectors: int) -> int:
    """The total size of a colour's structures in a set of sectors."""
    total = 0
    for kind in range(KINDS):
        total += SIZE[kind] * count_bits(colour.of_kind[kind] & sectors)
    return total


@rule
def biggest_in(state: State, sector: int, colours: int = (1 << COLOURS) - 1) -> int:
    """Which of a set of colours has the biggest structure in a sector, or NONE. Sizes there all differ."""
    biggest, largest = NONE, 0
    for colour in bits(colours):
        if has(state.colours[colour].sectors, sector):
            size = size_within(state.colours[colour], 1 << sector)
            if size > largest:
                biggest, largest = colour, size
    return biggest


@rule
def _with_all_but(state: State, kind: int) -> int:
    """The sectors that hold both of the other small kinds, or all three for NONE."""
    sectors = ALL_SECTORS
    for other in range(Kind.HEADQUARTERS):
        if other != kind:
            sectors &= state.all_colours.of_kind[other]
    return sectors


@rule
def room_for(state: State, seat: int, kind: int) -> int:
    """The sectors, powered or not, where a seat may put a structure. Each holds six units of size."""
    standing = state.all_colours
    if kind == Kind.HEADQUARTERS:
        return ALL_SECTORS & ~(standing.sectors | state.greenhouses)
    taken = standing.of_kind[kind] | standing.of_kind[Kind.HEADQUARTERS] | state.colours[seat].sectors
    return ALL_SECTORS & ~(taken | (state.greenhouses & _with_all_but(state, kind)))


@rule
def room_for_greenhouse(state: State) -> int:
    full = state.all_colours.of_kind[Kind.HEADQUARTERS] | _with_all_but(state, NONE)
    return ALL_SECTORS & ~(full | state.greenhouses)


@rule
def within_reach_of_power(state: State) -> int:
    """The sectors that are powered, or could be with a panel from the centre."""
    return ALL_SECTORS if state.centre_panels > 0 else state.powered


@rule
def power(state: State, sector: int) -> None:
    if not has(state.powered, sector):
        state.centre_panels -= 1
        state.powered |= 1 << sector


@rule
def _retriever(state: State, slot: int, strongest: int) -> int:
    if count_bits(strongest) == 1:
        return lowest_bit(strongest)
    for sector in FACING[slot]:
        if sector != NONE and biggest_in(state, sector, strongest) != NONE:
            return biggest_in(state, sector, strongest)
    return NONE


@rule
def _survey(state: State, colour: int, sector: int) -> None:
    """Brings the majorities up to date after a colour's structure has come to, or left, a sector."""
    for row in range(ROWS):
        if has(ROW_SECTORS[row], sector):
            strengths = state.strengths[row]
            strengths[colour] = size_within(state.colours[colour], ROW_SECTORS[row])
            most, strongest = 1, 0
            for each in range(COLOURS):
                if strengths[each] > most:
                    most, strongest = strengths[each], 0
                strongest |= (strengths[each] == most) << each
            for slot in ROW_ENDS[row]:
                state.retrievers[slot] = _retriever(state, slot, strongest)


@rule
def put_structure(state: State, colour: int, kind: int, sector: int) -> None:
    for structures in state.colours[colour], state.all_colours:
        structures.of_kind[kind] |= 1 << sector
        structures.sectors |= 1 << sector
    _survey(state, colour, sector)


@rule
def kind_in(colour: Colour, sector: int) -> int:
    """The kind of a colour's structure in a sector where it has one."""
    kind = 0
    for each in range(KINDS):
        kind += each * has(colour.of_kind[each], sector)
    return kind


@rule
def remove_structure(state: State, colour: int, sector: int) -> None:
    own, standing = state.colours[colour], state.all_colours
    kind = kind_in(own, sector)
    own.of_kind[kind] &= ~(1 << sector)
    own.sectors &= ~(1 << sector)
    standing.of_kind[kind] &= ~(1 << sector)
    standing.sectors = 0
    for sectors in standing.of_kind:
        standing.sectors |= sectors
    _survey(state, colour, sector)
