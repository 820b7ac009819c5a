"""Moving, boosting and warping, the tolls for leaving, and turning tiles face up."""

from moondog.kit import allow, allow_each, bits, has, report, rule
from moondog.space_dogsbody.model.actions import CASH, Action
from moondog.space_dogsbody.model.components import NONE, RESOURCES, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.sector import EXITS, NEIGHBOUR
from moondog.space_dogsbody.model.state import Phase, Ship, State, is_face_up, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules.cargo import resources_aboard
from moondog.space_dogsbody.rules.money import pay_cash
from moondog.space_dogsbody.rules.raiders import add_raider, raider_at
from moondog.space_dogsbody.rules.supply import fill_offers, fill_squares, roll
from moondog.space_dogsbody.rules.trade import vendors
from moondog.space_dogsbody.rules.upgrades import lasers

VORTEX_TOLL = 4


@rule
def pirate_demand(ship: Ship) -> int:
    """A tenth of the cash on board, rounded up."""
    return (ship.cash + 9) // 10


@rule
def highest_roll_that_pays(ship: Ship) -> int:
    return 1 if lasers(ship) == 1 else 5


@rule
def held_up(state: State) -> bool:
    ship = own_ship(state)
    return raider_at(state, ship.space) and lasers(ship) < 2


@rule
def in_vortex(state: State, pack: Pack) -> bool:
    return pack.tiles[tile_here(state)].kind == Kind.VORTEX


@rule
def warp_exit(state: State, pack: Pack, tile: int) -> int:
    """The space of the other Warpgate if this tile is one and both are face up, or else NONE."""
    gates = pack.tiles_of_kind[Kind.WARPGATE]
    if has(gates, tile):
        for other in bits(gates):
            if other != tile and is_face_up(state, other):
                return state.space_of[other]
    return NONE


@rule
def _list_destinations(state: State, pack: Pack, boosting: bool) -> None:
    allow_each(state, Action.BOOST if boosting else Action.MOVE, EXITS[own_ship(state).space])
    if not boosting and warp_exit(state, pack, tile_here(state)) != NONE:
        allow(state, Action.WARP)


@rule
def list_travel(state: State, pack: Pack, boosting: bool) -> None:
    """Where there is a toll, the player commits to leaving and chooses where to only afterwards."""
    if held_up(state) or in_vortex(state, pack):
        allow(state, Action.BOOST_AWAY if boosting else Action.LEAVE)
    else:
        _list_destinations(state, pack, boosting)


@rule
def list_departures(state: State, pack: Pack) -> None:
    _list_destinations(state, pack, state.turn.boosting)


@rule
def leave(state: State, pack: Pack, boosting: bool) -> None:
    ship = own_ship(state)
    state.turn.boosting = boosting
    if held_up(state):
        if roll(state) > highest_roll_that_pays(ship):
            report(state, Event.RAIDER_ESCAPED, state.player)
        elif ship.cash == 0 and resources_aboard(ship) == 0:
            report(state, Event.RAIDER_SCOWLS, state.player)
        else:
            state.phase = Phase.RAIDER_TOLL
            return
    _pass_raiders(state, pack)


@rule
def _pass_raiders(state: State, pack: Pack) -> None:
    ship = own_ship(state)
    owes = in_vortex(state, pack) and (ship.cash > 0 or resources_aboard(ship) != 0)
    state.phase = Phase.VORTEX_TOLL if owes else Phase.DEPART


@rule
def cash_toll(state: State) -> int:
    """The cash that would settle the pending toll, or 0 if it must be paid with a tile."""
    ship = own_ship(state)
    if state.phase == Phase.RAIDER_TOLL:
        return pirate_demand(ship)
    if ship.cash >= VORTEX_TOLL:
        return VORTEX_TOLL
    return ship.cash if resources_aboard(ship) == 0 else 0


@rule
def list_tolls(state: State) -> None:
    allow_each(state, Action.PAY, resources_aboard(own_ship(state)))
    if cash_toll(state) > 0:
        allow(state, Action.PAY + CASH)


@rule
def pay_toll(state: State, pack: Pack, goods: int) -> None:
    """What a Vortex takes stays on it."""
    to_vortex = state.phase == Phase.VORTEX_TOLL
    if goods == CASH:
        toll = cash_toll(state)
        pay_cash(state, toll)
        if to_vortex:
            site_here(state).cash += toll
    else:
        own_ship(state).resources[goods] -= 1
        report(state, Event.PAYS_RESOURCE, state.player, goods)
        if to_vortex:
            site_here(state).resources[goods] += 1
    if to_vortex:
        state.phase = Phase.DEPART
    else:
        _pass_raiders(state, pack)


@rule
def turn_face_up(state: State, pack: Pack, space: int) -> None:
    tile = state.tile_at[space]
    state.face_up |= 1 << space
    if pack.tiles[tile].kind != Kind.LAIR:
        fill_squares(state, pack, tile)
    elif state.raider_count < pack.most_raiders:
        add_raider(state, space)
    fill_offers(state, pack, tile)
    if pack.market and has(vendors(pack), tile):
        for resource in range(RESOURCES):
            state.sites[tile].resources[resource] = pack.normal_stock


@rule
def _arrive(state: State, pack: Pack, space: int) -> None:
    own_ship(state).space = space
    state.phase = Phase.ACTION
    state.turn.boosting = False
    if has(state.face_up, space):
        report(state, Event.ARRIVES, state.player, space, state.tile_at[space])
    else:
        report(state, Event.EXPLORES, state.player, space, state.tile_at[space])
        state.turn.explored = True
        turn_face_up(state, pack, space)


@rule
def move(state: State, pack: Pack, direction: int) -> None:
    state.turn.just_moved = True
    _arrive(state, pack, NEIGHBOUR[own_ship(state).space][direction])


@rule
def warp(state: State, pack: Pack) -> None:
    state.turn.warped = True
    _arrive(state, pack, warp_exit(state, pack, tile_here(state)))
