import json

import pytest

from tests.space_dogsbody.positions import WILD, position, random_play

PIRATE = {"upgrades": ["Jolly Roger", "Laser"], "rivals": [{"cash": 2, "cargo": ["cubon"]}]}
FULL_SLOTS = {"on": "Machine Shop", "cargo": ["cylium", "cubon"], "upgrades": ["Spare Bed", "Luxury Cabin"]}


@pytest.mark.parametrize(
    ("setting", "actions", "words"),
    [
        ({}, ["move north"], "Move north to c2 (Trading Post)"),
        (
            {"on": "c3", "face_down": WILD},
            ["move north"],
            "Move north to c4 (face down): turns it face up, and it may be a Vortex, which costs a toll to leave",
        ),
        ({"on": "d2"}, ["warp"], "Warp to d4 (Wild Warpgate)"),
        ({"raiders": ["b2"]}, ["end turn", "raider east"], "Move the Raider at b2 east to c2 (Trading Post)"),
        (
            {"raiders": ["c1"], "cash": 21, "cargo": ["cubon"], "next_roll": 1},
            ["leave", "pay cash"],
            "Pay $3 to the Raiders",
        ),
        ({"on": "c4", "cash": 21, "cargo": ["cubon"]}, ["leave", "pay cubon"], "Pay Cubon to the Vortex"),
        ({"cash": 7}, ["deposit"], "Make a deposit: up to $7 goes where nobody can take it"),
        ({"on": "Wreck", "cash_here": 3}, ["loot cash"], "Loot $3"),
        ({"on": "Trading Post", "cash": 4}, ["buy isolene"], "Buy Isolene for $4: the Wholesale pays $2 for it"),
        (
            {"on": "Mineral Wholesale", "cargo": ["starbon"]},
            ["sell starbon"],
            "Sell Starbon for $3: reaches 1 on the Merchant track",
        ),
        (
            {"on": "Shipyard", "cargo": ["cubon"] * 2, "cash": 1, "market": True, "stock": {"cubon": 4}},
            ["install engineering bay"],
            "Install Engineering Bay for 2 Cubon and $1: two more slots; reaches 1 on the Hacker track",
        ),
        (
            FULL_SLOTS,
            ["install drill", "sacrifice spare bed"],
            "Sacrifice Spare Bed for Drill: you give up what it does (a hold can carry a Passenger)",
        ),
        (
            FULL_SLOTS | {"in_bed": ["Auditor"]},
            ["install drill", "sacrifice spare bed", "rehouse mission 1"],
            "Move Auditor into a Luxury Cabin",
        ),
        (
            {"on": "Resort", "offers": ["Oxygen Filters"], "face_down": WILD},
            ["collect offer 1"],
            "Collect Oxygen Filters (urgent to Research Outpost at ? for $10, $2 less each turn)",
        ),
        (
            {"missions": ["Tax Returns"], "upgrades": ["Business Cards"]},
            ["fulfil mission 1"],
            "Fulfil Tax Returns for $5: reaches 1 on the Freelancer track",
        ),
        (PIRATE, ["steal from rival 1: cash"], "Steal $2 from Player 1"),
        (PIRATE, ["steal from rival 1: cubon"], "Steal Cubon from Player 1"),
    ],
)
def test_a_description_says_what_the_action_does_here(setting, actions, words):
    table = position(**setting).play(*actions[:-1])
    assert table.describe_alone(actions[-1]) == words


@pytest.mark.parametrize(
    ("settings", "action", "text"),
    [
        (
            {
                "on": "Shipyard",
                "cargo": ["cylium", "cubon"],
                "upgrades": ["Luxury Cabin"],
                "in_cabin": ["The Geek"],
                "hacker": 1,
            },
            "install cargo bay",
            "for 1 Cylium, 1 Cubon: two more holds; reaches 2 on the Hacker track, which pays $2; a tip of $3",
        ),
        (
            {"on": "Mineral Wholesale", "cargo": ["starbon"], "merchant": 5},
            "sell starbon",
            "Sell Starbon for $3: reaches 6 on the Merchant track, which pays $10",
        ),
        (
            {"on": "Shipyard", "missions": ["Hull Patches"], "cargo": ["cubon"] * 2},
            "fulfil mission 1",
            "Fulfil Hull Patches for $5: hands over 2 Cubon; reaches 1 on the Freelancer track",
        ),
        (
            {"upgrades": ["Advertising Space", "Spare Bed"], "in_bed": ["The Geek"]},
            "end turn",
            "End the turn: $2 of income",
        ),
        ({"on": "Dust Belt"}, "prospect", "Prospect, refilling this belt: draws 3 from the yellow bag"),
        ({"on": "Dust Belt", "lying": ["isolene"]}, "mine isolene", "Mine Isolene: the Wholesale pays $2 for it"),
        ({"raiders": ["c1"], "cash": 11}, "leave", "a 5 in 6 chance that the Raiders take $2"),
        (
            {"on": "c3", "raiders": ["b3"]},
            "move west",
            "a Raider is there, and may take a tile or a tenth of your cash when you leave",
        ),
        (
            {"on": "Dust Belt", "lying": ["cubon"], "missions": ["Hull Patches"]},
            "mine cubon",
            "a mission of yours needs this kind",
        ),
        ({"raiders": ["c1"]}, "leave", "there is nothing to pay with"),
        ({"on": "Dark Vortex", "cash": 2}, "leave", "the Vortex asks for $2"),
        ({"on": "Dark Vortex", "cash": 2, "cargo": ["cubon"]}, "leave", "the Vortex asks for a tile"),
        ({"on": "Dark Vortex", "cash": 5, "cargo": ["cubon"]}, "leave", "the Vortex asks for a tile or $4"),
        (
            {"on": "Shipyard", "cargo": ["cylium", "cubon"], "upgrades": ["Cargo Bay"] * 2, "hacker": 7},
            "install cargo bay",
            "sacrifice an upgrade; it replaces one of the two",
        ),
    ],
)
def test_a_description_gives_the_yield(settings, action, text):
    assert position(**settings).describe_alone(action).endswith(text)


