"""Structures in the crater: where they fit, and their power."""

from moondog.kit import has, rule
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import ALL_SECTORS
from moondog.shackleton_base.model.state import Colour, State
from moondog.shackleton_base.model.terms import Good, Kind
from moondog.shackleton_base.rules.majorities import recount_rows


@rule
def ore_of(pack: Pack, sector: int) -> int:
    return Good.RARE_EARTH if has(pack.rare_sectors, sector) else Good.TITANIUM


@rule
def _with_other_small_kinds(state: State, kind: int) -> int:
    """The sectors that hold the other two of Dome, Workshop and Laboratory."""
    sectors = ALL_SECTORS
    for other in range(Kind.HEADQUARTERS):
        if other != kind:
            sectors &= state.all_colours.of_kind[other]
    return sectors


@rule
def room_for(state: State, pack: Pack, seat: int, kind: int) -> int:
    """The sectors, powered or not, where a seat may put a structure.

    A sector takes one structure of each kind and of each colour. Where its room is six units of size, a
    Headquarters stands alone, and a greenhouse leaves room for only two of the three small kinds.
    """
    standing = state.all_colours
    same_kind_or_colour = standing.of_kind[kind] | state.colours[seat].sectors
    if pack.switches.unlimited_room:
        return ALL_SECTORS & ~same_kind_or_colour
    if kind == Kind.HEADQUARTERS:
        return ALL_SECTORS & ~(standing.sectors | state.greenhouses)
    too_full = standing.of_kind[Kind.HEADQUARTERS] | (state.greenhouses & _with_other_small_kinds(state, kind))
    return ALL_SECTORS & ~(same_kind_or_colour | too_full)


@rule
def room_for_greenhouse(state: State, pack: Pack) -> int:
    """The sectors that have none yet, and are not full."""
    if pack.switches.unlimited_room:
        return ALL_SECTORS & ~state.greenhouses
    holding = state.all_colours.of_kind
    full = holding[Kind.HEADQUARTERS] | (holding[Kind.DOME] & holding[Kind.WORKSHOP] & holding[Kind.LABORATORY])
    return ALL_SECTORS & ~(full | state.greenhouses)


@rule
def within_reach_of_power(state: State) -> int:
    """The sectors that are powered, or could be with a panel from the centre."""
    return ALL_SECTORS if state.centre_panels > 0 else state.powered


@rule
def power(state: State, sector: int) -> None:
    """A sector without a panel takes one from the centre."""
    if not has(state.powered, sector):
        state.centre_panels -= 1
        state.powered |= 1 << sector


@rule
def put_structure(state: State, colour: int, kind: int, sector: int) -> None:
    for structures in state.colours[colour], state.all_colours:
        structures.of_kind[kind] |= 1 << sector
        structures.sectors |= 1 << sector
    recount_rows(state, colour, sector)


@rule
def kind_in(colour: Colour, sector: int) -> int:
    """The kind of a colour's structure in a sector where it has one."""
    for kind in range(Kind.HEADQUARTERS):
        if has(colour.of_kind[kind], sector):
            return kind
    return Kind.HEADQUARTERS


@rule
def remove_structure(state: State, colour: int, sector: int) -> None:
    own, standing = state.colours[colour], state.all_colours
    kind = kind_in(own, sector)
    own.of_kind[kind] &= ~(1 << sector)
    own.sectors &= ~(1 << sector)
    standing.of_kind[kind] &= ~(1 << sector)
    standing.sectors = 0  # other colours may remain there
    for sectors in standing.of_kind:
        standing.sectors |= sectors
    recount_rows(state, colour, sector)
