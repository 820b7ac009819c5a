"""Which actions each phase offers, and which rule each action runs."""

from moondog.kit import allow, allow_each, anything_allowed, rule
from moondog.space_dogsbody.model.actions import CASH, FAMILY, GOODS, Action
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.state import Phase, State, Stowage, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules import cargo, combat, missions, money, raiders, setup, trade, travel, turn, upgrades


@rule
def list_legal(state: State, pack: Pack) -> None:
    match state.phase:
        case Phase.ACTION:
            _list_actions(state, pack)
        case Phase.STARTING_CASH:
            setup.list_starting_cash(state, pack)
        case Phase.RAIDER_ORDER:
            raiders.list_orders(state)
        case Phase.RAIDER_DIRECTION:
            raiders.list_directions(state)
        case Phase.RAIDER_TOLL | Phase.VORTEX_TOLL:
            travel.list_tolls(state)
        case Phase.DEPART:
            travel.list_departures(state, pack)
        case Phase.DRILL:
            trade.list_drilling(state)
        case Phase.SELL:
            trade.list_further_sales(state)
        case Phase.SACRIFICE:
            upgrades.list_sacrifices(state)
        case Phase.MOVE_IN:
            upgrades.list_moves_into_cabin(state)
        case Phase.ABANDON:
            missions.list_abandonments(state, pack)
        case Phase.BERTH:
            missions.list_berths(state)
        case Phase.MAKE_ROOM:
            cargo.list_hold_contents(state)
        case Phase.DISCARD:
            cargo.list_discards(state)
        case Phase.REVEAL:
            allow(state, Action.REVEAL)
            allow(state, Action.CONCEAL)
        case Phase.DEPOSIT:
            money.list_sums_to_keep(state)


@rule
def _list_actions(state: State, pack: Pack) -> None:
    if state.turn.actions_left > 0:
        _list_gains(state, pack)
        if state.turn.must_take:
            return
        if anything_allowed(state):
            cargo.offer_to_make_room(state)
        travel.list_travel(state, pack, False)
        _list_tile_actions(state, pack)
        missions.list_deliveries(state, pack)
        combat.list_attacks(state, pack)
        combat.list_thefts(state, True)
    if state.turn.just_moved and state.turn.boosts_left > 0:
        travel.list_travel(state, pack, True)
    if pack.every_choice and money.could_end(state) and anything_allowed(state):
        allow(state, Action.REVEAL)  # what is left of the turn may take the total below $40 again
    allow(state, Action.END_TURN)


@rule
def _list_gains(state: State, pack: Pack) -> None:
    """The actions that bring a tile, a Package or a Passenger on board."""
    trade.list_resource_gains(state, pack)
    missions.list_offers(state, pack, True)
    combat.list_thefts(state, False)


@rule
def _list_tile_actions(state: State, pack: Pack) -> None:
    ship, tile, site = own_ship(state), pack.tiles[tile_here(state)], site_here(state)
    if tile.kind == Kind.BANK and ship.cash > 0:
        allow(state, Action.DEPOSIT)
    elif tile.kind == Kind.STATION:
        upgrades.list_upgrades(state, pack)
    elif tile.kind == Kind.ASTEROID_BELT and cargo.resources_lying(site) == 0:
        allow(state, Action.PROSPECT)
    elif trade.buys_resources(pack, tile.kind):
        allow_each(state, Action.SELL, cargo.resources_aboard(ship))
    elif site.cash > 0:
        allow(state, Action.LOOT + CASH)
    if tile.mission_slots > 0:
        missions.list_offers(state, pack, False)
        allow(state, Action.REPLACE_OFFERS)


@rule
def apply(state: State, pack: Pack, action: int) -> None:
    family = FAMILY[action]
    if state.phase == Phase.ACTION and family != Action.REVEAL:
        _spend_action(state, family)
    _perform(state, pack, family, action - family)
    money.count_money(state)


@rule
def _spend_action(state: State, family: int) -> None:
    state.turn.just_moved = False
    if family == Action.BOOST or family == Action.BOOST_AWAY:
        state.turn.boosts_left -= 1
    elif family != Action.MAKE_ROOM and family != Action.END_TURN:
        state.turn.actions_left -= 1


@rule
def _perform(state: State, pack: Pack, family: int, choice: int) -> None:
    match family:
        case Action.KEEP_STARTING_CASH:
            setup.place_starting_cash(state, pack, own_ship(state).cash)
        case Action.BANK_STARTING_CASH | Action.KEEP if state.phase == Phase.STARTING_CASH:
            setup.place_starting_cash(state, pack, choice)
        case Action.RAIDER_FIRST:
            raiders.move_raiders(state, pack, choice)
        case Action.STEER_RAIDER:
            raiders.steer(state, pack, choice)
        case Action.MOVE | Action.BOOST:
            travel.move(state, pack, choice)
        case Action.LEAVE | Action.BOOST_AWAY:
            travel.leave(state, pack, family == Action.BOOST_AWAY)
        case Action.WARP:
            travel.warp(state, pack)
        case Action.PAY:
            travel.pay_toll(state, pack, choice)
        case Action.MINE:
            trade.mine(state, choice)
        case Action.PROSPECT:
            trade.prospect(state, pack)
        case Action.LOOT:
            trade.loot(state, choice)
        case Action.BUY:
            trade.buy(state, pack, choice)
        case Action.SELL:
            trade.sell(state, pack, choice)
        case Action.DEPOSIT:
            money.deposit(state, pack)
        case Action.KEEP:
            money.bank_all_but(state, pack, choice)
            state.phase = Phase.ACTION
        case Action.INSTALL:
            upgrades.build(state, pack, choice)
        case Action.SACRIFICE:
            upgrades.sacrifice(state, pack, choice)
        case Action.COLLECT:
            missions.collect(state, pack, choice)
        case Action.REPLACE_OFFERS:
            missions.replace_offers(state, pack)
        case Action.FULFIL:
            missions.fulfil(state, pack, choice)
        case Action.BOARD_BED | Action.BOARD_CABIN:
            missions.board(state, Stowage.BED if family == Action.BOARD_BED else Stowage.CABIN)
        case Action.REHOUSE:
            cargo.rehouse(state, choice)
        case Action.DESTROY_RAIDER:
            combat.destroy_raider(state, pack)
        case Action.DESTROY_LAIR:
            combat.attack_lair(state, pack)
        case Action.STEAL:
            combat.steal(state, choice // GOODS, choice % GOODS)
        case Action.MAKE_ROOM:
            cargo.make_room(state)
        case Action.DISCARD_RESOURCE:
            cargo.discard_resource(state, choice)
        case Action.DISCARD_JOB if state.phase == Phase.ABANDON:
            missions.abandon(state, pack, choice)
        case Action.DISCARD_JOB:
            cargo.discard_job(state, choice)
        case Action.DONE:
            state.turn.resume = Phase.ACTION
            cargo.stow(state)
        case Action.END_TURN:
            turn.end_actions(state, pack)
        case Action.REVEAL:
            turn.reveal(state, pack)
        case Action.CONCEAL:
            turn.end_turn(state, pack)
