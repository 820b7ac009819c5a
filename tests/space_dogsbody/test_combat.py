import pytest

from tests.space_dogsbody.positions import position


def at_lair(**others):
    return position(on="Pirate Lair", lair_stands=True, **others)


def pirate(*victims, upgrades=("Jolly Roger", "Laser"), **others):
    return position(on="c3", upgrades=upgrades, rivals=[{"on": "c3"} | victim for victim in victims], **others)


@pytest.mark.parametrize("lasers", [["Laser", "Laser"], ["Double Laser"]])
def test_two_lasers_destroy_a_raider_in_the_same_space_for_its_bounty(lasers):
    table = position(on="c3", raiders=["c3", "a5"], upgrades=lasers, sheriff=1).play("destroy raider")
    assert (table.raiders, table.ship.cash, table.actions_left, table.rolls) == (["a5"], 2, 2, [])


@pytest.mark.parametrize(("raiders", "left"), [(["a5", "c3"], ["a5"]), (["c3", "c3"], ["c3"]), (["c3"], [])])
def test_one_action_destroys_one_raider(raiders, left):
    assert position(on="c3", raiders=raiders, upgrades=["Double Laser"]).play("destroy raider").raiders == left


def test_one_laser_destroys_nothing():
    assert not position(on="c3", raiders=["c3"], upgrades=["Laser"]).offered("destroy")
    assert not at_lair(upgrades=["Laser"]).offered("destroy")


def test_pirates_in_other_spaces_are_out_of_reach():
    assert not position(on="c5", raiders=["c4"], lair_stands=True, upgrades=["Double Laser"]).offered("destroy")


def test_the_lair_is_safe_while_a_raider_is_on_it():
    table = at_lair(raiders=["Pirate Lair"], upgrades=["Double Laser"])
    assert table.offered("destroy") == {"destroy raider"}
    assert table.play("destroy raider").offered("destroy") == {"destroy lair"}


@pytest.mark.parametrize("roll", [4, 5, 6])
def test_a_4_or_more_destroys_the_lair_for_good_and_leaves_two_red_tiles(roll):
    table = at_lair(upgrades=["Double Laser"], sheriff=1, next_roll=roll).play("destroy lair")
    assert (table.ship.cash, len(table.lying()), table.offered("destroy")) == (6, 2, set())
    assert set(table.lying()) <= {"isolene", "starbon", "diamantium"}
    assert table.play("end turn").rolls == [roll]


@pytest.mark.parametrize("roll", [1, 2, 3])
def test_a_lower_roll_only_spends_the_action(roll):
    table = at_lair(upgrades=["Double Laser"], next_roll=roll).play("destroy lair")
    assert (table.ship.cash, table.lying(), table.reputation("sheriff"), table.actions_left) == (0, [], 0, 2)
    assert "destroy lair" in table.legal


def test_the_thief_chooses_the_victim_and_the_tile():
    table = pirate({"cargo": ["cubon", "starbon"]}, {"cargo": ["isolene"], "cash": 1})
    assert table.offered("steal") == {
        "steal from rival 1: cubon",
        "steal from rival 1: starbon",
        "steal from rival 2: isolene",
        "steal from rival 2: cash",
    }
    table.play("steal from rival 1: starbon")
    assert (table.cargo(), table.cargo(1), table.actions_left) == (["starbon"], ["cubon"], 2)


@pytest.mark.parametrize("rogers", [1, 2])
@pytest.mark.parametrize(("cash", "stolen"), [(10, 3), (2, 2)])
def test_a_theft_takes_three_dollars_or_all_there_is_whatever_the_number_of_jolly_rogers(cash, stolen, rogers):
    table = pirate({"cash": cash}, upgrades=["Engineering Bay", "Laser"] + ["Jolly Roger"] * rogers)
    table.play("steal from rival 1: cash")
    assert (table.ship.cash, table.rival.cash) == (stolen, cash - stolen)
    assert table.state.scores().tolist() == [stolen, cash - stolen]


@pytest.mark.parametrize(
    ("own", "theirs", "allowed"),
    [
        ([], [], False),
        (["Laser"], [], True),
        (["Laser"], ["Laser"], False),
        (["Laser"], ["Double Laser"], False),
        (["Double Laser"], ["Laser"], True),
        (["Double Laser"], ["Laser", "Laser"], False),
    ],
)
def test_the_victim_must_have_fewer_lasers(own, theirs, allowed):
    assert bool(pirate({"cash": 5, "upgrades": theirs}, upgrades=["Jolly Roger", *own]).offered("steal")) == allowed


def test_stealing_needs_a_jolly_roger():
    assert not pirate({"cash": 5}, upgrades=["Double Laser"]).offered("steal")


def test_the_victim_must_be_in_the_same_space():
    assert not pirate({"cash": 5, "on": "c2"}).offered("steal")


def test_bank_accounts_and_packages_cannot_be_stolen():
    assert not pirate({"bank": 20, "missions": ["Mail Sack"]}).offered("steal")


def test_a_stolen_tile_needs_a_hold():
    table = pirate({"cargo": ["starbon"]}, cargo=["cubon"] * 3).play("steal from rival 1: starbon")
    assert table.legal == {"discard cubon", "discard starbon"}


def test_rivals_are_counted_from_the_thiefs_seat():
    table = pirate({}, {"upgrades": ["Jolly Roger", "Laser"]}, upgrades=[], cash=5).play("end turn", "end turn")
    assert table.offered("steal") == {"steal from rival 1: cash"}
    assert (table.play("steal from rival 1: cash").ship.cash, table.ships[2].cash) == (2, 3)
