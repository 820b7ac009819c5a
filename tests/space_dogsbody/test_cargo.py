import pytest

from tests.space_dogsbody.positions import position


def at_belt(**others):
    return position(on="Dust Belt", lying=["isolene", "isolene"], **others)


@pytest.mark.parametrize(("bays", "holds"), [(0, 3), (1, 5), (2, 7)])
def test_a_ship_has_three_holds_and_two_more_for_each_cargo_bay(bays, holds):
    table = at_belt(upgrades=["Cargo Bay"] * bays, cargo=["cubon"] * (holds - 1)).play("mine isolene")
    assert (len(table.cargo()), table.offered("discard")) == (holds, set())
    assert table.play("mine isolene").legal == {"discard cubon", "discard isolene"}


def test_with_full_holds_an_old_tile_makes_way():
    table = at_belt(cargo=["cubon"] * 3).play("mine isolene", "discard cubon")
    assert (table.cargo(), table.lying(), table.actions_left) == (["cubon", "cubon", "isolene"], ["isolene"], 2)


def test_with_full_holds_the_new_tile_may_be_the_one_discarded():
    table = at_belt(cargo=["cubon"] * 3).play("mine isolene", "discard isolene")
    assert (table.cargo(), table.lying()) == (["cubon"] * 3, ["isolene"])


def test_the_discard_after_a_third_action_comes_before_the_turn_ends():
    table = at_belt(cargo=["cubon"] * 3, actions=1).play("mine isolene")
    assert table.player == 0
    assert table.play("discard cubon").player == 1


def test_packages_and_passengers_in_beds_each_take_a_hold():
    table = at_belt(cargo=["cubon"], upgrades=["Spare Bed"], missions=["Mail Sack"], in_bed=["The Geek"])
    assert table.play("mine isolene").legal == {
        "discard cubon",
        "discard isolene",
        "discard mission 1",
        "discard geek tourist",
    }


def test_a_cabin_passenger_and_a_supply_mission_take_no_hold():
    table = at_belt(cargo=["cubon"] * 2, upgrades=["Luxury Cabin"], missions=["Pool Heater"], in_cabin=["Auditor"])
    assert not table.play("mine isolene").offered("discard")
    assert table.play("mine isolene").legal == {"discard cubon", "discard isolene"}


@pytest.mark.parametrize("load", [{"missions": ["Mail Sack"]}, {"in_bed": ["Auditor"]}])
def test_discarding_a_package_or_passenger_discards_its_card(load):
    table = at_belt(cargo=["cubon"] * 2, upgrades=["Spare Bed"], **load).play("mine isolene", "discard mission 1")
    assert (table.cards(), [sorted(table.discards)]) == ({}, list(load.values()))


def test_a_hold_may_be_emptied_before_a_gain_though_others_are_free():
    table = at_belt(cargo=["cubon", "cylium"]).play("make room")
    assert table.legal == {"discard cubon", "discard cylium"}
    table.play("discard cubon")  # the one gain on offer follows by itself
    assert (table.cargo(), table.actions_left) == (["cylium", "isolene"], 2)


def test_after_making_room_something_must_be_taken():
    table = position(on="Derelict", lying=["cubon", "isolene"], cash_here=2, cargo=["cylium"]).play("make room")
    assert table.legal == {"loot cubon", "loot isolene"}
    assert "end turn" in table.play("loot cubon").legal


def test_room_may_be_made_for_a_package_but_not_for_a_supply_mission():
    assert "make room" in position(on="Resort", offers=["Mail Sack"], cargo=["cubon"]).legal
    assert "make room" not in position(on="Resort", offers=["Vault Door"], cargo=["cubon"]).legal


def test_nothing_is_discarded_without_a_gain():
    table = position(on="Derelict", cash_here=2, cargo=["cubon"])
    assert not table.offered("discard") | table.offered("make room")


@pytest.mark.parametrize("cargo", [[], ["cubon"] * 3])
def test_room_is_not_made_in_empty_or_full_holds(cargo):
    assert "make room" not in at_belt(cargo=cargo).legal


def test_room_may_be_made_before_the_drills_second_tile():
    table = at_belt(cargo=["cubon"], upgrades=["Drill"]).play("mine isolene", "make room", "discard cubon")
    assert (table.cargo(), table.actions_left) == (["isolene", "isolene"], 2)


def test_a_package_collected_with_full_holds_needs_a_discard():
    table = position(on="Resort", offers=["Mail Sack"], cargo=["cubon"] * 3).play("collect offer 1", "discard cubon")
    assert (table.cargo(), table.cards()) == (["cubon"] * 2, {"Mail Sack": "hold"})


@pytest.mark.parametrize("card", ["Auditor", "The Geek"])
def test_a_passenger_needs_a_spare_bed_or_a_luxury_cabin(card):
    assert not position(on="Resort", offers=[card]).offered("collect")
    for upgrade, berth in ("Spare Bed", "bed"), ("Luxury Cabin", "cabin"):
        assert position(on="Resort", offers=[card], upgrades=[upgrade]).play("collect offer 1").cards() == {card: berth}


def test_a_player_with_both_chooses_the_berth():
    table = position(on="Resort", offers=["Auditor"], upgrades=["Spare Bed", "Luxury Cabin"]).play("collect offer 1")
    assert table.legal == {"board in bed", "board in cabin"}
    assert (table.play("board in cabin").cards(), table.actions_left) == ({"Auditor": "cabin"}, 2)


@pytest.mark.parametrize(("upgrade", "berth"), [("Spare Bed", "bed"), ("Luxury Cabin", "cabin")])
def test_each_bed_or_cabin_holds_one_passenger(upgrade, berth):
    aboard = {"on": "Resort", "offers": ["Auditor"], f"in_{berth}": ["The Geek"]}
    one = position(upgrades=[upgrade], **aboard).play("collect offer 1")
    assert one.legal == {"discard mission 1", "discard geek tourist"}
    assert one.play("discard geek tourist").cards() == {"Auditor": berth}
    two = position(upgrades=[upgrade] * 2, **aboard).play("collect offer 1")
    assert (two.cards(), two.offered("discard")) == ({"Auditor": berth, "The Geek": berth}, set())


def test_a_spare_bed_provides_no_space_of_its_own():
    table = position(on="Resort", offers=["Auditor"], upgrades=["Spare Bed"], cargo=["cubon"] * 3)
    assert table.play("collect offer 1").legal == {"discard cubon", "discard mission 1"}


def test_a_cabin_holds_nothing_but_a_passenger():
    table = position(on="Resort", offers=["Mail Sack"], upgrades=["Luxury Cabin"], cargo=["cubon"] * 3)
    assert table.play("collect offer 1").legal == {"discard cubon", "discard mission 1"}


def test_a_passenger_does_not_change_berth_at_will():
    table = position(on="Resort", offers=["Auditor"], upgrades=["Spare Bed", "Luxury Cabin"], in_bed=["The Geek"])
    assert not table.offered("rehouse")
    assert not table.play("collect offer 1", "board in bed").offered("rehouse")
