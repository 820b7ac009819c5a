"""Dealing the sector and the ships."""

from moondog.kit import Array, Record, UInt8, allow, local, lowest_bit, report, rule, sized, stack_up, weighted
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import MAX_OFFERS, NONE, UPGRADES, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.sector import FIRST_WILD, FIRST_YELLOW, SPACES, TOP_CENTRE
from moondog.space_dogsbody.model.state import Phase, State, own_ship
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules.money import bank_all_but, count_money, publish_balance
from moondog.space_dogsbody.rules.raiders import add_raider
from moondog.space_dogsbody.rules.supply import form_deck
from moondog.space_dogsbody.rules.travel import turn_face_up
from moondog.space_dogsbody.rules.turn import begin_turn

STARTING_CASH_PER_SEAT = 2


class _UpgradePile(Record):
    left: Array[UInt8] = sized(UPGRADES)


@rule
def set_up(state: State, pack: Pack) -> None:
    _lay_out_tiles(state)
    add_raider(state, TOP_CENTRE)
    form_deck(state, (1 << pack.card_count) - 1)
    for space in range(FIRST_WILD):
        turn_face_up(state, pack, space)
    _launch_ships(state, pack)
    count_money(state)
    state.round, state.ranked = 1, pack.ranked
    state.phase, state.player = Phase.STARTING_CASH, 1


@rule
def _lay_out_tiles(state: State) -> None:
    stack_up(state.chance, state.tile_at, 0, FIRST_YELLOW)
    stack_up(state.chance, state.tile_at, FIRST_YELLOW, FIRST_WILD)
    stack_up(state.chance, state.tile_at, FIRST_WILD, SPACES)
    for space in range(SPACES):
        state.space_of[state.tile_at[space]] = space
    for site in state.sites:
        for slot in range(MAX_OFFERS):
            site.offers[slot] = NONE


@rule
def _launch_ships(state: State, pack: Pack) -> None:
    pile = local(_UpgradePile)
    for upgrade in range(UPGRADES):
        pile.left[upgrade] = pack.starting_upgrades[upgrade]
    for seat in range(state.players):
        ship = state.ships[seat]
        ship.space = state.space_of[lowest_bit(pack.tiles_of_kind[Kind.BANK])]
        for job in ship.jobs:
            job.card = NONE
        ship.cash = STARTING_CASH_PER_SEAT * seat
        report(state, Event.STARTING_CASH, seat, ship.cash)
        upgrade = weighted(state.chance, pile.left)
        pile.left[upgrade] -= 1
        ship.upgrades[upgrade] = 1
        report(state, Event.STARTING_UPGRADE, seat, upgrade)


@rule
def list_starting_cash(state: State, pack: Pack) -> None:
    allow(state, Action.KEEP_STARTING_CASH)
    allow(state, Action.BANK_STARTING_CASH)
    if pack.every_choice:
        for kept in range(1, own_ship(state).cash):
            allow(state, Action.KEEP + kept)


@rule
def place_starting_cash(state: State, pack: Pack, kept: int) -> None:
    ship = own_ship(state)
    if kept < ship.cash and pack.remembered:
        bank_all_but(state, pack, kept)
    elif kept < ship.cash:
        ship.bank, ship.cash = ship.cash, 0
        publish_balance(ship)  # everyone knows what each seat starts with
    if state.player + 1 < state.players:
        state.player += 1
    else:
        begin_turn(state, pack, 0)
