"""Setting up the boards, then the players' leaders and first Domes."""

from moondog.kit import (
    MAX_PLAYERS,
    NOBODY,
    Array,
    Record,
    UInt8,
    allow_each,
    below,
    bits,
    local,
    report,
    rule,
    sized,
    stack_up,
)
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import CENTRAL_SECTORS, SLOTS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import NEUTRAL, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import NONE, Kind, Structure
from moondog.shackleton_base.rules import corporations
from moondog.shackleton_base.rules.building import erect
from moondog.shackleton_base.rules.funding import reveal_project
from moondog.shackleton_base.rules.sectors import put_structure, room_for
from moondog.shackleton_base.rules.tokens import put_token


class _LeaderTiles(Record):
    agencies: Array[UInt8] = sized(MAX_PLAYERS)


@rule
def set_up(state: State, pack: Pack) -> None:
    state.energy = state.players + 2
    for slot in range(SLOTS):
        state.retrievers[slot] = NONE
    for round_index in range(counts.ROUNDS):
        start = counts.SHUTTLES_PER_ROUND * round_index
        stack_up(state.chance, state.shuttles, start, start + counts.SHUTTLES_PER_ROUND)
    _offer_leaders(state)
    _set_up_corporations(state, pack)
    if state.players == 2:
        for sector in bits(pack.neutral_sectors):
            report(state, Event.NEUTRAL_DOME, NOBODY, sector)
            _give_panel(state, sector)
            put_structure(state, NEUTRAL, Kind.DOME, sector)
    schedule(state, Step.BEGIN_ROUND, 0)
    for seat in range(state.players - 1, -1, -1):
        _seat_player(state, seat)


@rule
def _offer_leaders(state: State) -> None:
    tiles = local(_LeaderTiles).agencies
    stack_up(state.chance, tiles, 0, len(tiles))
    for index in range(state.players):
        state.leaders_offered |= 1 << (2 * tiles[index] + below(state.chance, 2))


@rule
def _set_up_corporations(state: State, pack: Pack) -> None:
    for corporation in range(counts.CORPORATIONS):
        state.board_of[corporation] = NONE
    triple = pack.triples[below(state.chance, pack.triple_count)]
    for index in range(counts.IN_PLAY):
        board = state.boards[index]
        board.corporation = triple[index]
        for agency in state.agencies:  # empty seats too, so that a count of claims can run over all
            agency.goals[index] = NONE
        state.board_of[board.corporation] = index
        report(state, Event.CORPORATION, NOBODY, board.corporation)
        put_token(state, corporations.set_up(state, pack, board), 2 * index)
        stack_up(state.chance, board.deck, 0, counts.PROJECTS)
        for offer in range(counts.OFFERS):
            reveal_project(state, board, offer)


@rule
def _seat_player(state: State, seat: int) -> None:
    agency = state.agencies[seat]
    agency.leader = agency.shuttle = NONE
    agency.vacancies[counts.WAITING] = 1
    state.order[seat] = seat
    schedule(state, Step.FIRST_DOME, seat)
    schedule(state, Step.LEADER, seat)


@rule
def _give_panel(state: State, sector: int) -> None:
    """In setup a panel goes straight to its sector, and gives no Energy."""
    state.panels_taken += 1
    state.powered |= 1 << sector


@rule
def take_leader(state: State, leader: int) -> None:
    own_agency(state).leader = leader
    state.leaders_offered &= ~(1 << leader)


@rule
def list_first_domes(state: State, pack: Pack) -> None:
    allow_each(state, Action.SECTOR, CENTRAL_SECTORS & room_for(state, pack, state.player, Kind.DOME))


@rule
def place_first_dome(state: State, pack: Pack, sector: int) -> None:
    _give_panel(state, sector)
    schedule(state, Step.TOKEN_AROUND, state.player, 1, sector)
    erect(state, pack, Structure.DOME, sector)
