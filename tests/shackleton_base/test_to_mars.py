from functools import partial

import pytest

from tests.shackleton_base import corporate
from tests.shackleton_base.corporate import effect, goals_on_offer, scored, token_gives
from tests.shackleton_base.positions import numbers

NAME = "to_mars"
position, acting = partial(corporate.with_corporation, NAME), partial(corporate.taking_actions, NAME)


def with_module(structure="dome", **setup):
    """Seat 0 has moved a structure from sector 1 to berth 1, whose seat is an Engineer's, and keeps a Dome in 11."""
    table = acting(structures={1: structure, 11: "dome"}, crates=2, **setup)
    return table.play("move to berth 1", "sector 1")


def crewed(structure):
    table = with_module(structure, crater={10: "engineer"}, credits=9)
    return table.maintenance().play("crew berth 1").decline()


def test_the_token_gives_a_crate():
    assert token_gives(NAME, "crate") == {"crates": 1}


@pytest.mark.parametrize(
    ("berth", "change"),
    [
        (1, {"crates": -2, "credits": 4}),
        (2, {"crates": -2, "reputation": 2}),
        (3, {"crates": -2, "titanium": 1, "rare_earth": 1}),
        (4, {"crates": -3, "vp": 4}),
        (5, {"crates": -2, "helium": 1, "vp": 1}),  # the only token to activate
        (6, {"crates": -3, "vp": 2}),
    ],
)
def test_moving_a_structure_costs_crates_for_the_berths_bonus(berth, change):
    table = acting(players=4, structures={1: "dome"}, crates=3, tokens={9: "helium"})
    assert effect(table, f"move to berth {berth}") == change
    assert table.structures() == {}


def test_berth_6_brings_an_astronaut_from_the_gateway():
    table = acting(players=4, structures={1: "dome"}, crates=3, gateway=["scientist"])
    assert table.play("move to berth 6", "house scientist in dome").housed() == {"dome": ["scientist"]}


@pytest.mark.parametrize(("players", "berths"), [(2, 4), (3, 5), (4, 6)])
def test_the_ship_has_two_more_berths_than_players(players, berths):
    assert len(acting(players=players, structures={1: "dome"}, crates=3).offered("move to")) == berths


def test_a_berth_must_be_free_and_affordable():
    table = acting(structures={1: "dome", 2: "dome"}, crates=4).play("move to berth 2", "sector 1")
    assert table.offered("move to") == {"move to berth 1", "move to berth 3"}


def test_only_an_own_structure_in_the_crater_can_be_moved():
    others = {"greenhouses": [4], "rivals": [{"structures": {3: "dome"}}], "crates": 2}
    assert not acting(**others).offered("move to")
    assert acting(structures={1: "dome", 2: "dome"}, **others).play("move to berth 1").legal == {"sector 1", "sector 2"}


def test_an_emptied_sectors_panel_returns_to_the_centre():
    state = with_module().record
    assert (numbers(state.powered), state.centre_panels) == ([11], 1)


@pytest.mark.parametrize("other", [{"rivals": [{"structures": {1: "dome"}}]}, {"greenhouses": [1]}, {"neutral": [1]}])
def test_a_sector_that_is_not_emptied_keeps_its_panel(other):
    state = with_module("workshop", **other).record
    assert (numbers(state.powered), state.centre_panels) == ([1, 11], 0)


def test_a_module_keeps_its_astronauts_their_income_and_its_upkeep():
    table = with_module(housed={"dome": ["scientist", "scientist"]}).maintenance().decline()
    assert (table.vp(), table.credits) == (2 * 2, 4 - 2)


def test_a_module_no_longer_counts_in_its_row():
    table = with_module("workshop", rivals=[{"structures": {4: "dome"}}], crater={1: "scientist"})
    table.maintenance().play("house scientist in dome")
    assert [table.housed(0), table.housed(1)] == [{}, {"dome": ["scientist"]}]


def test_a_retrieved_astronaut_takes_the_seat_of_an_own_module_for_vp_and_reputation():
    table = with_module(crater={10: "engineer", 17: "engineer"}).maintenance()
    assert table.legal == {"crew berth 1", "done"}
    assert effect(table, "crew berth 1") == {"vp": 2, "reputation": 1}
    assert not table.offered("crew")
    assert table.play("house engineer in dome").housed() == {"dome": ["engineer"]}


@pytest.mark.parametrize(
    "setup",
    [
        pytest.param({"crater": {10: "scientist"}}, id="another type"),
        pytest.param({"housed": {"dome": ["engineer"]}}, id="one already housed"),
        pytest.param({"crater": {1: "engineer"}, "rivals": [{"structures": {4: "dome"}}]}, id="a rival's"),
    ],
)
def test_the_seat_is_not_for(setup):
    table = with_module(**setup).maintenance()
    assert table.record.round == 1
    assert not table.offered("crew")


def test_a_seat_is_taken_for_good():
    table = crewed("dome")
    table.record.deployed[0] = 1 << 9
    assert table.maintenance().legal == {"house engineer in dome", "house engineer in waiting slot"}


@pytest.mark.parametrize(
    ("structure", "vp"), [("dome", [3]), ("workshop", [3]), ("top laboratory", [3, 6]), ("headquarters", [3, 6, 10])]
)
def test_goals_count_the_size_of_modules(structure, vp):
    assert goals_on_offer(with_module(structure).next_turn(), NAME) == vp


def test_goals_count_crew_too():
    assert goals_on_offer(crewed("workshop").next_turn(), NAME) == [3, 6]


@pytest.mark.parametrize(
    ("structure", "vp"), [("dome", 3), ("workshop", 5), ("top laboratory", 7), ("headquarters", 11)]
)
def test_final_scoring_pays_modules_by_size(structure, vp):
    assert scored(with_module(structure).score(), NAME, "final scoring") == [vp, 0]


def test_final_scoring_pays_more_for_a_crewed_module():
    assert scored(crewed("workshop").score(), NAME, "final scoring") == [5 + 2, 0]
