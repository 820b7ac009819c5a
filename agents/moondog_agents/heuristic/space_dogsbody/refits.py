"""What upgrades are worth, to install and to keep."""

from moondog.engine.native import bits, lowest_bit, rule
from moondog.space_dogsbody.actions import Action
from moondog.space_dogsbody.components import RESOURCES, UPGRADES, Pack, Tourist, Track, Upgrade
from moondog.space_dogsbody.rules.cargo import HOLDS_PER_CARGO_BAY, free_beds, free_cabins, jobs_in
from moondog.space_dogsbody.rules.missions import BED_FARE, BUSINESS_CARDS_BONUS, CABIN_FARE
from moondog.space_dogsbody.rules.upgrades import (
    ADVERTISING_DEAL_CASH,
    can_build,
    free_slots,
    lasers,
    may_have_another,
    surcharge,
)
from moondog.space_dogsbody.state import MAX_MISSIONS, Ship, State, Stowage, own_ship
from moondog_agents.heuristic.ratings import Ratings
from moondog_agents.heuristic.space_dogsbody.holds import add_order, progress, without_tile, worth_of_tiles
from moondog_agents.heuristic.space_dogsbody.jobs import job_worth, missions_held, tip_for
from moondog_agents.heuristic.space_dogsbody.outlook import WIN, Outlook, finish, next_reward
from moondog_agents.heuristic.space_dogsbody.styles import Style

TURNS_TO_PAY_OFF = 1.0  # a new upgrade earns nothing for about this long
PEACETIME = 0.3  # the share of their worth that Lasers keep once the Lair has fallen


@rule
def _laser_rate(state: State, style: Style, count: int) -> float:
    if count == 0:
        return 0.0
    rate = style.laser if count == 1 else style.two_lasers
    for seat in range(state.players):
        if seat != state.player and lasers(state.ships[seat]) >= 2:
            rate *= style.crowding
    rate *= PEACETIME if state.lair_destroyed else 1.0
    return rate + (style.jolly_roger * count / 2 if own_ship(state).upgrades[Upgrade.JOLLY_ROGER] > 0 else 0.0)


@rule
def _rate(state: State, style: Style, upgrade: int, others: int) -> float:
    """What an upgrade earns in a turn beside `others` of its kind. Lasers are rated together instead."""
    ship = own_ship(state)
    share = style.second_copy if others > 0 else 1.0
    match upgrade:
        case Upgrade.CARGO_BAY:
            return share * style.cargo_bay
        case Upgrade.ENGINEERING_BAY:
            return share * style.engineering_bay / (1 + free_slots(ship))
        case Upgrade.DRILL:
            return style.drill * (others == 0)
        case Upgrade.SPARE_BED:
            return share * style.spare_bed
        case Upgrade.BOOSTER:
            return share * style.booster
        case Upgrade.ADVERTISING_SPACE:
            return style.advertising_space
        case Upgrade.BUSINESS_CARDS:
            return share * style.business_cards
        case Upgrade.LUXURY_CABIN:
            return share * style.luxury_cabin
        case Upgrade.JOLLY_ROGER:
            return style.jolly_roger * lasers(ship) / 2 * (others == 0)
    return 0.0


@rule
def _least_lodger(state: State, pack: Pack, style: Style, view: Outlook, berth: int) -> float:
    least = WIN
    for place in bits(jobs_in(own_ship(state), berth)):
        least = min(least, job_worth(state, pack, style, view, place))
    return least


@rule
def _bonuses_due(ship: Ship, style: Style) -> float:
    """What Business Cards add to the missions already held."""
    return style.bookings * BUSINESS_CARDS_BONUS * missions_held(ship)


@rule
def worth_keeping(state: State, pack: Pack, style: Style, view: Outlook, upgrade: int) -> float:
    """What sacrificing an upgrade would cost, with whatever would have to leave the ship."""
    ship = own_ship(state)
    if upgrade == Upgrade.LASER or upgrade == Upgrade.DOUBLE_LASER:
        left = lasers(ship) - (1 if upgrade == Upgrade.LASER else 2)
        return view.turns * (_laser_rate(state, style, lasers(ship)) - _laser_rate(state, style, left))
    worth = view.turns * _rate(state, style, upgrade, ship.upgrades[upgrade] - 1)
    if upgrade == Upgrade.SPARE_BED and free_beds(ship) == 0:
        worth += _least_lodger(state, pack, style, view, Stowage.BED)
    elif upgrade == Upgrade.LUXURY_CABIN and free_cabins(ship) == 0:
        worth += _least_lodger(state, pack, style, view, Stowage.CABIN)
    elif upgrade == Upgrade.BUSINESS_CARDS:
        worth += _bonuses_due(ship, style)
    elif upgrade == Upgrade.CARGO_BAY:
        worth += max(0, HOLDS_PER_CARGO_BAY - view.free_holds) * view.wage
    return worth


