"""Artemis Tours: bookings bring tourists, who pay well but take an astronaut's slot for good."""

from moondog.kit import allow, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import STRUCTURES
from moondog.shackleton_base.model.state import Agency, State, corporation_source, own_agency
from moondog.shackleton_base.model.terms import Corporation
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain


@rule
def progress(agency: Agency) -> int:
    count = 0
    for tourists in agency.tourists:
        count += tourists
    return count


@rule
def list_actions(state: State, pack: Pack) -> None:
    if can_pay(state, pack.tours.tourist.cost):
        for structure in range(STRUCTURES):
            if own_agency(state).vacancies[structure] > 0:
                allow(state, Action.HOUSE_TOURIST + structure)


@rule
def house_tourist(state: State, pack: Pack, structure: int) -> None:
    own_agency(state).vacancies[structure] -= 1
    own_agency(state).tourists[structure] += 1
    exchange(state, pack.tours.tourist, corporation_source(state, Corporation.ARTEMIS_TOURS), Cause.A_NEW_TOURIST)


@rule
def maintain(state: State, pack: Pack) -> None:
    source = corporation_source(state, Corporation.ARTEMIS_TOURS)
    for seat in range(state.players):
        gain(state, seat, pack.tours.fare, source, Cause.THE_FARES, progress(state.agencies[seat]))
