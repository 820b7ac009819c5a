"""Astronauts on a base. Slots of one kind are interchangeable, so a choice is of kind, not of slot."""

from moondog.kit import Array, UInt8, allow_each, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.counts import ASTRONAUTS, PLACES, STRUCTURES
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, State, own_agency
from moondog.shackleton_base.model.terms import NONE, Structure


@rule
def types_among(counts: Array[UInt8]) -> int:
    """The types of astronaut present, as bits."""
    return (counts[0] > 0) | (counts[1] > 0) << 1 | (counts[2] > 0) << 2


@rule
def headcount(counts: Array[UInt8]) -> int:
    """Of astronauts of all types."""
    return counts[0] + counts[1] + counts[2]


@rule
def count_housed(agency: Agency, astronaut: int) -> int:
    """In structures: one in the waiting slot is not housed."""
    count = 0
    for place in range(STRUCTURES):
        count += agency.housed[place][astronaut]
    return count


@rule
def count_laboratories(agency: Agency) -> int:
    built = agency.built
    return built[Structure.TOP_LABORATORY] + built[Structure.CENTRAL_LABORATORY] + built[Structure.BOTTOM_LABORATORY]


@rule
def has_vacancy(agency: Agency) -> bool:
    for count in agency.vacancies:
        if count > 0:
            return True
    return False


@rule
def list_housings(state: State, types: int) -> None:
    for place in range(PLACES):
        if own_agency(state).vacancies[place] > 0:
            allow_each(state, Action.HOUSE + ASTRONAUTS * place, types)


@rule
def list_occupants(state: State, except_in: int = NONE) -> None:
    for place in range(PLACES):
        if place != except_in:
            allow_each(state, Action.LIFT + ASTRONAUTS * place, types_among(own_agency(state).housed[place]))


@rule
def house(agency: Agency, place: int, astronaut: int) -> None:
    agency.housed[place][astronaut] += 1
    agency.vacancies[place] -= 1


@rule
def lift(agency: Agency, place: int, astronaut: int) -> None:
    agency.housed[place][astronaut] -= 1
    agency.vacancies[place] += 1


@rule
def return_excess(state: State) -> None:
    for seat in range(state.players):
        unhoused = state.agencies[seat].unhoused
        for astronaut in range(ASTRONAUTS):
            if unhoused[astronaut] > 0:
                report(state, Event.EXCESS, seat, unhoused[astronaut], astronaut)
                state.gateway[astronaut] += unhoused[astronaut]
                unhoused[astronaut] = 0
