"""What a seat observes of the map. It is shuffled, so places are given as seen from the viewer's ship."""

from moondog.kit import Array, UInt8, UInt32, bits, copy_capped, count_bits, has, lowest_bit, rule, table
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.components import MAX_MISSIONS, MAX_PRICE, NONE, RESOURCES, Pack
from moondog.space_dogsbody.model.sector import ALL_SPACES, DIRECTIONS, NEIGHBOUR, SIDE
from moondog.space_dogsbody.model.state import Ship, Site, State
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules import trade, upgrades
from moondog.space_dogsbody.rules.raiders import raider_may_arrive
from moondog.space_dogsbody.views import layout
from moondog.space_dogsbody.views.bearings import NOWHERE, nearest, spaces_of
from moondog.space_dogsbody.views.faces import NO_TILE, ShownPack
from moondog.space_dogsbody.views.layout import FEW, Observation
from moondog.space_dogsbody.views.outlook import Outlook, bearing_to, bearing_to_tile, complete_card

# The space next door as a set, which is empty at the edge.
_BEYOND: Array[Array[int]] = table([[0 if to == NONE else 1 << to for to in ways] for ways in NEIGHBOUR], UInt32)


@rule
def observe_sector(state: State, pack: ShownPack, ship: Ship, outlook: Outlook, view: Observation) -> None:
    raided = _observe_pirates(state, pack, outlook, view.pirates)
    stocked = _observe_belts(state, pack, outlook, view) | _observe_loot(state, pack, outlook, view)
    _observe_here(state, pack, ship, outlook, view.here)
    view.here.raider = has(raided, ship.space)
    vortexes = spaces_of(state, pack.tiles_of_kind[Kind.VORTEX])
    for direction in range(DIRECTIONS):
        way, beyond = view.exits[direction], _BEYOND[ship.space][direction]
        way.open, way.face_down, way.raider = beyond != 0, beyond & ~state.face_up != 0, beyond & raided != 0
        way.vortex, way.resources = beyond & vortexes != 0, beyond & stocked != 0
    _observe_places(state, pack, outlook, view.places)
    _observe_offers(state, pack, outlook, view)
    _observe_upgrades(state, pack, outlook, view)
    deliveries = 0
    for place in range(MAX_MISSIONS):
        destination = pack.card_faces[1 + ship.jobs[place].card].destination
        deliveries |= view.ship.missions[place].card.ready << outlook.places[destination]
    view.nearest.delivery = _bearing_to_nearest(outlook, deliveries)
    view.nearest.missions = _bearing_to_nearest(outlook, spaces_of(state, pack.tiles_with_missions))
    view.nearest.face_down = _bearing_to_nearest(outlook, ALL_SPACES & ~state.face_up)


@rule
def _bearing_to_nearest(outlook: Outlook, spaces: int) -> layout.Bearing:
    return bearing_to(outlook, nearest(outlook.space, spaces))


@rule
def _observe_offers(state: State, pack: ShownPack, outlook: Outlook, view: Observation) -> None:
    for index in range(pack.slot_count):
        slot = pack.slots[index]
        face = pack.card_faces[1 + state.sites[slot.tile].offers[slot.index]]
        seen = view.offers[index]
        seen.place = bearing_to_tile(outlook, slot.tile)
        seen.offer = face.shown
        complete_card(face, outlook, seen.offer.card)


@rule
def _observe_resources(site: Site, view: Array[UInt8]) -> bool:
    """Whether there are any."""
    copy_capped(view, site.resources, FEW)
    lying = 0
    for count in site.resources:
        lying |= count
    return lying != 0


@rule
def _observe_here(state: State, pack: ShownPack, ship: Ship, outlook: Outlook, view: layout.HereView) -> None:
    tile, wholesale = state.tile_at[ship.space], lowest_bit(pack.tiles_of_kind[Kind.WHOLESALE])
    site = state.sites[tile]
    view.column, view.row = ship.space % SIDE, ship.space // SIDE
    view.kind[pack.tiles[tile].kind] = True
    view.cash = min(site.cash, MAX_PRICE)
    _observe_resources(site, view.resources)
    value = 0
    for resource in range(RESOURCES):
        price, count = trade.selling_price(state, pack, wholesale, resource), ship.resources[resource]
        value += count * price
        for sold in range(count * pack.market):  # each sale takes $1 off, down to $1
            value -= min(sold, price - 1)
    view.cargo_value = min(value, MAX_PRICE)
    for slot in range(components.MAX_OFFERS):
        face = pack.card_faces[1 + site.offers[slot]]
        view.offers[slot] = face.shown
        complete_card(face, outlook, view.offers[slot].card)


