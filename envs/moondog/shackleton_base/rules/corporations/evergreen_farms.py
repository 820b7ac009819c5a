"""Evergreen Farms: plants become greenhouses in the crater, or meals for housed astronauts."""

from moondog.kit import allow, bits, count_bits, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import ASTRONAUTS
from moondog.shackleton_base.model.crater import AROUND
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, State, Step, corporation_source, own_agency, schedule
from moondog.shackleton_base.model.terms import Corporation, Good
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain, gain_vp, spend
from moondog.shackleton_base.rules.housing import count_housed
from moondog.shackleton_base.rules.sectors import power, room_for_greenhouse, within_reach_of_power


@rule
def progress(agency: Agency) -> int:
    return count_bits(agency.greenhouses)


@rule
def sites(state: State, pack: Pack) -> int:
    return room_for_greenhouse(state, pack) & within_reach_of_power(state)


@rule
def list_actions(state: State, pack: Pack) -> None:
    in_stock = progress(own_agency(state)) < pack.farms.most_greenhouses
    if in_stock and can_pay(state, pack.farms.greenhouse.cost) and sites(state, pack) != 0:
        allow(state, Action.GREENHOUSE)


@rule
def buy_greenhouse(state: State, pack: Pack) -> None:
    exchange(
        state, pack.farms.greenhouse, corporation_source(state, Corporation.EVERGREEN_FARMS), Cause.A_NEW_GREENHOUSE
    )
    schedule(state, Step.GREENHOUSE, state.player)


@rule
def site_greenhouse(state: State, sector: int) -> None:
    report(state, Event.GREENHOUSE, state.player, sector)
    power(state, sector)
    state.greenhouses |= 1 << sector
    own_agency(state).greenhouses |= 1 << sector


@rule
def maintain(state: State, pack: Pack) -> None:
    """The harvest comes first. Each housed astronaut may then be fed one plant."""
    for position in range(state.players - 1, -1, -1):
        seat, mouths = state.order[position], 0
        for astronaut in range(ASTRONAUTS):
            mouths += count_housed(state.agencies[seat], astronaut)
        schedule(state, Step.FEED, seat, mouths)
    source = corporation_source(state, Corporation.EVERGREEN_FARMS)
    for seat in range(state.players):
        gain(state, seat, pack.farms.harvest, source, Cause.THE_HARVEST, progress(state.agencies[seat]))


@rule
def list_meals(state: State) -> None:
    if own_agency(state).stock[Good.PLANTS] > 0:
        allow(state, Action.FEED)


@rule
def feed(state: State, pack: Pack) -> None:
    spend(state, state.player, Good.PLANTS, 1)
    source = corporation_source(state, Corporation.EVERGREEN_FARMS)
    gain_vp(state, state.player, pack.farms.vp_per_meal, source, Cause.A_MEAL)


@rule
def gardens(agency: Agency) -> int:
    """The sectors in or beside a player's greenhouses."""
    sectors = 0
    for sector in bits(agency.greenhouses):
        sectors |= AROUND[sector]
    return sectors


@rule
def final_vp(state: State, pack: Pack, seat: int) -> int:
    return pack.farms.vp_per_structure * count_bits(gardens(state.agencies[seat]) & state.colours[seat].sectors)
