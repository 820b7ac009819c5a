"""Mining, looting, buying and selling, at fixed prices or in the market variant."""

from moondog.kit import allow, allow_each, bits, report, rule
from moondog.space_dogsbody.model.actions import CASH, Action
from moondog.space_dogsbody.model.components import RESOURCES, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import Phase, State, is_face_up, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Kind, Track, Upgrade
from moondog.space_dogsbody.rules.cargo import gain_resource, offer_to_make_room, resources_aboard, resources_lying
from moondog.space_dogsbody.rules.money import advance_reputation, earn
from moondog.space_dogsbody.rules.supply import fill_squares


@rule
def can_be_looted(kind: int) -> bool:
    """Nothing lies on the Lair until it is destroyed."""
    return kind == Kind.SALVAGE or kind == Kind.VORTEX or kind == Kind.LAIR


@rule
def buys_resources(pack: Pack, kind: int) -> bool:
    return kind == Kind.WHOLESALE or (pack.market and kind == Kind.TRADING_POST)


@rule
def vendors(pack: Pack) -> int:
    """The tiles, as bits, that keep a stock in the market variant."""
    kinds = pack.tiles_of_kind
    return kinds[Kind.WHOLESALE] | kinds[Kind.TRADING_POST] | kinds[Kind.STATION]


@rule
def selling_price(state: State, pack: Pack, tile: int, resource: int) -> int:
    """What a vendor pays: in the market, $1 more for each tile that it is short, $1 less for each extra."""
    price = pack.wholesale_prices[resource]
    if pack.market:
        price += pack.normal_stock - state.sites[tile].resources[resource]
    return max(1, price)


@rule
def buying_price(state: State, pack: Pack, tile: int, resource: int) -> int:
    """What a Trading Post asks, or 0 if it has none."""
    if pack.yellow_bag[resource] == 0 or (pack.market and state.sites[tile].resources[resource] == 0):
        return 0
    return selling_price(state, pack, tile, resource) + pack.trading_post_markup


@rule
def add_to_stock(state: State, pack: Pack, resource: int, count: int) -> None:
    if pack.market:
        stock = site_here(state).resources
        stock[resource] = min(stock[resource] + count, pack.most_stock)


@rule
def drift_stocks(state: State, pack: Pack) -> None:
    for tile in bits(vendors(pack)):
        if is_face_up(state, tile):
            stock = state.sites[tile].resources
            for resource in range(RESOURCES):
                stock[resource] += (stock[resource] < pack.normal_stock) - (stock[resource] > pack.normal_stock)


@rule
def list_resource_gains(state: State, pack: Pack) -> None:
    tile = tile_here(state)
    kind = pack.tiles[tile].kind
    if kind == Kind.ASTEROID_BELT:
        allow_each(state, Action.MINE, resources_lying(state.sites[tile]))
    elif can_be_looted(kind):
        allow_each(state, Action.LOOT, resources_lying(state.sites[tile]))
    elif kind == Kind.TRADING_POST:
        for resource in range(RESOURCES):
            if 0 < buying_price(state, pack, tile, resource) <= own_ship(state).cash:
                allow(state, Action.BUY + resource)


@rule
def mine(state: State, resource: int) -> None:
    belt = site_here(state)
    belt.resources[resource] -= 1
    first_of_two = state.phase == Phase.ACTION and own_ship(state).upgrades[Upgrade.DRILL] > 0
    gain_resource(state, resource, Phase.DRILL if first_of_two and resources_lying(belt) != 0 else Phase.ACTION)


@rule
def prospect(state: State, pack: Pack) -> None:
    fill_squares(state, pack, tile_here(state))


@rule
def list_drilling(state: State) -> None:
    allow_each(state, Action.MINE, resources_lying(site_here(state)))
    if not state.turn.must_take:
        offer_to_make_room(state)
        allow(state, Action.DONE)


@rule
def loot(state: State, goods: int) -> None:
    site = site_here(state)
    if goods == CASH:
        report(state, Event.LOOTS_CASH, state.player, site.cash)
        earn(state, site.cash)
        site.cash = 0
    else:
        site.resources[goods] -= 1
        gain_resource(state, goods, Phase.ACTION)


@rule
def buy(state: State, pack: Pack, resource: int) -> None:
    price = buying_price(state, pack, tile_here(state), resource)
    report(state, Event.BUYS, state.player, resource, price)
    own_ship(state).cash -= price
    add_to_stock(state, pack, resource, -1)
    state.turn.traded = True
    gain_resource(state, resource, Phase.ACTION)


@rule
def sell(state: State, pack: Pack, resource: int) -> None:
    """One tile. The same action goes on for as long as the player likes."""
    ship, tile = own_ship(state), tile_here(state)
    price = selling_price(state, pack, tile, resource)
    report(state, Event.SELLS, state.player, resource, price)
    ship.resources[resource] -= 1
    earn(state, price)
    add_to_stock(state, pack, resource, 1)
    if pack.tiles[tile].kind == Kind.WHOLESALE:
        advance_reputation(state, pack, Track.MERCHANT)
    state.turn.traded = True
    state.phase = Phase.SELL if resources_aboard(ship) != 0 else Phase.ACTION


@rule
def list_further_sales(state: State) -> None:
    allow_each(state, Action.SELL, resources_aboard(own_ship(state)))
    allow(state, Action.DONE)
