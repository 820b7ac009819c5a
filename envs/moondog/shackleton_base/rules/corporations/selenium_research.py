"""Selenium Research: three kinds of sample, handed in as sets for contracts."""

from moondog.kit import NOBODY, allow, allow_each, below, report, rule, stack_up
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import OPEN_CONTRACTS, Pack
from moondog.shackleton_base.model.counts import BOARD_TOKENS, FIRST_TOKEN, SAMPLE_KINDS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, Board, State, Step, corporation_source, own_agency, schedule
from moondog.shackleton_base.model.terms import NONE, Corporation, Good
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain_stock
from moondog.shackleton_base.rules.housing import count_laboratories

FIRST_SAMPLE_TOKEN = int(Good.ICE_SAMPLES) - FIRST_TOKEN


@rule
def set_up(state: State, pack: Pack, board: Board) -> int:
    """One kind starts in the crater, its twin leaves the game, and the other two alternate on the board."""
    first, turn = below(state.chance, SAMPLE_KINDS), below(state.chance, 2)
    for slot in range(BOARD_TOKENS):
        board.tokens[slot] = FIRST_SAMPLE_TOKEN + (first + 1 + (slot + turn) % 2) % SAMPLE_KINDS
    stack_up(state.chance, state.contracts, 0, pack.research.contract_count)
    for place in range(OPEN_CONTRACTS):
        _reveal_contract(state, pack, place)
    return FIRST_SAMPLE_TOKEN + first


@rule
def _reveal_contract(state: State, pack: Pack, place: int) -> None:
    if state.contracts_drawn == pack.research.contract_count:
        state.open_contracts[place] = NONE
    else:
        state.open_contracts[place] = state.contracts[state.contracts_drawn]
        state.contracts_drawn += 1
        report(state, Event.CONTRACT_REVEALED, NOBODY, state.open_contracts[place])


@rule
def progress(agency: Agency) -> int:
    return agency.contracts


@rule
def list_actions(state: State, pack: Pack) -> None:
    for place in range(OPEN_CONTRACTS):
        contract = state.open_contracts[place]
        if contract != NONE and can_pay(state, pack.research.contracts[contract].cost):
            allow(state, Action.HAND_IN + place)


@rule
def hand_in(state: State, pack: Pack, place: int) -> None:
    own_agency(state).contracts += 1
    contract = pack.research.contracts[state.open_contracts[place]]
    exchange(state, contract, corporation_source(state, Corporation.SELENIUM_RESEARCH), Cause.THE_CONTRACT)
    _reveal_contract(state, pack, place)


@rule
def maintain(state: State, pack: Pack) -> None:
    """The open contracts are replaced for as long as the deck lasts. Then each Laboratory gives a sample."""
    for place in range(OPEN_CONTRACTS):
        if state.contracts_drawn < pack.research.contract_count:
            _reveal_contract(state, pack, place)
    for position in range(state.players - 1, -1, -1):
        seat = state.order[position]
        schedule(state, Step.SAMPLE, seat, count_laboratories(state.agencies[seat]))


@rule
def list_samples(state: State) -> None:
    allow_each(state, Action.SAMPLE, (1 << SAMPLE_KINDS) - 1)


@rule
def take_sample(state: State, kind: int) -> None:
    gain_stock(state, state.player, Good.ICE_SAMPLES + kind, 1, Cause.THE_LABORATORIES)


@rule
def final_vp(state: State, pack: Pack, seat: int) -> int:
    agency, research = state.agencies[seat], pack.research
    sets = min(agency.stock[Good.ICE_SAMPLES], agency.stock[Good.ROCK_SAMPLES], agency.stock[Good.DUST_SAMPLES])
    pairs = agency.contracts * count_laboratories(agency)
    return research.vp_per_contract_and_laboratory * pairs + research.vp_per_set * sets
