"""Building and sacrificing upgrades."""

from moondog.kit import allow, allow_each, bits, report, rule
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import RESOURCES, UPGRADES, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import Phase, Ship, State, Stowage, own_ship, tile_here
from moondog.space_dogsbody.model.terms import Track, Upgrade
from moondog.space_dogsbody.rules.cargo import carries, free_cabins, jobs_in, stow
from moondog.space_dogsbody.rules.money import advance_reputation, earn, pay_cash
from moondog.space_dogsbody.rules.trade import add_to_stock

BUILT_IN_SLOTS = 2
SLOTS_PER_ENGINEERING_BAY = 2
MAX_COPIES = 2
ADVERTISING_DEAL_CASH = 4


@rule
def lasers(ship: Ship) -> int:
    return ship.upgrades[Upgrade.LASER] + 2 * ship.upgrades[Upgrade.DOUBLE_LASER]


@rule
def free_slots(ship: Ship) -> int:
    free = BUILT_IN_SLOTS + SLOTS_PER_ENGINEERING_BAY * ship.upgrades[Upgrade.ENGINEERING_BAY]
    for copies in ship.upgrades:
        free -= copies
    return free


@rule
def may_have_another(ship: Ship, upgrade: int) -> bool:
    return (lasers(ship) if upgrade == Upgrade.LASER else ship.upgrades[upgrade]) < MAX_COPIES


@rule
def _may_replace(pack: Pack, ship: Ship, upgrade: int) -> bool:
    """Sacrificing one of two copies for a new one keeps within the limit, and is a Hacker step."""
    return pack.every_choice and free_slots(ship) == 0 and upgrade != Upgrade.ENGINEERING_BAY


@rule
def surcharge(state: State, pack: Pack, station: int, upgrade: int) -> int:
    """In the market, $1 for each extra tile that the Station has of the kinds that the upgrade costs."""
    total = 0
    if pack.market:
        for resource in range(RESOURCES):
            if pack.tiles[station].costs[upgrade][resource] > 0:
                total += max(0, state.sites[station].resources[resource] - pack.normal_stock)
    return total


@rule
def can_build(state: State, pack: Pack, ship: Ship, station: int, upgrade: int) -> bool:
    return (
        carries(ship, pack.tiles[station].costs[upgrade])
        and (may_have_another(ship, upgrade) or _may_replace(pack, ship, upgrade))
        and ship.cash >= surcharge(state, pack, station, upgrade)
    )


@rule
def list_upgrades(state: State, pack: Pack) -> None:
    station = tile_here(state)
    for upgrade in bits(pack.tiles[station].upgrades):
        if can_build(state, pack, own_ship(state), station, upgrade):
            allow(state, Action.INSTALL + upgrade)


@rule
def _remove(state: State, upgrade: int) -> None:
    own_ship(state).upgrades[upgrade] -= 1
    report(state, Event.SACRIFICES, state.player, upgrade)


@rule
def build(state: State, pack: Pack, upgrade: int) -> None:
    ship, station = own_ship(state), tile_here(state)
    pay_cash(state, surcharge(state, pack, station, upgrade))
    for resource in range(RESOURCES):
        for _ in range(pack.tiles[station].costs[upgrade][resource]):
            ship.resources[resource] -= 1
            add_to_stock(state, pack, resource, 1)
            report(state, Event.PAYS_RESOURCE, state.player, resource)
    if upgrade == Upgrade.DOUBLE_LASER:
        while lasers(ship) > 0:
            _remove(state, Upgrade.LASER if ship.upgrades[Upgrade.LASER] > 0 else Upgrade.DOUBLE_LASER)
    state.turn.pending = upgrade
    if free_slots(ship) == 0 and upgrade != Upgrade.ENGINEERING_BAY:
        state.phase = Phase.SACRIFICE
    else:
        _install(state, pack, False)


@rule
def list_sacrifices(state: State) -> None:
    ship, new = own_ship(state), state.turn.pending
    for upgrade in range(UPGRADES):
        alike = upgrade == new or (new == Upgrade.LASER and upgrade == Upgrade.DOUBLE_LASER)
        if ship.upgrades[upgrade] > 0 and upgrade != Upgrade.ENGINEERING_BAY and (alike or may_have_another(ship, new)):
            allow(state, Action.SACRIFICE + upgrade)


@rule
def sacrifice(state: State, pack: Pack, upgrade: int) -> None:
    _remove(state, upgrade)
    turn = state.turn
    # Of two Boosters, the one that goes is one that has been used.
    turn.boosts_left = min(turn.boosts_left, own_ship(state).upgrades[Upgrade.BOOSTER])
    turn.refitting = True
    _install(state, pack, pack.every_choice and upgrade == turn.pending)


@rule
def _install(state: State, pack: Pack, renewed: bool) -> None:
    ship, turn, upgrade = own_ship(state), state.turn, state.turn.pending
    ship.upgrades[upgrade] += 1
    report(state, Event.INSTALLS, state.player, upgrade)
    turn.installed = True
    turn.resume = Phase.ACTION
    if upgrade == Upgrade.BOOSTER:
        turn.boosts_left += 1
    elif upgrade == Upgrade.ADVERTISING_DEAL:
        report(state, Event.ADVERTISING_DEAL, state.player, ADVERTISING_DEAL_CASH)
        earn(state, ADVERTISING_DEAL_CASH)
    advance_reputation(state, pack, Track.HACKER)
    if upgrade == Upgrade.LUXURY_CABIN and (renewed or free_cabins(ship) > 0) and jobs_in(ship, Stowage.BED) != 0:
        state.phase = Phase.MOVE_IN
    else:
        stow(state)


@rule
def list_moves_into_cabin(state: State) -> None:
    allow_each(state, Action.REHOUSE, jobs_in(own_ship(state), Stowage.BED))
    allow(state, Action.DONE)
