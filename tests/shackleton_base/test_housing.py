"""Retrieving astronauts and reorganising the base. Slot 1 faces sectors 7, 1, 4 and 13, and slot 16 the reverse."""

import itertools

import pytest

from tests.shackleton_base.positions import ASTRONAUTS, position

NO_SAMPLES = ["artemis_tours", "moon_mining", "to_mars"]  # a Laboratory would earn one before the retrieval


def retrievers(own, *rivals):
    """The seat that gains the astronaut in slot 1, and in slot 16."""
    rivals = [{"structures": each} for each in rivals]
    table = position(structures=own, rivals=rivals, crater={1: "engineer", 16: "scientist"}, corporations=NO_SAMPLES)
    table.maintenance()
    seats = {event.values["slot"]: event.seat for event in table.events if event.kind == "retrieves"}
    return seats.get("1"), seats.get("16")


def test_the_biggest_total_size_in_the_row_gains_the_astronaut():
    assert retrievers({7: "top laboratory"}, {1: "workshop", 4: "workshop"}) == (1, 1)


def test_structures_outside_the_row_do_not_count():
    assert retrievers({1: "dome", 2: "headquarters"}, {4: "workshop"}) == (1, 1)


def test_a_tie_goes_to_the_tied_player_nearest_the_slot():
    assert retrievers({1: "workshop"}, {4: "workshop"}) == (0, 1)


def test_a_tie_within_the_nearest_sector_goes_to_the_bigger_structure():
    assert retrievers({7: "dome", 13: "workshop"}, {7: "workshop", 13: "dome"}) == (1, 0)


def test_a_player_who_is_not_tied_does_not_break_the_tie():
    tied = {7: "dome", 4: "top laboratory"}, {1: "workshop", 13: "workshop"}
    assert retrievers(*tied, {7: "top laboratory"}) == (0, 1)


def test_an_astronaut_won_by_the_neutral_colour_returns_to_the_supply():
    table = position(structures={13: "dome"}, neutral=[7], crater={1: "engineer", 16: "scientist"}, credits=9)
    table.maintenance().play("house scientist in dome")
    assert (table.housed(), table.gateway) == ({"dome": ["scientist"]}, [])


def test_an_astronaut_facing_no_structure_goes_to_the_gateway():
    table = position(corporations=["evergreen_farms"], greenhouses=[1], crater={1: "technician"}).maintenance()
    assert (table.housed(), table.gateway) == ({}, ["technician"])


def test_astronauts_are_retrieved_clockwise_from_the_top_and_free_their_slots():
    table = position(structures={1: "dome"}, crater={28: "engineer", 1: "scientist", 9: "technician"}).maintenance()
    retrieved = [tuple(event.values.values()) for event in table.events if event.kind == "retrieves"]
    assert retrieved == [("Scientist", "1"), ("Technician", "9"), ("Engineer", "28")]
    assert list(table.record.deployed) == [0, 0, 0]


def test_any_astronaut_fits_any_kind_of_slot():
    structures = {1: "dome", 2: "dome", 3: "workshop", 4: "bottom laboratory", 5: "headquarters"}
    table = position(structures=structures, crater={1: "engineer"}, corporations=NO_SAMPLES).maintenance()
    places = ("dome", "workshop", "bottom laboratory", "headquarters", "waiting slot")
    assert table.legal == {f"house engineer in {place}" for place in places}


def test_a_slot_holds_one_astronaut_and_the_player_chooses_whom_to_send_to_the_gateway():
    table = position(structures={1: "dome"}, crater={1: "engineer", 4: "technician", 9: "scientist"}).maintenance()
    table.play("house scientist in dome", "house engineer in waiting slot")
    assert (table.housed(), table.gateway) == ({"dome": ["scientist"], "waiting slot": ["engineer"]}, ["technician"])


def test_keeping_the_present_arrangement_takes_one_decision():
    housed = {"dome": ["engineer"], "workshop": ["scientist"]}
    table = position(structures={1: "dome", 2: "workshop"}, housed=housed).maintenance().play("done")
    assert (table.record.round, table.housed()) == (2, housed)


@pytest.mark.parametrize("retrieved", [{}, {1: "scientist"}, {1: "scientist", 4: "scientist"}])
def test_every_arrangement_is_reachable(retrieved):
    housed = {"dome": ["engineer"], "workshop": ["technician", "engineer"]}
    table = position(structures={1: "dome", 2: "workshop"}, housed=housed, crater=retrieved).maintenance()
    reached, seen, pending = set(), set(), [table.state]
    while pending:
        state = pending.pop()
        state._record.decisions = 0
        if state._record.round == 2:
            reached.add(tuple(tuple(state._record.agencies[0].housed[place]) for place in (0, 1, 6)))
        elif bytes(state._record) not in seen:
            seen.add(bytes(state._record))
            for action in state.legal_actions():
                pending.append(state.clone())
                pending[-1].step(action)
    crew = ["engineer", "engineer", "technician", *retrieved.values()]
    seatings = itertools.permutations(crew + [None] * (4 - len(crew)), 4)
    assert reached == {
        tuple(tuple(map(place.count, ASTRONAUTS)) for place in (each[:1], each[1:3], each[3:])) for each in seatings
    }
