"""The text, the data, the descriptions of actions and the events."""

import json

import pytest

from moondog.shackleton_base.model.terms import Good
from tests.shackleton_base.positions import position, random_play


def test_the_text_shows_the_crater_the_boards_and_each_base():
    table = position(
        leader="japan a",
        credits=5,
        reputation=3,
        structures={1: "dome"},
        housed={"dome": ["scientist"]},
        rivals=[{"structures": {1: "workshop"}, "goals": {"moon_mining": 1}}],
        crater={4: "engineer", 5: "technician"},
        tokens={1: "ice"},
    )
    table.rival.holds_on_rocket = 2
    text = table.state.to_text(0)
    for line in [
        "round 1 of 3. Player 0 to deploy an astronaut.",
        "[1 Ti*]",
        "D0 W1",
        "Ice Samples at 1/2",
        "Engineer in 4 (P1), Technician in 5 (nobody)",
        "1 for 3 VP (P1, 0 free), 3 for 6 VP (1 free)",
        "holds on this rocket, by seat [0, 2]",
        "Player 0: 0 VP, 3 Reputation, upkeep 2\n  Japan A: projects are cheaper by 1 Credit (3 with a Headquarters)",
        "(3 with a Headquarters)\n  stock: 5 Credits",
        "1 dome, 1 slot(s): 1 Scientist",
    ]:
        assert line in text


def test_the_data_tells_what_has_been_used_this_turn():
    table = position(reputation=4, rare_earth=1).play("engineer to corporate", "build panel", "gain titanium")
    assert table.state.to_dict(1)["decision"] == {
        "step": "corporation action",
        "about": "2 left",
        "astronaut": "Engineer",
        "panel_built": True,
        "reputation_actions_used": ["gain titanium"],
        "corners_used": [],
    }


def test_the_text_names_what_a_decision_is_about():
    table = position(titanium=1, powered=[3, 4]).play("engineer to build")
    assert "to choose a sector for the Dome." in table.state.to_text(0)
    assert "to take the Engineer's bonus in sector 4." in table.play("sector 4").state.to_text(0)
    assert "to place the token of Moon Mining." in table.play("place token of board 2").state.to_text(0)


def test_a_main_action_is_described_with_its_price():
    table = position(credits=9, structures={7: "dome"}, neutral=[1, 4], commands_used={"fund": 2})
    assert table.describe("engineer to slot 1") == (
        "Engineer to slot 1: activate sector(s) 1, 4, 7 for a fee of 6 Credits. "
        "After the round, the greatest total size of structures in this row wins the astronaut. "
        "As things stand, no player would get it. "
        "Net: -6 Credits, +2 Titanium, +1 Rare Earth"
    )
    assert table.describe("technician to fund").startswith(
        "Technician to fund a project for 2 Credits, with its bonus. "
    )


def test_a_structure_names_the_solar_panel_that_it_forces():
    table = position(titanium=1, rare_earth=1).play("engineer to build")
    words = table.describe("build dome")
    assert "Then, with no choice: Build a Solar Panel for 1 Rare Earth" in words
    assert "Net: -1 Titanium, -1 Rare Earth" in words


def test_a_command_names_the_only_structure_that_it_could_buy():
    words = position(titanium=1, powered=[3, 4]).describe("engineer to build")
    assert "Then, with no choice: Build a Dome for 1 Titanium" in words
    assert "-1 Titanium" in words.partition("Net: ")[2]


def test_a_structure_that_a_leader_pays_for_in_credits_says_so():
    table = position(leader="usa a", credits=15, structures={1: "dome"}, powered=[3, 4])
    assert table.describe("engineer to build").endswith("Build a Dome for 3 Credits. Net: -3 Credits")


def test_a_turn_that_leaves_too_few_credits_for_the_upkeep_says_what_that_costs():
    setting = {"credits": 4, "structures": {7: "dome", 9: "workshop"}, "neutral": [1]}
    warning = "you will have 1 Credit for an upkeep of 3 (each that you still lack after your income costs 1 Reputation"
    assert warning in position(**setting, deploy=["engineer"]).describe("engineer to slot 1")
    assert warning in position(**setting).describe("engineer to slot 1")  # this is the step that falls short
    assert "upkeep" not in position(**setting | {"credits": 6}).describe("engineer to slot 1")


def test_waiting_for_a_higher_goal_is_not_offered_as_such_in_the_last_turn():
    table = position(structures={1: "dome"}, holds_filled=1, round=3, deploy=["technician"])
    assert "the VP of these goals are lost" in table.play("technician to slot 1").describe("done")


