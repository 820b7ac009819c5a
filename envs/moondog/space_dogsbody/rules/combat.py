"""Destroying pirates and stealing from rivals."""

from moondog.kit import allow, allow_each, report, rule, seat_after
from moondog.space_dogsbody.model.actions import CASH, GOODS, Action
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import Phase, State, own_ship, tile_here
from moondog.space_dogsbody.model.terms import Kind, Track, Upgrade
from moondog.space_dogsbody.rules.cargo import gain_resource, resources_aboard
from moondog.space_dogsbody.rules.money import advance_reputation, earn
from moondog.space_dogsbody.rules.raiders import raider_at, remove_raider
from moondog.space_dogsbody.rules.supply import fill_squares, roll
from moondog.space_dogsbody.rules.upgrades import lasers

STOLEN_CASH = 3


@rule
def list_attacks(state: State, pack: Pack) -> None:
    ship = own_ship(state)
    if lasers(ship) < 2:
        return
    if raider_at(state, ship.space):
        allow(state, Action.DESTROY_RAIDER)
    elif pack.tiles[tile_here(state)].kind == Kind.LAIR and not state.lair_destroyed:
        allow(state, Action.DESTROY_LAIR)


@rule
def _claim_bounty(state: State, pack: Pack, event: int, bounty: int) -> None:
    report(state, event, state.player, bounty)
    earn(state, bounty)
    state.turn.destroyed = True
    advance_reputation(state, pack, Track.SHERIFF)


@rule
def destroy_raider(state: State, pack: Pack) -> None:
    remove_raider(state, own_ship(state).space)
    _claim_bounty(state, pack, Event.RAIDER_DESTROYED, pack.raider_bounty)


@rule
def attack_lair(state: State, pack: Pack) -> None:
    if roll(state) < pack.lair_falls_on:
        report(state, Event.LAIR_HOLDS, state.player)
        return
    state.lair_destroyed = True
    _claim_bounty(state, pack, Event.LAIR_DESTROYED, pack.lair_bounty)
    fill_squares(state, pack, tile_here(state))


@rule
def list_thefts(state: State, of_cash: bool) -> None:
    ship = own_ship(state)
    if ship.upgrades[Upgrade.JOLLY_ROGER] == 0:
        return
    for rival in range(state.players - 1):
        victim = state.ships[seat_after(state, state.player, rival + 1)]
        if victim.space == ship.space and lasers(victim) < lasers(ship):
            spoils = (victim.cash > 0) << CASH if of_cash else resources_aboard(victim)
            allow_each(state, Action.STEAL + GOODS * rival, spoils)


@rule
def steal(state: State, rival: int, goods: int) -> None:
    seat = seat_after(state, state.player, rival + 1)
    victim = state.ships[seat]
    if goods == CASH:
        amount = min(STOLEN_CASH, victim.cash)
        report(state, Event.STEALS_CASH, state.player, amount, seat)
        victim.cash -= amount
        earn(state, amount)
    else:
        report(state, Event.STEALS_RESOURCE, state.player, goods, seat)
        victim.resources[goods] -= 1
        gain_resource(state, goods, Phase.ACTION)
