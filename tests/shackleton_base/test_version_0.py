"""Where version 0's rules and descriptions differ. `test_observation_v0` has its frozen observation."""

import functools

import pytest

from tests.shackleton_base import positions, test_building
from tests.shackleton_base.contract_v0 import check_invariants
from tests.shackleton_base.test_dead_ends import compare
from tests.shackleton_base.test_evergreen_farms import sectors
from tests.support import games

position = functools.partial(positions.position, version=0)
sites = functools.partial(test_building.sites, version=0)
engineers_bonus = functools.partial(test_building.engineers_bonus, version=0)


def test_a_slot_that_faces_nothing_cannot_be_used():
    slots = position(structures={1: "dome"}, credits=20).offered("engineer to slot")
    assert slots == {f"engineer to slot {slot}" for slot in (1, 16, 4, 23, 9, 28)}


@pytest.mark.parametrize(
    ("structure", "expected"), [("dome", [2, 3, 5]), ("workshop", [1, 3, 5, 6]), ("bottom laboratory", [1, 2, 5, 6])]
)
def test_a_sector_takes_one_structure_of_a_size_and_none_beside_a_headquarters(structure, expected):
    rival = {"structures": {1: "dome", 2: "workshop", 3: "top laboratory", 4: "headquarters"}}
    assert sites(structure, rivals=[rival], powered=[5], neutral=[6], centre_panels=0) == expected


def test_a_headquarters_stands_alone():
    assert sites("headquarters", rivals=[{"structures": {1: "dome"}}], powered=[2, 3], centre_panels=0) == [2, 3]


def test_a_greenhouse_takes_one_of_a_sectors_six_units():
    rivals = [
        {"structures": {1: "workshop", 2: "workshop", 3: "workshop"}, "greenhouses": [1, 2, 4]},
        {"structures": {1: "top laboratory", 3: "central laboratory"}},
    ]
    options = {"corporations": ["evergreen_farms"], "rivals": rivals, "centre_panels": 0, "powered": [5, 6]}
    assert sites("dome", **options) == [2, 3, 4, 5, 6]
    assert sites("headquarters", **options) == [5, 6]


def test_an_engineer_places_a_corporations_next_token_on_a_free_corner_of_the_sector_and_activates_it():
    table = engineers_bonus(tokens={1: "booking"}).play("place token of board 2")
    assert table.legal == {f"corner {corner}" for corner in (6, 7, 12, 13, 24)}
    table.play("corner 12")
    assert (table.tokens, table.stock()["helium"]) == ({1: "booking", 12: "helium"}, 1)
    assert table.board("moon_mining").tokens_placed == 1


def test_with_no_free_corner_an_engineer_activates_a_token_that_is_there():
    assert engineers_bonus(7, tokens={13: "ice", 24: "helium"}).legal == {"activate ice token", "activate helium token"}


def test_a_greenhouse_needs_one_unit_of_room_and_a_sector_without_one():
    rivals = [
        {"structures": {1: "workshop", 2: "headquarters", 4: "workshop"}, "greenhouses": [3]},
        {"structures": {1: "top laboratory", 4: "central laboratory"}},
    ]
    table = position(
        corporations=["evergreen_farms"], structures={1: "dome", 5: "dome"}, rivals=rivals, plants=2, titanium=1
    )
    table.play("engineer to corporate")
    assert table.play("build greenhouse").legal == sectors(4, 5)


def test_a_greenhouse_takes_room_from_a_dome_but_is_no_size_conflict():
    rivals = [{"structures": {1: "workshop"}}, {"structures": {1: "top laboratory"}}]
    table = position(corporations=["evergreen_farms"], greenhouses=[1, 2, 3], titanium=1, rivals=rivals)
    assert table.play("technician to build").legal == sectors(2, 3)


def test_a_headquarters_cannot_join_a_greenhouse():
    table = position(corporations=["evergreen_farms"], greenhouses=[1], powered=[2, 3], titanium=3, rare_earth=3)
    assert table.play("technician to build", "build headquarters").legal == sectors(2, 3)


def test_the_astronaut_taken_is_of_another_type_and_goes_to_any_free_slot():
    table = position(gateway=["engineer", "scientist"], structures={1: "dome"}).play("engineer to gateway")
    assert table.offered("house") == {"house scientist in dome", "house scientist in waiting slot"}
    table.play("house scientist in dome")
    assert (table.housed(), table.gateway) == ({"dome": ["scientist"]}, ["engineer"] * 2)


def test_energy_can_be_bought_up_to_3_and_gives_no_reputation():
    table = position(credits=9, energy=0).play("engineer to corporate", "buy energy", "buy energy", "buy energy")
    assert (table.energy, table.credits, table.reputation()) == (3, 3, 0)
    assert "buy energy" not in table.legal


def test_a_project_does_not_set_itself_off():
    table = position(corporations=["space_robotics"], offers=["Spare Parts"], credits=9)
    assert table.play("engineer to fund").fund("Spare Parts").stock() == {"credits": 9 - 5}


@pytest.mark.parametrize("command", ["build", "fund"])
def test_a_command_can_end_in_just_the_ways_that_these_rules_allow(command):
    assert min(compare(command, layouts=8, version=0)) > 50


def test_no_sector_ever_holds_more_than_six_units():
    for seed, game in enumerate(games.variants("shackleton_base-v0", players=4)):
        state = game.new_state(seed)
        for _ in games.play(state, seed, care=0.5):
            check_invariants(state)


def test_a_main_action_is_described_by_its_price_alone():
    table = position(credits=9, structures={7: "dome"}, neutral=[1, 4], commands_used={"fund": 2})
    expected = "Engineer to slot 1: activate sector(s) 1, 4, 7 for a fee of 6 Credits"
    assert table.describe_alone("engineer to slot 1") == expected
    assert table.describe_alone("technician to fund") == "Technician to fund a project for 2 Credits, with its bonus"


def test_a_project_is_described_by_its_price_alone():
    table = position(credits=9, leader="japan a").play("engineer to fund")
    expected = "Fund Survey Blast (5 VP at the end; at once, 1 Titanium, 2 Helium-3) for 3 Credits, 1 Energy"
    assert table.describe_alone("fund board 2 offer 1") == expected
