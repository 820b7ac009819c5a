"""The options that a player may look for on their space and not find, each with the reason."""

from collections.abc import Iterator

from moondog.kit import Content, amounts, bits, counted, is_legal
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import MAX_MISSIONS, NONE, Pack
from moondog.space_dogsbody.model.state import Phase, State, own_ship, site_here, tile_here
from moondog.space_dogsbody.model.terms import Kind
from moondog.space_dogsbody.rules import cargo, missions, raiders, trade, upgrades


def refusals(state: State, content: Content[Pack]) -> list[str]:
    if state.phase != Phase.ACTION or state.turn.must_take:
        return []
    if state.turn.actions_left == 0:
        return ["Any other action: you have used all three of this turn"]
    return [
        *_upgrades(state, content),
        *_purchases(state, content),
        *_missions(state, content),
        *_attacks(state, content),
    ]


def _upgrades(state: State, content: Content[Pack]) -> Iterator[str]:
    ship = own_ship(state)
    station = tile_here(state)
    printed = content.pack.tiles[station]
    for upgrade in bits(printed.upgrades):
        if is_legal(state, Action.INSTALL + upgrade):
            continue
        surcharge = upgrades.surcharge(state, content.pack, station, upgrade)
        cost = amounts(counted(content.names["resource"], printed.costs[upgrade])) + f" and ${surcharge}" * (
            surcharge > 0
        )
        can_pay = cargo.carries(ship, printed.costs[upgrade]) and ship.cash >= surcharge
        reason = "a ship may have only two" if can_pay else f"it costs {cost}"
        yield f"Install {content.names['upgrade'][upgrade]}: {reason}"


def _purchases(state: State, content: Content[Pack]) -> Iterator[str]:
    tile = tile_here(state)
    cash = own_ship(state).cash
    if content.pack.tiles[tile].kind == Kind.TRADING_POST:
        for resource, name in enumerate(content.names["resource"]):
            price = trade.buying_price(state, content.pack, tile, resource)
            if price > cash:
                yield f"Buy {name}: it costs ${price}, and you have ${cash} on board"


def _missions(state: State, content: Content[Pack]) -> Iterator[str]:
    ship = own_ship(state)
    cards = content.pack.cards
    has_offers = content.pack.tiles[tile_here(state)].mission_slots > 0
    for offer in site_here(state).offers if has_offers else ():
        if offer != NONE and not missions.can_collect(ship, cards[offer]):
            yield f"Collect {content.names['card'][offer]}: a Passenger needs a Spare Bed or a Luxury Cabin"
    for job in list(ship.jobs)[:MAX_MISSIONS]:
        is_due_here = job.card != NONE and cards[job.card].destination == tile_here(state)
        if is_due_here and not cargo.carries(ship, cards[job.card].needs):
            needs = amounts(counted(content.names["resource"], cards[job.card].needs))
            yield f"Fulfil {content.names['card'][job.card]}: it needs {needs} on board"


def _attacks(state: State, content: Content[Pack]) -> Iterator[str]:
    ship = own_ship(state)
    if upgrades.lasers(ship) >= 2:
        return
    if raiders.raider_at(state, ship.space):
        yield "Destroy the Raider: that takes two Lasers"
    elif content.pack.tiles[tile_here(state)].kind == Kind.LAIR and not state.lair_destroyed:
        yield "Attack the Lair: that takes two Lasers"
