from functools import partial

import pytest

from tests.shackleton_base import corporate
from tests.shackleton_base.corporate import effect, final_scoring, goals_on_offer, scored, token_gives

NAME = "space_robotics"
position, acting = partial(corporate.with_corporation, NAME), partial(corporate.taking_actions, NAME)
COSTS = {
    "Site Printers": {"robots": -1, "titanium": -1},
    "Auto Haulers": {"robots": -1, "titanium": -1},
    "Self-Repair": {"robots": -1, "rare_earth": -1},
    "Remote Control": {"robots": -2, "titanium": -1},
    "Panel Cleaners": {"robots": -1, "rare_earth": -1},
    "Survey Drones": {"robots": -2, "rare_earth": -1},
}
TECHNOLOGIES = list(COSTS)


def developed(technology, **setup):
    """Seat 0 has developed a technology, and starts another turn with the goods of `setup`."""
    for good, change in COSTS[technology].items():
        setup[good] = setup.get(good, 0) - change
    return acting(**setup).play(f"develop technology {TECHNOLOGIES.index(technology) + 1}").next_turn()


def test_the_token_gives_a_robot():
    assert token_gives(NAME, "robot") == {"robots": 1}


@pytest.mark.parametrize("technology", TECHNOLOGIES)
def test_developing_costs_robots_and_ore(technology):
    table = acting(robots=2, titanium=1, rare_earth=1)
    assert effect(table, f"develop technology {TECHNOLOGIES.index(technology) + 1}") == COSTS[technology]
    assert table.state.to_dict()["agencies"][0]["technologies"] == [technology]


def test_each_player_may_develop_each_affordable_technology_once():
    table = acting(robots=1, titanium=1, technologies=["Site Printers"], rivals=[{"technologies": ["Auto Haulers"]}])
    assert table.offered("develop") == {"develop technology 2"}


def test_site_printers_give_two_credits_after_building():
    table = developed("Site Printers", titanium=1, powered=[1])
    assert effect(table, "technician to build") == {"titanium": -1, "credits": 2 + 2}  # and the first Dome's bonus


def test_auto_haulers_give_an_engineer_at_the_crater_one_more_titanium():
    table = developed("Auto Haulers", structures={7: "dome", 13: "dome"})
    assert effect(table, "engineer to slot 1") == {"rare_earth": 2, "titanium": 1}


def test_self_repair_saves_three_credits_of_upkeep():
    table = developed("Self-Repair", structures={1: "headquarters"}, credits=9)
    assert table.maintenance().decline().credits == 9 - (4 - 3)


def test_remote_control_takes_two_credits_off_a_command_slot():
    table = developed("Remote Control", credits=9)
    table.record.commands_used[2] = 3
    assert effect(table, "technician to corporate") == {"credits": -(3 - 2)}


def test_panel_cleaners_give_one_reputation_after_a_panel():
    table = developed("Panel Cleaners", rare_earth=1, energy=6, panels_taken=1, credits=1)
    table.play("technician to corporate")
    assert effect(table, "build panel") == {"rare_earth": -1, "energy": 1, "reputation": 1}


def test_survey_drones_give_an_activation_and_two_vp_as_income():
    table = developed("Survey Drones", tokens={1: "helium", 20: "booking"}).maintenance()
    assert table.legal == {"activate helium token", "activate booking token"}
    assert table.play("activate helium token").stock() == {"helium": 1}
    assert scored(table, NAME, "board") == [2, 0]


@pytest.mark.parametrize(("sector", "ore"), [(1, "titanium"), (2, "rare earth")])
def test_a_robot_mines_only_a_sector_with_an_own_structure(sector, ore):
    table = acting(robots=1, structures={sector: "dome"}, rivals=[{"structures": {3: "dome", 5: "dome"}}])
    assert table.offered("robot mines") == {f"robot mines {ore}"}
    assert effect(table, f"robot mines {ore}") == {"robots": -1, ore.replace(" ", "_"): 2}
    assert not table.offered("robot mines")


@pytest.mark.parametrize(("robots", "upkeep"), [(1, 3), (3, 1), (6, 0)])
def test_each_idle_robot_saves_a_credit_of_upkeep_and_stays(robots, upkeep):
    table = position(structures={1: "headquarters"}, robots=robots, credits=9).maintenance().decline()
    assert table.stock() == {"credits": 9 - upkeep, "robots": robots}


@pytest.mark.parametrize(("count", "vp"), [(0, []), (1, [3]), (2, [3, 6]), (3, [3, 6]), (4, [3, 6, 10])])
def test_goals_count_technologies(count, vp):
    assert goals_on_offer(position(technologies=TECHNOLOGIES[:count]), NAME) == vp


@pytest.mark.parametrize(("count", "vp"), list(enumerate([0, 2, 5, 8, 12, 16, 21])))
def test_final_scoring_rises_with_technologies(count, vp):
    assert final_scoring(NAME, technologies=TECHNOLOGIES[:count], robots=3) == [vp, 0]
