import pytest

from tests.space_dogsbody.positions import MOVES, WILD, position

BOOSTS = {"boost north", "boost east", "boost south", "boost west"}


def held_up(**others):
    return position(on="c3", raiders=["c3"], **others)


@pytest.mark.parametrize(("way", "end"), [("north", "c4"), ("east", "d3"), ("south", "c2"), ("west", "b3")])
def test_a_move_goes_to_an_orthogonal_neighbour_for_one_action(way, end):
    table = position(on="c3").play(f"move {way}")
    assert (table.at, table.actions_left) == (end, 2)


def test_the_board_has_edges():
    assert position(on="a1").offered("move") == {"move north", "move east"}
    assert position(on="e5").offered("move") == {"move south", "move west"}


def test_a_turn_has_three_actions():
    table = position(on="a1").play("move east", "move east")
    assert table.player == 0
    table.play("move east")
    assert (table.player, table.actions_left) == (1, 3)


def test_a_player_may_take_fewer_than_three_actions():
    assert position().play("end turn").player == 1


def test_moving_onto_a_wild_space_turns_it_face_up_for_good_and_stocks_it():
    table = position(on="b4", face_down=[tile for tile in WILD if tile != "Ember Belt"])
    table.play("move west", "move north", "move south")
    assert [table.is_face_up(place) for place in ("a4", "a5", "b5")] == [True, True, False]
    assert len(table.lying("Glitter Belt")) == 3
    assert set(table.lying("Glitter Belt")) <= {"isolene", "starbon", "diamantium"}


def test_a_revealed_space_gets_its_cash_and_missions():
    table = position(on="d5", face_down=["Wreck"]).play("move west")
    assert (len(table.lying()), table.site().cash) == (2, 3)
    table = position(on="e3", face_down=["Research Outpost"], deck=["Mail Sack"]).play("move north")
    assert table.offers() == ["Mail Sack"]


def test_a_face_up_space_is_not_stocked_again():
    table = position(on="d5").play("move west")
    assert (table.lying(), table.site().cash) == ([], 0)


def test_the_die_is_rolled_before_choosing_where_to_go():
    table = held_up(cash=10, cargo=["cubon"], next_roll=3)
    assert table.legal == {"leave", "end turn"}
    assert table.play("leave").legal == {"pay cash", "pay cubon"}
    assert table.play("pay cash").legal == MOVES
    assert (table.play("move west").at, table.actions_left) == ("b3", 2)


@pytest.mark.parametrize(("cash", "left"), [(1, 0), (10, 9), (11, 9), (21, 18), (30, 27), (39, 35)])
def test_raiders_take_a_tenth_rounded_up(cash, left):
    table = held_up(cash=cash, cargo=["cubon"], next_roll=3).play("leave", "pay cash")
    assert (table.ship.cash, table.cargo(), table.site().cash) == (left, ["cubon"], 0)


def test_raiders_take_any_one_resource_instead():
    table = held_up(cash=21, cargo=["cubon", "starbon"], next_roll=3).play("leave", "pay starbon")
    assert (table.ship.cash, table.cargo(), table.lying()) == (21, ["cubon"], [])


def test_raiders_demand_a_resource_of_a_ship_with_no_cash():
    table = held_up(bank=20, cargo=["cubon", "starbon"], next_roll=3).play("leave")
    assert table.legal == {"pay cubon", "pay starbon"}


def test_raiders_scowl_at_a_ship_with_no_cash_or_resources():
    table = held_up(bank=20, missions=["Mail Sack"], next_roll=3).play("leave")
    assert (table.legal, table.ship.bank, table.cards()) == (MOVES, 20, {"Mail Sack": "hold"})


@pytest.mark.parametrize("roll", range(1, 7))
def test_only_a_6_escapes(roll):
    assert held_up(cash=10, next_roll=roll).play("leave").ship.cash == (10 if roll == 6 else 9)


@pytest.mark.parametrize("roll", range(1, 7))
def test_with_a_laser_only_a_1_pays(roll):
    assert held_up(cash=10, upgrades=["Laser"], next_roll=roll).play("leave").ship.cash == (9 if roll == 1 else 10)


@pytest.mark.parametrize("lasers", [["Laser", "Laser"], ["Double Laser"]])
def test_two_lasers_need_no_roll(lasers):
    table = held_up(cash=10, upgrades=lasers, next_roll=1).play("move west")
    assert (table.at, table.ship.cash, table.rolls) == ("b3", 10, [])


def test_two_raiders_take_one_roll_and_one_toll():
    table = position(on="c3", raiders=["c3", "c3"], cash=20, next_roll=2).play("leave", "move west")
    assert (table.rolls, table.ship.cash) == ([2], 18)


def test_moving_onto_a_raider_and_acting_there_is_free():
    table = position(on="c3", raiders=["Trading Post"], cash=10).play("move south", "buy cubon")
    assert (table.ship.cash, table.rolls) == (7, [])


