import pytest

from tests.space_dogsbody.positions import TILES, position

GEEK, CONSUMERIST, THRILL_SEEKER, CURIOUS = TOURISTS = [
    "The Geek",
    "The Consumerist",
    "The Thrill-Seeker",
    "The Curious Tourist",
]
WEAPON = ["Double Laser"]

# Each deed: who tips for it and how much, the position, and the actions.
DEEDS = {
    "install": (GEEK, 3, {"on": "Shipyard", "cargo": ["cubon"] * 2}, ["install engineering bay"]),
    "install twice": (
        GEEK,
        3,
        {"on": "Shipyard", "cargo": ["cubon"] * 4, "upgrades": ["Cargo Bay"]},
        ["install engineering bay"] * 2,
    ),
    "buy": (CONSUMERIST, 2, {"on": "Trading Post", "cash": 9}, ["buy cubon"]),
    "sell": (CONSUMERIST, 2, {"on": "Mineral Wholesale", "cargo": ["cubon"]}, ["sell cubon"]),
    "buy twice": (CONSUMERIST, 2, {"on": "Trading Post", "cash": 9}, ["buy cubon"] * 2),
    "destroy a raider": (THRILL_SEEKER, 2, {"raiders": ["c1"], "upgrades": WEAPON}, ["destroy raider"]),
    "destroy two": (THRILL_SEEKER, 2, {"raiders": ["c1"] * 2, "upgrades": WEAPON}, ["destroy raider"] * 2),
    "destroy the lair": (
        THRILL_SEEKER,
        2,
        {"on": "Pirate Lair", "lair_stands": True, "upgrades": WEAPON, "next_roll": 6},
        ["destroy lair"],
    ),
    "miss the lair": (
        None,
        0,
        {"on": "Pirate Lair", "lair_stands": True, "upgrades": WEAPON, "next_roll": 1},
        ["destroy lair"],
    ),
    "explore twice": (CURIOUS, 1, {"on": "a3", "face_down": ["Chop Shop", "Glitter Belt"]}, ["move north"] * 2),
    "explore the last space": (CURIOUS, 1, {"on": "a3", "face_down": ["Chop Shop"]}, ["move north"]),
    "warp when all is explored": (CURIOUS, 1, {"on": "Wild Warpgate"}, ["warp"]),
    "warp while a space is face down": (None, 0, {"on": "Wild Warpgate", "face_down": ["Wreck"]}, ["warp"]),
    "explore the last space and warp": (
        CURIOUS,
        1,
        {"on": "d3", "face_down": ["Wild Warpgate"]},
        ["move north", "warp"],
    ),
    "move among face-up spaces": (None, 0, {"on": "a3", "face_down": ["Wreck"]}, ["move north"]),
    "mine": (None, 0, {"on": "Dust Belt", "lying": ["cubon"]}, ["mine cubon"]),
}


def hosting(tourist, upgrades=(), **others):
    return position(upgrades=["Spare Bed", *upgrades], in_bed=[tourist], **others)


def income(table):
    before = table.ship.cash
    return table.play("end turn").ship.cash - before


@pytest.mark.parametrize("tourist", TOURISTS)
def test_a_tourist_pays_one_dollar_in_a_bed_and_two_in_a_cabin(tourist):
    assert income(hosting(tourist)) == 1
    assert income(position(upgrades=["Luxury Cabin"], in_cabin=[tourist])) == 2


@pytest.mark.parametrize("deed", DEEDS)
def test_each_tourist_tips_once_for_their_own_condition_and_no_other(deed):
    tipper, tip, setting, actions = DEEDS[deed]
    paid = {tourist: income(hosting(tourist, **setting).play(*actions)) for tourist in TOURISTS}
    assert paid == {tourist: 1 + tip * (tourist == tipper) for tourist in TOURISTS}


def test_a_tip_is_for_this_turns_deeds_only():
    table = hosting(CONSUMERIST, on="Trading Post", cash=3).play("buy cubon").next_turn()
    assert (table.ship.cash, income(table)) == (3, 1)


def test_the_curious_tourist_turns_to_warps_in_the_turn_after_the_last_space_is_explored():
    table = hosting(CURIOUS, on="d3", face_down=["Wild Warpgate"]).play("move north").next_turn()
    assert income(table.play("warp")) == 2


def test_a_tourist_pays_in_the_turn_of_boarding():
    assert income(position(on="Resort", offers=[GEEK], upgrades=["Spare Bed"]).play("collect offer 1")) == 1


def test_all_income_adds_up():
    upgrades = ["Engineering Bay", "Spare Bed", "Luxury Cabin", "Advertising Space"]
    assert income(position(upgrades=upgrades, in_bed=[GEEK], in_cabin=[CURIOUS])) == 1 + 2 + 1


def test_tourists_stay_on_board_and_are_never_fulfilled():
    assert not [tile for tile in TILES if hosting(GEEK, on=tile).offered("fulfil")]
    assert hosting(GEEK).next_turn().next_turn().cards() == {GEEK: "bed"}