@rule
def _observe_pirates(state: State, pack: Pack, outlook: Outlook, view: layout.PiratesView) -> int:
    """Gives the Raiders' spaces, as bits."""
    raided = 0
    for raider in range(components.MAX_RAIDERS):
        space = state.raiders[raider] if raider < state.raider_count else NOWHERE
        view.raiders[raider] = bearing_to(outlook, space)
        raided |= 1 << space
    view.raider_bounty = pack.raider_bounty * (state.raider_count > 0)
    if not state.lair_destroyed:
        view.lair_bounty, view.lair_falls_on = pack.lair_bounty, pack.lair_falls_on
        view.raider_arrives_on = pack.raider_arrives_on * raider_may_arrive(state, pack)
    return raided


@rule
def _observe_belts(state: State, pack: Pack, outlook: Outlook, view: Observation) -> int:
    """Gives the spaces of those that are stocked, as bits."""
    index = stocked = rich = 0
    for tile in bits(pack.tiles_of_kind[Kind.ASTEROID_BELT]):
        if outlook.places[tile] != NOWHERE:
            belt, printed = view.belts[index], pack.tiles[tile]
            belt.place = bearing_to_tile(outlook, tile)
            belt.yellow_squares, belt.red_squares = printed.yellow_squares, printed.red_squares
            space = _observe_resources(state.sites[tile], belt.resources) << state.space_of[tile]
            stocked |= space
            rich |= space * (printed.red_squares > 0)
        index += 1
    view.nearest.stocked_belt = _bearing_to_nearest(outlook, stocked)
    view.nearest.rich_belt = _bearing_to_nearest(outlook, rich)
    return stocked


@rule
def _observe_loot(state: State, pack: Pack, outlook: Outlook, view: Observation) -> int:
    """Gives the spaces where tiles lie, as bits."""
    kinds, index, stocked, cash = pack.tiles_of_kind, 0, 0, 0
    for tile in bits(kinds[Kind.SALVAGE] | kinds[Kind.VORTEX] | kinds[Kind.LAIR]):
        if outlook.places[tile] != NOWHERE:
            loot, site = view.loot[index], state.sites[tile]
            loot.place = bearing_to_tile(outlook, tile)
            loot.cash = min(site.cash, MAX_PRICE)
            loot.vortex, loot.lair = has(kinds[Kind.VORTEX], tile), has(kinds[Kind.LAIR], tile)
            stocked |= _observe_resources(site, loot.resources) << state.space_of[tile]
            cash |= (site.cash > 0) << state.space_of[tile]
        index += 1
    view.nearest.loot = _bearing_to_nearest(outlook, stocked | cash)
    return stocked


@rule
def _observe_places(state: State, pack: Pack, outlook: Outlook, view: layout.PlacesView) -> None:
    kinds, gates = pack.tiles_of_kind, pack.tiles_of_kind[Kind.WARPGATE]
    view.bank = bearing_to_tile(outlook, lowest_bit(kinds[Kind.BANK]))
    view.warpgates[0] = bearing_to_tile(outlook, lowest_bit(gates))
    view.warpgates[1] = bearing_to_tile(outlook, lowest_bit(gates & (gates - 1)))
    wholesale, post = lowest_bit(kinds[Kind.WHOLESALE]), lowest_bit(kinds[Kind.TRADING_POST] | 1 << NO_TILE)
    _observe_vendor(state, outlook, wholesale, view.wholesale)
    for resource in range(RESOURCES):
        view.wholesale.prices[resource] = min(trade.selling_price(state, pack, wholesale, resource), MAX_PRICE)
    if outlook.places[post] != NOWHERE:
        _observe_vendor(state, outlook, post, view.trading_post)
        for resource in range(RESOURCES):
            view.trading_post.prices[resource] = min(trade.buying_price(state, pack, post, resource), MAX_PRICE)
    index = 0
    for tile in bits(kinds[Kind.STATION] * pack.market):
        _observe_resources(state.sites[tile], view.station_stocks[index])
        index += 1


@rule
def _observe_vendor(state: State, outlook: Outlook, tile: int, view: layout.VendorView) -> None:
    view.place = bearing_to_tile(outlook, tile)
    _observe_resources(state.sites[tile], view.stock)


@rule
def _observe_upgrades(state: State, pack: ShownPack, outlook: Outlook, view: Observation) -> None:
    view.upgrades = pack.shown_upgrades
    for upgrade in range(components.UPGRADES):
        face = pack.upgrade_faces[upgrade]
        view.upgrades[upgrade].station = bearing_to_tile(outlook, face.station)
        view.upgrades[upgrade].lacking = count_bits(face.cost & ~outlook.tiles)
    if pack.market:
        for upgrade in range(components.UPGRADES):
            station = pack.upgrade_faces[upgrade].station
            if station != NO_TILE:
                view.upgrades[upgrade].surcharge = min(upgrades.surcharge(state, pack, station, upgrade), FEW)
