"""Sky Watch: everyone's defence steps together must stop an asteroid, and the keenest are rewarded."""

from moondog.kit import NOBODY, allow, report, rule, stack_up
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import ROW_ENDS, ROW_SECTORS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, State, corporation_source
from moondog.shackleton_base.model.terms import Corporation, Good
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain_stock
from moondog.shackleton_base.rules.majorities import size_within


@rule
def set_up(state: State, pack: Pack) -> None:
    stack_up(state.chance, state.asteroids, 0, pack.watch.asteroid_count)


@rule
def progress(agency: Agency) -> int:
    return agency.stock[Good.DEFENCE_STEPS]


@rule
def list_actions(state: State, pack: Pack) -> None:
    if state.energy >= pack.watch.least_energy:
        for ore in range(len(pack.watch.contributions)):
            if can_pay(state, pack.watch.contributions[ore].cost):
                allow(state, Action.CONTRIBUTE + ore)


@rule
def rivals_ahead(state: State, seat: int) -> int:
    ahead = 0
    for other in range(state.players):
        ahead += progress(state.agencies[other]) > progress(state.agencies[seat])
    return ahead


@rule
def contribute(state: State, pack: Pack, ore: int) -> None:
    catching_up = rivals_ahead(state, state.player)
    exchange(
        state, pack.watch.contributions[ore], corporation_source(state, Corporation.SKY_WATCH), Cause.THE_CONTRIBUTION
    )
    gain_stock(state, state.player, Good.DEFENCE_STEPS, catching_up, Cause.CATCHING_UP)


@rule
def maintain(state: State, pack: Pack) -> None:
    card = pack.watch.asteroids[state.asteroids[state.asteroids_turned]]
    state.asteroids_turned += 1
    report(state, Event.ASTEROID, NOBODY, card.strength * state.players, ROW_ENDS[card.row][0])


@rule
def strength(state: State, pack: Pack) -> int:
    """Of the cards turned so far."""
    total = 0
    for index in range(state.asteroids_turned):
        total += pack.watch.asteroids[state.asteroids[index]].strength * state.players
    return total


@rule
def threatened(state: State, pack: Pack) -> int:
    sectors = 0
    for index in range(state.asteroids_turned):
        sectors |= ROW_SECTORS[pack.watch.asteroids[state.asteroids[index]].row]
    return sectors


@rule
def defence(state: State) -> int:
    total = 0
    for seat in range(state.players):
        total += progress(state.agencies[seat])
    return total


@rule
def is_stopped(state: State, pack: Pack) -> bool:
    return defence(state) >= strength(state, pack)


@rule
def announce_outcome(state: State, pack: Pack) -> None:
    event = Event.ASTEROID_STOPPED if is_stopped(state, pack) else Event.ASTEROID_STRIKES
    report(state, event, NOBODY, defence(state), strength(state, pack))


@rule
def damage(state: State, pack: Pack, seat: int) -> int:
    """The VP that a strike costs."""
    return pack.watch.vp_lost_per_size * size_within(state.colours[seat], threatened(state, pack))
