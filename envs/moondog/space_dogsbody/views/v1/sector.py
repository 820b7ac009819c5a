"""What a seat observes of the map. It is shuffled, so places are given as seen from the viewer's ship."""

from moondog.kit import Array, UInt8, bits, has, lowest_bit, rule, table
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.components import MAX_MISSIONS, MAX_PRICE, NONE, RESOURCES, Card, Pack
from moondog.space_dogsbody.model.sector import ALL_SPACES, DIRECTIONS, NEIGHBOUR, SIDE, SPACES, offset
from moondog.space_dogsbody.model.state import Ship, Site, State, is_face_up
from moondog.space_dogsbody.model.terms import Kind, Mission
from moondog.space_dogsbody.rules import cargo, trade, upgrades
from moondog.space_dogsbody.rules.raiders import raider_at, raider_may_arrive
from moondog.space_dogsbody.views.bearings import NOWHERE, nearest, place_of, spaces_of
from moondog.space_dogsbody.views.v1 import layout
from moondog.space_dogsbody.views.v1.layout import FEW, Observation


def _bearing(start: int, end: int) -> list[int]:
    # The jump makes the way to go stand out, even for a place next door.
    east, north = offset(start, end)
    return [4 + steps if steps > 0 else 1 for steps in (north, east, -north, -east)] if end < SPACES else [0] * 4


_BEARINGS: Array[Array[Array[int]]] = table(
    [[_bearing(start, end) for end in range(NOWHERE + 1)] for start in range(SPACES)], UInt8
)


@rule
def point(bearing: layout.Bearing, start: int, end: int) -> None:
    values = _BEARINGS[start][end]
    bearing.north, bearing.east, bearing.south, bearing.west = values[0], values[1], values[2], values[3]


