from functools import partial

import pytest

from tests.shackleton_base import corporate, positions
from tests.shackleton_base.corporate import effect, goals_on_offer, scored, token_gives

NAME = "sky_watch"
position, acting = partial(corporate.with_corporation, NAME), partial(corporate.taking_actions, NAME)


def with_asteroids(turned, **setup):
    """The deck starts with strength 2 on sectors 7, 1, 4, 13; 2 on 8, 1, 6, 16; and 3 on 9, 2, 5, 15."""
    table = position(**setup)
    table.record.asteroids[:9] = range(9)
    table.record.asteroids_turned = turned
    return table


def threat(table):
    sheet = table.state.to_dict()["corporations"][2]
    return sheet["strength"], sheet["threatened"]


def final_scoring(**setup):
    return scored(with_asteroids(3, **setup).score(), NAME, "final scoring")


def test_the_token_gives_a_defence_step():
    assert token_gives(NAME, "defence") == {"defence_steps": 1}


def test_contributing_titanium_gives_steps_and_spends_no_energy():
    assert effect(acting(titanium=1), "contribute titanium") == {"titanium": -1, "defence_steps": 2, "vp": 1}


def test_contributing_rare_earth_gives_more_steps():
    assert effect(acting(rare_earth=1), "contribute rare earth") == {"rare_earth": -1, "defence_steps": 3, "vp": 1}


@pytest.mark.parametrize(("energy", "offered"), [(3, set()), (4, {"contribute titanium"})])
def test_a_contribution_needs_four_energy_and_the_ore(energy, offered):
    assert acting(titanium=1, energy=energy).offered("contribute") == offered


def test_each_rival_who_was_ahead_adds_a_step():
    rivals = [{"defence_steps": 3}, {"defence_steps": 9}, {"defence_steps": 2}]
    table = acting(titanium=1, defence_steps=2, rivals=rivals)
    assert effect(table, "contribute titanium")["defence_steps"] == 2 + 2


def test_each_maintenance_turns_a_card_that_adds_strength_for_each_player_and_a_row():
    table = with_asteroids(0, players=3)
    assert threat(table) == (0, [])
    assert threat(table.maintenance().decline()) == (6, [1, 4, 7, 13])
    assert threat(table.maintenance().decline()) == (12, [1, 4, 6, 7, 8, 13, 16])


@pytest.mark.parametrize(("steps", "vp"), [(3, []), (4, [3]), (7, [3]), (8, [3, 6]), (11, [3, 6]), (12, [3, 6, 10])])
def test_goals_count_steps(steps, vp):
    assert goals_on_offer(position(defence_steps=steps), NAME) == vp


def test_steps_that_together_match_the_strength_score_by_rank():
    rivals = [{"defence_steps": steps} for steps in (15, 1, 4)]
    assert final_scoring(defence_steps=8, structures={1: "dome"}, vp=20, rivals=rivals) == [7, 12, 2, 4]


def test_a_player_without_steps_wins_nothing_from_a_stopped_asteroid():
    assert final_scoring(defence_steps=14) == [12, 0]


def test_one_step_short_each_structure_in_a_threatened_row_costs_its_size_once():
    own = {1: "workshop", 9: "top laboratory", 3: "dome"}  # in two of the rows, in one, and in none
    rival = {"structures": {5: "headquarters"}, "vp": 20}
    assert final_scoring(defence_steps=13, structures=own, vp=20, rivals=[rival]) == [-5, -6]


def test_the_asteroid_takes_no_score_below_zero():
    assert with_asteroids(3, structures={1: "headquarters"}, vp=4).score().vp() == 0


def test_a_lost_laboratory_still_scores():
    table = with_asteroids(3, structures={1: "top laboratory"}, housed={"top laboratory": ["engineer"] * 3})
    assert table.score().vp() == 10 - 3


def test_the_last_maintenances_card_counts():
    table = with_asteroids(2, defence_steps=13, structures={2: "dome"}, credits=1, vp=5).finish()
    assert scored(table, NAME, "final scoring") == [-1, 0]


def test_a_module_on_the_ship_to_mars_is_safe():
    table = positions.position(corporations=[NAME, "to_mars"], structures={1: "workshop"}, crates=2, vp=20)
    table.record.asteroids[:9], table.record.asteroids_turned = range(9), 3
    table.play("engineer to corporate", "move to berth 1")
    assert scored(table.score(), NAME, "final scoring") == [0, 0]