@rule
def _new_rate(state: State, style: Style, ship: Ship, upgrade: int) -> float:
    if upgrade == Upgrade.LASER or upgrade == Upgrade.DOUBLE_LASER:
        count = lasers(ship) + 1 if upgrade == Upgrade.LASER else 2
        return _laser_rate(state, style, count) - _laser_rate(state, style, lasers(ship))
    rate = _rate(state, style, upgrade, ship.upgrades[upgrade])
    if upgrade == Upgrade.SPARE_BED or upgrade == Upgrade.LUXURY_CABIN:
        if upgrade == Upgrade.LUXURY_CABIN and jobs_in(ship, Stowage.BED) >> MAX_MISSIONS != 0:
            return rate + CABIN_FARE - BED_FARE
        if free_beds(ship) + free_cabins(ship) > 0:
            return rate * style.second_copy
    return rate


@rule
def plan_upgrades(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    """Fills in `upgrade_gain`, and places an order for each upgrade that is worth its tiles."""
    ship = own_ship(state)
    slot_cost = laser_slot_cost = 0.0
    if free_slots(ship) == 0:
        slot_cost = laser_slot_cost = 2 * WIN
        for upgrade in range(UPGRADES):
            if ship.upgrades[upgrade] > 0 and upgrade != Upgrade.ENGINEERING_BAY:
                worth = worth_keeping(state, pack, style, view, upgrade)
                slot_cost = min(slot_cost, worth)
                if upgrade != Upgrade.LASER:
                    laser_slot_cost = min(laser_slot_cost, worth)
    bonus = view.step_worth[Track.HACKER] + tip_for(ship, Tourist.GEEK)
    for upgrade in range(UPGRADES):
        if not may_have_another(ship, upgrade):
            continue
        gain = bonus + max(0.0, view.turns - TURNS_TO_PAY_OFF) * _new_rate(state, style, ship, upgrade)
        if upgrade == Upgrade.ADVERTISING_DEAL:
            gain += style.dealing * ADVERTISING_DEAL_CASH
        elif upgrade == Upgrade.BUSINESS_CARDS:
            gain += _bonuses_due(ship, style)
        if upgrade == Upgrade.LASER or upgrade == Upgrade.JOLLY_ROGER:
            gain -= laser_slot_cost
        elif upgrade != Upgrade.ENGINEERING_BAY and not (upgrade == Upgrade.DOUBLE_LASER and lasers(ship) > 0):
            gain -= slot_cost
        view.upgrade_gain[upgrade] = gain
        stations = pack.stations_offering[upgrade] & view.known
        if stations != 0:
            station = lowest_bit(stations)
            add_order(style, view, pack.tiles[station].costs[upgrade], gain, view.space_of[station])


@rule
def undiscovered_upgrades(pack: Pack, view: Outlook) -> float:
    """The gain from the best upgrade that only a face-down Station offers."""
    best = 0.0
    for upgrade in range(UPGRADES):
        stations = pack.stations_offering[upgrade]
        if stations != 0 and stations & view.known == 0:
            best = max(best, view.upgrade_gain[upgrade])
    return best


@rule
def rate_station(state: State, pack: Pack, style: Style, view: Outlook, station: int, ratings: Ratings) -> float:
    ship, best = own_ship(state), 0.0
    for upgrade in bits(pack.tiles[station].upgrades):
        if can_build(state, pack, ship, station, upgrade):
            cost, load = pack.tiles[station].costs[upgrade], view.load
            for resource in range(RESOURCES):
                for _ in range(cost[resource]):
                    load = without_tile(load, resource)
            cash = next_reward(state, pack, Track.HACKER, 1) - surcharge(state, pack, station, upgrade)
            cash += ADVERTISING_DEAL_CASH * (upgrade == Upgrade.ADVERTISING_DEAL) + tip_for(ship, Tourist.GEEK)
            gain = view.upgrade_gain[upgrade] - surcharge(state, pack, station, upgrade) + finish(view, cash)
            gain -= worth_of_tiles(view, cost) + style.forgone * (view.load_progress - progress(style, view, load))
            ratings.of[Action.INSTALL + upgrade] = gain - view.wage
            best = max(best, gain - view.wage)
    return best