@rule
def observe_sector(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    _observe_here(state, pack, ship, view.here)
    _observe_pirates(state, pack, ship, view.pirates)
    _observe_exits(
        state, pack, ship, _observe_belts(state, pack, ship, view) | _observe_loot(state, pack, ship, view), view
    )
    _observe_places(state, pack, ship, view.places)
    _observe_offers(state, pack, ship, view)
    for upgrade in range(components.UPGRADES):
        if pack.stations_offering[upgrade] != 0:
            _observe_upgrade(state, pack, ship, upgrade, view.upgrades[upgrade])
    deliveries = 0
    for place in range(MAX_MISSIONS):
        if view.ship.missions[place].card.ready:
            deliveries |= 1 << pack.cards[ship.jobs[place].card].destination
    point(view.nearest.delivery, ship.space, nearest(ship.space, spaces_of(state, deliveries)))
    point(view.nearest.missions, ship.space, nearest(ship.space, spaces_of(state, pack.tiles_with_missions)))
    point(view.nearest.face_down, ship.space, nearest(ship.space, ALL_SPACES & ~state.face_up))


@rule
def observe_card(state: State, pack: Pack, ship: Ship, card: Card, view: layout.CardView) -> None:
    view.supply, view.passenger = card.kind == Mission.SUPPLY, card.kind == Mission.PASSENGER
    view.package = card.kind == Mission.PACKAGE or card.kind == Mission.URGENT
    view.fee, view.falls_by = card.fee, min(card.falls_by, 5)
    for resource in range(RESOURCES):
        view.needs[resource] = card.needs[resource]
    view.ready = card.kind != Mission.SUPPLY or cargo.carries(ship, card.needs)
    point(view.destination, ship.space, place_of(state, card.destination))
    view.to_station = has(pack.tiles_of_kind[Kind.STATION], card.destination)


@rule
def _observe_offer(state: State, pack: Pack, ship: Ship, card: Card, view: layout.OfferView) -> None:
    if card.kind == Mission.TOURIST:
        view.tourist[card.tourist] = True
    else:
        observe_card(state, pack, ship, card, view.card)


@rule
def _observe_offers(state: State, pack: Pack, ship: Ship, view: Observation) -> None:
    index = 0
    for tile in bits(pack.tiles_with_missions):
        for slot in range(pack.tiles[tile].mission_slots):
            point(view.offers[index].place, ship.space, place_of(state, tile))
            if state.sites[tile].offers[slot] != NONE:
                _observe_offer(state, pack, ship, pack.cards[state.sites[tile].offers[slot]], view.offers[index].offer)
            index += 1


@rule
def _observe_resources(site: Site, view: Array[UInt8]) -> bool:
    """Whether there are any."""
    lying = 0
    for resource in range(RESOURCES):
        lying |= site.resources[resource]
        view[resource] = min(site.resources[resource], FEW)
    return lying != 0


@rule
def _observe_here(state: State, pack: Pack, ship: Ship, view: layout.HereView) -> None:
    tile, wholesale = state.tile_at[ship.space], lowest_bit(pack.tiles_of_kind[Kind.WHOLESALE])
    site = state.sites[tile]
    view.column, view.row = ship.space % SIDE, ship.space // SIDE
    view.kind[pack.tiles[tile].kind] = True
    view.raider, view.cash = raider_at(state, ship.space), min(site.cash, MAX_PRICE)
    _observe_resources(site, view.resources)
    value = 0
    for resource in range(RESOURCES):
        price = trade.selling_price(state, pack, wholesale, resource)
        for sold in range(ship.resources[resource]):
            value += max(1, price - sold * pack.market)
    view.cargo_value = min(value, MAX_PRICE)
    for slot in range(components.MAX_OFFERS):
        if site.offers[slot] != NONE:
            _observe_offer(state, pack, ship, pack.cards[site.offers[slot]], view.offers[slot])


@rule
def _observe_pirates(state: State, pack: Pack, ship: Ship, view: layout.PiratesView) -> None:
    for raider in range(state.raider_count):
        point(view.raiders[raider], ship.space, state.raiders[raider])
        view.raider_bounty = pack.raider_bounty
    if not state.lair_destroyed:
        view.lair_bounty, view.lair_falls_on = pack.lair_bounty, pack.lair_falls_on
        view.raider_arrives_on = pack.raider_arrives_on * raider_may_arrive(state, pack)


@rule
def _observe_belts(state: State, pack: Pack, ship: Ship, view: Observation) -> int:
    """Gives the spaces of those that are stocked, as bits."""
    index = stocked = rich = 0
    for tile in bits(pack.tiles_of_kind[Kind.ASTEROID_BELT]):
        if is_face_up(state, tile):
            belt, printed = view.belts[index], pack.tiles[tile]
            point(belt.place, ship.space, state.space_of[tile])
            belt.yellow_squares, belt.red_squares = printed.yellow_squares, printed.red_squares
            space = _observe_resources(state.sites[tile], belt.resources) << state.space_of[tile]
            stocked |= space
            rich |= space * (printed.red_squares > 0)
        index += 1
    point(view.nearest.stocked_belt, ship.space, nearest(ship.space, stocked))
    point(view.nearest.rich_belt, ship.space, nearest(ship.space, rich))
    return stocked


@rule
def _observe_loot(state: State, pack: Pack, ship: Ship, view: Observation) -> int:
    """Gives the spaces where tiles lie, as bits."""
    kinds, index, stocked, cash = pack.tiles_of_kind, 0, 0, 0
    for tile in bits(kinds[Kind.SALVAGE] | kinds[Kind.VORTEX] | kinds[Kind.LAIR]):
        if is_face_up(state, tile):
            loot, site = view.loot[index], state.sites[tile]
            point(loot.place, ship.space, state.space_of[tile])
            loot.cash = min(site.cash, MAX_PRICE)
            loot.vortex, loot.lair = has(kinds[Kind.VORTEX], tile), has(kinds[Kind.LAIR], tile)
            stocked |= _observe_resources(site, loot.resources) << state.space_of[tile]
            cash |= (site.cash > 0) << state.space_of[tile]
        index += 1
    point(view.nearest.loot, ship.space, nearest(ship.space, stocked | cash))
    return stocked


@rule
def _observe_exits(state: State, pack: Pack, ship: Ship, stocked: int, view: Observation) -> None:
    vortexes = spaces_of(state, pack.tiles_of_kind[Kind.VORTEX])
    for direction in range(DIRECTIONS):
        way, space = view.exits[direction], NEIGHBOUR[ship.space][direction]
        if space != NONE:
            way.open, way.face_down, way.raider = True, not has(state.face_up, space), raider_at(state, space)
            way.vortex, way.resources = has(vortexes, space), has(stocked, space)


@rule
def _observe_vendor(state: State, pack: Pack, ship: Ship, tile: int, view: layout.VendorView) -> None:
    if is_face_up(state, tile):
        point(view.place, ship.space, state.space_of[tile])
        _observe_resources(state.sites[tile], view.stock)
        for resource in range(RESOURCES):
            if pack.tiles[tile].kind == Kind.WHOLESALE:
                view.prices[resource] = min(trade.selling_price(state, pack, tile, resource), MAX_PRICE)
            else:
                view.prices[resource] = min(trade.buying_price(state, pack, tile, resource), MAX_PRICE)


@rule
def _observe_places(state: State, pack: Pack, ship: Ship, view: layout.PlacesView) -> None:
    kinds, gates = pack.tiles_of_kind, pack.tiles_of_kind[Kind.WARPGATE]
    point(view.bank, ship.space, place_of(state, lowest_bit(kinds[Kind.BANK])))
    point(view.warpgates[0], ship.space, place_of(state, lowest_bit(gates)))
    point(view.warpgates[1], ship.space, place_of(state, lowest_bit(gates & (gates - 1))))
    _observe_vendor(state, pack, ship, lowest_bit(kinds[Kind.WHOLESALE]), view.wholesale)
    for tile in bits(kinds[Kind.TRADING_POST]):
        _observe_vendor(state, pack, ship, tile, view.trading_post)
    index = 0
    for tile in bits(kinds[Kind.STATION] * pack.market):
        _observe_resources(state.sites[tile], view.station_stocks[index])
        index += 1


@rule
def _observe_upgrade(state: State, pack: Pack, ship: Ship, upgrade: int, view: layout.UpgradeView) -> None:
    station = lowest_bit(pack.stations_offering[upgrade])
    point(view.station, ship.space, place_of(state, station))
    cost, lacking = pack.tiles[station].costs[upgrade], 0
    for resource in range(RESOURCES):
        view.cost[resource] = cost[resource]
        lacking += max(0, cost[resource] - ship.resources[resource])
    view.lacking, view.surcharge = lacking, min(upgrades.surcharge(state, pack, station, upgrade), FEW)
