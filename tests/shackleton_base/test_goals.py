"""Moon Mining is board 2. Its goals need 1, 3 and 5 holds, for 3, 6 and 10 VP."""

import pytest

from tests.shackleton_base.positions import position


def ending_turn(**options):
    return position(structures={1: "dome"}, **options).play("technician to slot 1")


@pytest.mark.parametrize(("holds", "levels"), [(0, []), (1, [1]), (2, [1]), (3, [1, 2]), (5, [1, 2, 3])])
def test_any_goal_whose_requirement_is_met_may_be_claimed_at_the_end_of_the_turn(holds, levels):
    assert ending_turn(holds_filled=holds).offered("claim") == {f"claim board 2 goal {level}" for level in levels}


def test_no_goal_is_claimed_before_the_main_action_is_complete():
    table = position(holds_filled=1)
    assert not table.offered("claim")
    assert not table.play("engineer to corporate").offered("claim")


@pytest.mark.parametrize(("level", "vp"), [(1, 3), (2, 6), (3, 10)])
def test_a_goal_scores_its_vp(level, vp):
    assert ending_turn(holds_filled=5).play(f"claim board 2 goal {level}").vp() == vp


@pytest.mark.parametrize(("reputation", "extra"), [(1, 0), (2, 1), (5, 1), (6, 2), (9, 2), (10, 3), (13, 3), (14, 4)])
def test_reputation_of_2_6_10_and_14_adds_1_to_4_vp(reputation, extra):
    assert ending_turn(holds_filled=1, reputation=reputation).play("claim board 2 goal 1").vp() == 3 + extra


def test_only_one_goal_of_a_corporation_is_ever_claimed():
    table = ending_turn(holds_filled=5).play("claim board 2 goal 1")
    assert table.player == 1
    assert table.next_turn().play("technician to slot 16").player == 1


def test_goals_of_all_three_corporations_may_be_claimed_in_one_turn():
    table = ending_turn(holds_filled=1, contracts=2, tourists={"dome": 1})
    assert table.play("claim board 3 goal 2", "claim board 1 goal 1", "claim board 2 goal 1").vp() == 6 + 3 + 3


def test_claiming_is_optional_and_can_wait_for_a_later_turn():
    table = ending_turn(holds_filled=1).play("done")
    assert (table.player, table.vp()) == (1, 0)
    assert table.next_turn().play("technician to slot 16").legal == {"claim board 2 goal 1", "done"}


@pytest.mark.parametrize(
    ("players", "level", "free"), [(2, 1, False), (3, 1, True), (3, 2, False), (4, 2, True), (4, 3, False)]
)
def test_a_taken_slot_is_not_available_and_second_slots_need_more_players(players, level, free):
    table = ending_turn(players=players, holds_filled=5, rivals=[{"goals": {"moon_mining": level}}])
    assert (f"claim board 2 goal {level}" in table.legal) == free
