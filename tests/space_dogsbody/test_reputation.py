import pytest

from tests.space_dogsbody.positions import position

# For each track, a deed that advances it one space, and what the deed itself pays.
DEEDS = {
    "sheriff": ({"raiders": ["c1"], "upgrades": ["Double Laser"]}, "destroy raider", 2),
    "merchant": ({"on": "Mineral Wholesale", "cargo": ["cubon"]}, "sell cubon", 1),
    "freelancer": ({"on": "Colony", "missions": ["Mail Sack"]}, "fulfil mission 1", 3),
    "hacker": ({"on": "Shipyard", "cargo": ["cylium", "cubon"]}, "install cargo bay", 0),
}
# The highlighted spaces, each with its cash and its bonus for the first there.
HIGHLIGHTS = {
    "sheriff": {1: (2, 0), 3: (3, 2), 6: (5, 2)},
    "merchant": {3: (2, 0), 6: (5, 5), 12: (5, 2)},
    "freelancer": {2: (2, 0), 4: (3, 2), 7: (5, 2)},
    "hacker": {2: (2, 0), 4: (3, 2), 7: (5, 2)},
}


def advance(track, marker, rivals_marker=0):
    setting, action, _ = DEEDS[track]
    return position(rivals=[{}, {track: rivals_marker}], **setting, **{track: marker}).play(action)


def reward(track, marker, rivals_marker=0):
    return advance(track, marker, rivals_marker).ship.cash - DEEDS[track][2]


def sell_two_cubon(**others):
    return position(on="Mineral Wholesale", cargo=["cubon"] * 2, **others).play("sell cubon", "sell cubon")


def test_the_merchant_example_of_the_rules():
    table = sell_two_cubon(merchant=4)
    assert (table.reputation("merchant"), table.ship.cash, table.actions_left) == (6, 2 + 5 + 5, 2)


def test_passing_a_highlighted_space_pays_like_landing_on_it():
    table = sell_two_cubon(merchant=5)
    assert (table.reputation("merchant"), table.ship.cash) == (7, 2 + 5 + 5)


@pytest.mark.parametrize("track", DEEDS)
def test_a_deed_advances_its_own_track_one_space(track):
    table = advance(track, 0)
    assert {each: table.reputation(each) for each in DEEDS} == {each: int(each == track) for each in DEEDS}


def test_destroying_the_lair_advances_sheriff():
    table = position(on="Pirate Lair", lair_stands=True, upgrades=["Double Laser"], next_roll=6).play("destroy lair")
    assert (table.reputation("sheriff"), table.ship.cash) == (1, 6 + 2)


@pytest.mark.parametrize("track", DEEDS)
def test_only_highlighted_spaces_pay_and_the_first_there_gets_the_bonus(track):
    spaces = range(1, max(HIGHLIGHTS[track]) + 1)
    paid = {space: cash for space in spaces if (cash := reward(track, space - 1, space - 1))}
    assert paid == {space: cash + bonus for space, (cash, bonus) in HIGHLIGHTS[track].items()}


@pytest.mark.parametrize("track", DEEDS)
def test_there_is_no_bonus_once_a_rival_has_reached_or_passed_the_space(track):
    for space, (cash, _) in HIGHLIGHTS[track].items():
        assert reward(track, space - 1, space) == reward(track, space - 1, max(HIGHLIGHTS[track])) == cash


@pytest.mark.parametrize("track", DEEDS)
def test_a_track_pays_nothing_after_its_third_highlighted_space(track):
    assert reward(track, max(HIGHLIGHTS[track])) == 0