def test_a_project_is_described_with_the_players_own_price():
    table = position(credits=9, leader="japan a").play("engineer to fund")
    expected = "Fund Survey Blast (5 VP at the end; at once, 1 Titanium, 2 Helium-3) for 3 Credits, 1 Energy"
    assert table.describe("fund board 2 offer 1") == f"{expected}. Net: -3 Credits, +1 Titanium, +2 Helium-3, -1 Energy"


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("engineer to slot 1", ["a fee of 3 Credits", "Net: -3 Credits, +1 Titanium, +1 Rare Earth, +1 Helium-3"]),
        ("technician to slot 1", ["a fee of 3 Credits", "you would get it", "Net: +3 Credits"]),
        (
            "scientist to slot 1",
            ["one token for each sector, and none twice: Bookings or Ice Samples", "Net: -3 Credits"],
        ),
        ("scientist to slot 10", ["activate nothing", "the Gateway would get it"]),
        ("technician to fund", ["then pay for the project", "Bonus: one Corporation action"]),
    ],
)
def test_a_main_action_says_what_it_yields(action, words):
    options = {"structures": {7: "workshop"}, "projects": ["Tailings Sieve"], "tokens": {1: "ice", 6: "booking"}}
    text = position(credits=9, rivals=[{"structures": {1: "dome"}}], **options).describe(action)
    assert all(each in text for each in words), text


def test_an_astronaut_is_promised_only_if_there_is_one_to_take():
    texts = [position(gateway=gateway).describe("scientist to corporate") for gateway in ([], ["engineer"])]
    assert ["+1 Astronaut" in text for text in texts] == [False, True]


def test_a_structure_says_what_it_gives():
    table = position(structures={1: "central laboratory"}, powered=[2, 3], titanium=5, rare_earth=5).play(
        "scientist to build"
    )
    assert "Bonus: 2 Credits" in table.describe("build dome")
    assert "mines its sector and pays 3 Credits" in table.describe("build top laboratory")
    assert "Net: +3 Credits, +1 Rare Earth" in table.play("build top laboratory").describe("sector 2")


def test_a_panel_says_its_reputation_and_a_post_its_income():
    table = position(rare_earth=1, energy=3).play("engineer to corporate")
    assert "Net: -1 Rare Earth, +2 Energy, +1 Reputation" in table.describe("build panel")
    table = position(gateway=["scientist"], structures={1: "dome"}).play("engineer to gateway")
    assert "income of 2 VP" in table.describe("house scientist in dome")


def test_a_board_action_counts_the_abilities_that_it_sets_off_and_describing_it_changes_nothing():
    table = position(projects=["Peer Review"], ice_samples=9, rock_samples=9, dust_samples=9)
    before = bytes(table.play("engineer to corporate").record)
    text = table.describe("hand in contract 1")
    assert bytes(table.record) == before
    printed = table.pack.research.contracts[table.record.open_contracts[0]].gain.amounts[Good.REPUTATION]
    assert f"+{printed + 1} Reputation" in text


def test_events_tell_a_turn_in_order():
    table = position(credits=6, neutral=[7], rivals=[{"structures": {1: "dome"}}]).play("engineer to slot 1")
    assert [event.text() for event in table.events] == [
        "Player 0 chooses: engineer to slot 1",
        "Player 0 pays Player 1 a fee of 3 Credits for sector 1",
        "Player 0 pays the bank a fee of 3 Credits for sector 7",
        "Player 0 gains 1 Titanium from the crater",
        "Player 0 gains 1 Rare Earth from the crater",
        "Player 1 begins turn 1 of the round",
    ]


@pytest.mark.parametrize("seed", range(6))
def test_events_account_for_every_good_that_changes_hands(seed):
    ledger = [[0] * len(Good) for _ in range(4)]
    for table in random_play(seed, players=2 + seed % 3):
        for event in table.events:
            amount = event.values.get("amount")
            if event.kind in ("gains", "pays", "loses"):
                good = table.names["good"].index(event.values["good"])
                ledger[event.seat][good] += amount if event.kind == "gains" else -amount
            elif event.kind in ("fee", "bank_fee"):
                ledger[event.seat][Good.CREDITS] -= amount
                if event.kind == "fee":
                    ledger[event.values["owner"]][Good.CREDITS] += amount
    for seat, agency in enumerate(table.agencies):
        assert ledger[seat][: Good.ENERGY] == list(agency.stock)
        assert (ledger[seat][Good.REPUTATION], ledger[seat][Good.VP]) == (agency.reputation, table.vp(seat))
    assert table.record.players + 2 + sum(each[Good.ENERGY] for each in ledger) == table.energy
    assert json.loads(json.dumps(table.state.to_dict())) == table.state.to_dict()