def test_an_upgrade_names_the_one_that_it_would_destroy():
    table = position(on="Shipyard", cargo=["cylium", "cubon"], upgrades=["Business Cards", "Business Cards"])
    words = table.describe("install cargo bay")
    assert "Then, with no choice: Sacrifice Business Cards for Cargo Bay" in words
    assert "-1 Business Cards" in words.partition("Net: ")[2]


def test_a_tile_that_must_be_discarded_again_is_no_gain():
    words = position(on="Slag Belt", lying=["cubon"], cargo=["cubon"] * 3).describe("mine cubon")
    assert "your holds are full" in words
    assert "Then, with no choice: Discard Cubon" in words
    assert "Net" not in words


def test_an_upgrade_that_cannot_be_afforded_is_listed_with_its_cost():
    assert "Install Cargo Bay: it costs 1 Cylium, 1 Cubon" in position(on="Shipyard").state.refusals()


@pytest.mark.parametrize("market", [False, True])
def test_in_random_play_descriptions_differ_and_the_data_is_json(market):
    for table in random_play(6, 300, players=3, market=market):
        state = table.state
        assert len({state.describe(action) for action in state.legal_actions()}) == len(table.legal)
        data = state.to_dict(0)
        assert json.loads(json.dumps(data)) == data


def test_the_text_shows_a_ship():
    table = position(
        on="b2",
        cash=7,
        bank=12,
        cargo=["cubon"],
        upgrades=["Spare Bed"],
        missions=["Vault Door"],
        in_bed=["The Geek"],
        merchant=4,
    )
    assert (
        "Player 0 at b2: $7 on board, $12 in the bank\n"
        "  upgrades: 1 Spare Bed; free slots: 1\n"
        "  resources: 1 Cubon; free holds: 1 of 3\n"
        "  reputation: sheriff 0, merchant 4, freelancer 0, hacker 0\n"
        "  mission 1: Vault Door (1 Cubon, 1 Starbon to Galactic Bank at c1 for $7)\n"
        "  The Geek (geek tourist), in a bed\n"
    ) in table.state.to_text(0)
    assert "Player 0 at b2: $7 on board, $12 in the bank" in table.state.to_text(1)


def test_the_map_has_north_at_the_top_and_shows_face_down_tiles_only_without_a_viewer():
    table = position(on="a5", raiders=["a5", "c5"], face_down=["Wreck"])

    def top_row(viewer):
        lines = table.state.to_text(viewer).splitlines()[3:5]
        return [[cell.strip() for cell in line.split("|")[1:4]] for line in lines]

    assert top_row(0) == [["Glitter Belt", "Dark Vortex", "(?)"], ["P0 R1", "", "R2"]]
    assert top_row(None)[0][2] == "(Wreck)"


def test_the_text_shows_what_the_reputation_tracks_pay():
    line = "Merchant track: $2 at 3, $5 at 6 ($5 more for the first), $5 at 12 ($2 more for the first)"
    assert line in position().state.to_text(0).splitlines()


def test_the_text_says_that_something_must_be_taken_after_making_room():
    table = position(on="Dust Belt", lying=["cubon", "isolene"], cargo=["cylium"]).play("make room")
    assert "Player 0 to take something on board. Actions left: 3." in table.state.to_text(0)


def test_the_data_says_where_a_boost_stands():
    table = position(on="c3", upgrades=["Booster"])
    stages = []
    for action in "move north", "boost away", "boost south":
        turn = table.play(action).state.to_dict(0)["turn"]
        stages.append((turn["can_boost"], turn["boosting"]))
    assert stages == [(True, False), (False, True), (False, False)]


def test_the_text_announces_the_last_turn_and_then_the_winner():
    table = position(on="Wreck", cash=39, cash_here=1).play("loot cash")
    assert table.state.to_text(1).splitlines()[0].endswith("This is the last turn.")
    assert table.play("end turn").state.to_text(1).splitlines()[0].endswith("Player 0 won.")


def test_events_tell_a_step_in_order_with_its_forced_choices():
    table = position(on="c3", raiders=["c3"], cash=21, next_roll=3).play("leave", "move west")
    assert [event.text(1) for event in table.events] == [
        "Player 0 chooses: leave",
        "Player 0 rolls a 3",
        "Player 0 has no choice: pay cash",
        "Player 0 pays $3",
        "Player 0 chooses: move west",
        "Player 0 arrives at b3, Dust Belt",
    ]