def test_four_dollars_are_left_on_a_vortex():
    table = position(on="Pale Vortex", cash=4, cargo=["cubon"], cash_here=1).play("leave", "pay cash", "move south")
    assert (table.ship.cash, table.site("Pale Vortex").cash, table.cargo(), table.rolls) == (0, 5, ["cubon"], [])
    assert table.actions_left == 2


def test_a_resource_may_be_left_on_a_vortex_instead():
    table = position(on="Pale Vortex", cash=9, cargo=["cubon"]).play("leave", "pay cubon")
    assert (table.ship.cash, table.cargo(), table.lying()) == (9, [], ["cubon"])


def test_with_less_than_four_dollars_a_vortex_takes_a_resource():
    table = position(on="Pale Vortex", cash=3, cargo=["cubon", "starbon"]).play("leave")
    assert table.legal == {"pay cubon", "pay starbon"}


@pytest.mark.parametrize(("cash", "toll"), [(9, 4), (3, 3), (0, 0)])
def test_with_no_resources_a_vortex_takes_four_dollars_or_all_there_is(cash, toll):
    table = position(on="Pale Vortex", cash=cash).play("leave")
    assert (table.ship.cash, table.site().cash, table.legal) == (cash - toll, toll, MOVES)


def test_lasers_do_not_help_against_a_vortex():
    table = position(on="c4", raiders=["c4"], cash=9, upgrades=["Double Laser"]).play("leave")
    assert (table.ship.cash, table.rolls) == (5, [])


def test_on_a_vortex_the_raider_is_paid_first():
    table = position(on="c4", raiders=["c4"], cash=21, next_roll=1).play("leave")
    assert (table.ship.cash, table.site().cash) == (21 - 3 - 4, 4)


@pytest.mark.parametrize("gates", [("Frontier Warpgate", "Wild Warpgate"), ("Wild Warpgate", "Frontier Warpgate")])
def test_warp_goes_to_the_other_warpgate_for_one_action(gates):
    table = position(on=gates[0]).play("warp")
    assert (table.on, table.actions_left) == (gates[1], 2)


def test_warp_needs_both_gates_face_up():
    assert "warp" not in position(on="Frontier Warpgate", face_down=["Wild Warpgate"]).legal


def test_warping_is_leaving():
    table = position(on="d2", raiders=["d2"], cash=10, next_roll=1)
    assert "warp" not in table.legal
    table.play("leave", "warp")
    assert (table.on, table.ship.cash, table.actions_left) == ("Wild Warpgate", 9, 2)


def test_a_booster_adds_a_free_step_to_a_move():
    table = position(on="a2", upgrades=["Booster"])
    assert not table.offered("boost")
    assert table.play("move east").offered("boost") == BOOSTS
    assert (table.play("boost north").at, table.actions_left) == ("b3", 2)


def test_there_is_no_boost_without_a_booster():
    assert not position(on="a2").play("move east").offered("boost")


def test_a_booster_works_once_a_turn():
    table = position(on="a2", upgrades=["Booster"]).play("move east", "boost east")
    assert not table.offered("boost")
    assert not table.play("move east").offered("boost")
    assert table.next_turn().play("move west").offered("boost") == BOOSTS


def test_a_booster_may_wait_until_after_the_third_action():
    table = position(on="a2", upgrades=["Booster"]).play("move east", "move east", "move east")
    assert table.legal == BOOSTS | {"end turn"}
    assert (table.play("boost east").at, table.player) == ("e2", 1)


def test_a_boost_must_directly_follow_the_move():
    assert not position(on="c3", upgrades=["Booster"]).play("move west", "prospect").offered("boost")


def test_a_warp_is_not_a_move_to_boost_nor_a_boost_a_warp():
    assert not position(on="d2", upgrades=["Booster"]).play("warp").offered("boost")
    table = position(on="c2", raiders=["d2"], upgrades=["Booster"], next_roll=6).play("move east", "boost away")
    assert table.legal == BOOSTS


def test_two_boosters_give_two_steps_on_one_move_or_on_two():
    together = position(on="a2", upgrades=["Booster"] * 2).play("move east", "boost east", "boost east")
    assert (together.at, together.actions_left, together.offered("boost")) == ("d2", 2, set())
    apart = position(on="a2", upgrades=["Booster"] * 2).play("move east", "boost east", "move east", "boost east")
    assert (apart.at, apart.actions_left, apart.offered("boost")) == ("e2", 1, set())


def test_a_boost_reveals():
    assert position(on="a2", upgrades=["Booster"], face_down=WILD).play("move north", "boost north").is_face_up("a4")


@pytest.mark.parametrize(("way", "toll"), [("north", 4), ("west", 1)])
def test_a_boost_pays_tolls(way, toll):
    table = position(on="c3", raiders=["b3"], cash=10, upgrades=["Booster"], next_roll=1).play(f"move {way}")
    assert table.offered("boost") == {"boost away"}
    table.play("boost away", "boost south")
    assert (table.ship.cash, table.actions_left, table.offered("boost")) == (10 - toll, 2, set())
