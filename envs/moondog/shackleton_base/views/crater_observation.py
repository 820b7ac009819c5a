"""The part of version 1's observation that shows the crater.

A processor guesses wrongly where a loop over a set ends, so there are few such loops, and each does much.
"""

from moondog.kit import MAX_PLAYERS, Array, Block, Int32, bits, count_bits, has, lowest_bit, rule, seat_after, table
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import (
    CENTRAL_SECTORS,
    CORNERS,
    CORNERS_OF,
    ROW_ENDS,
    ROW_SECTORS,
    ROWS,
    SECTORS,
)
from moondog.shackleton_base.model.state import NEUTRAL, State
from moondog.shackleton_base.model.terms import NONE, Kind
from moondog.shackleton_base.rules import exploiting, sectors, tokens
from moondog.shackleton_base.rules.majorities import lead_in, size_within
from moondog.shackleton_base.views.layout import MOST_SIZE_IN_A_ROW, Observation

_SECTORS_AT: Array[int] = table(  # each corner
    [sum(1 << sector for sector in range(SECTORS) if has(CORNERS_OF[sector], corner)) for corner in range(CORNERS)],
    Int32,
)


@rule
def _observe_crater(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    _observe_sectors(state, pack, viewer, view)
    with_tokens = _observe_tokens(state, view)
    _observe_rows(state, pack, viewer, with_tokens, view)


CRATER = Block(
    _observe_crater,
    writes=["sectors", "corners", "rows", "slots"],
    reads=[
        *("colours", "all_colours", "strengths", "retrievers", "greenhouses", "agencies.greenhouses"),
        *("powered", "centre_panels", "round"),
        *("tokens", "board_of", "turn.corners_used"),
        "agencies.leader",
    ],
)


@rule
def observe_deployed(state: State, view: Observation) -> None:
    """The astronauts change with most turns, so they are added to the block."""
    for slot in bits(exploiting.taken_slots(state)):
        for astronaut in range(counts.ASTRONAUTS):
            view.slots[slot].astronaut += (astronaut + 1) * has(state.deployed[astronaut], slot)


@rule
def _observe_sectors(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    for steps in range(state.players):
        colour = state.colours[seat_after(state, viewer, steps)]
        for sector in bits(colour.sectors):
            view.sectors[sector].sizes[steps] = size_within(colour, 1 << sector)
    for sector in bits(state.greenhouses):
        for steps in range(state.players):
            owns_it = has(state.agencies[seat_after(state, viewer, steps)].greenhouses, sector)
            view.sectors[sector].greenhouse += (steps + 1) * owns_it
    for sector in bits(state.colours[NEUTRAL].sectors):  # only with two players, so the last place is free
        view.sectors[sector].sizes[MAX_PLAYERS - 1] = counts.SIZE[Kind.DOME]
    workable = sectors.within_reach_of_power(state) | (CENTRAL_SECTORS if state.round == 0 else 0)
    for sector in range(SECTORS):
        view.sectors[sector].ore = has(workable, sector) + has(workable & pack.rare_sectors, sector)


@rule
def _observe_tokens(state: State, view: Observation) -> int:
    """Gives the sectors that have one, as bits."""
    with_tokens = 0
    for corner in bits(tokens.occupied_corners(state)):
        kind = lowest_bit(tokens.kinds_on(state, 1 << corner))
        corporation = counts.CORPORATION_OF[kind]
        sample = kind - lowest_bit(counts.TOKENS_OF[corporation])
        view.corners[corner][state.board_of[corporation]] = 6 - sample - 3 * has(state.turn.corners_used, corner)
        with_tokens |= _SECTORS_AT[corner]
    return with_tokens


@rule
def _observe_rows(state: State, pack: Pack, viewer: int, with_tokens: int, view: Observation) -> None:
    agency = state.agencies[viewer]
    in_use = state.all_colours.sectors | state.greenhouses
    for row in range(ROWS):
        active, seen = ROW_SECTORS[row] & in_use, view.rows[row]
        seen.margin = MOST_SIZE_IN_A_ROW + lead_in(state, row, viewer)
        seen.sectors, seen.rare_earth = count_bits(active), count_bits(active & pack.rare_sectors)
        seen.tokens = count_bits(active & with_tokens)
        charged = count_bits(active & ~state.colours[viewer].sectors)
        for slot in ROW_ENDS[row]:
            retriever = state.retrievers[slot]
            view.slots[slot].fee = charged * exploiting.fee_per_sector(pack, agency, slot)
            view.slots[slot].retriever = ((retriever != NONE) + (retriever == viewer)) * (active != 0)
