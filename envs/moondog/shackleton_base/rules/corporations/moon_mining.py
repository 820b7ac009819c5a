"""Moon Mining: Helium-3 and ore fill the holds of a shared rocket, which leaves each round."""

from moondog.kit import NOBODY, allow, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, State, corporation_source, own_agency
from moondog.shackleton_base.model.terms import Corporation, Good
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain


@rule
def progress(agency: Agency) -> int:
    return agency.holds_filled


@rule
def holds_left(state: State) -> int:
    return state.players + 2 - state.rocket_holds_filled


@rule
def list_actions(state: State, pack: Pack) -> None:
    if holds_left(state) > 0 and can_pay(state, pack.mining.holds[state.rocket_holds_filled].cost):
        allow(state, Action.FILL_HOLD)


@rule
def fill_hold(state: State, pack: Pack) -> None:
    hold = pack.mining.holds[state.rocket_holds_filled]
    state.rocket_holds_filled += 1
    own_agency(state).holds_filled += 1
    own_agency(state).holds_on_rocket += 1
    exchange(state, hold, corporation_source(state, Corporation.MOON_MINING), Cause.THE_HOLD)


@rule
def maintain(state: State, pack: Pack) -> None:
    """Everyone tied for the most holds is the biggest shipper."""
    report(state, Event.ROCKET_LEAVES, NOBODY, state.rocket_holds_filled)
    state.rocket_holds_filled, most = 0, 1
    for seat in range(state.players):
        most = max(most, state.agencies[seat].holds_on_rocket)
    for seat in range(state.players):
        if state.agencies[seat].holds_on_rocket == most:
            gain(
                state,
                seat,
                pack.mining.biggest_shipper,
                corporation_source(state, Corporation.MOON_MINING),
                Cause.BEING_THE_BIGGEST_SHIPPER,
            )
        state.agencies[seat].holds_on_rocket = 0


@rule
def leftover_vp(pack: Pack, agency: Agency) -> int:
    return pack.mining.vp_per_helium * agency.stock[Good.HELIUM]
