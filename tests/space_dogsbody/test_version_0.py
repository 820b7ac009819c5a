"""Where version 0's rules and descriptions differ. `test_observation_v0` has its frozen observation."""

import functools
from collections import Counter

import pytest

import moondog
from tests.packs.editing import frozen_path
from tests.space_dogsbody import positions
from tests.space_dogsbody.positions import WILD, Dogsbody
from tests.space_dogsbody.test_hidden_facts import check_disturbed_twins
from tests.space_dogsbody.test_upgrades import SHOPS, install, ready_for

position = functools.partial(positions.position, version=0)


def test_its_spaces_are_frozen_and_version_1_only_adds_actions():
    old, new = moondog.load("space_dogsbody-v0"), moondog.load("space_dogsbody-v1")
    assert (old.version, old.num_actions, old.observation_size) == (0, 124, 776)
    assert new.action_names == (*old.action_names, *(f"keep ${kept}" for kept in range(40)))


def test_a_format_1_pack_still_opens():
    pack = frozen_path("space_dogsbody")
    assert "\nformat = 1\n" in pack.read_text()
    assert moondog.load("space_dogsbody-v0", content=pack).new_state(0).legal_actions()


def test_later_seats_put_all_their_starting_cash_on_board_or_in_the_bank():
    table = Dogsbody(version=0, players=4)
    for seat, choice in (1, "bank"), (2, "keep"), (3, "bank"):
        assert (table.player, table.legal) == (seat, {"keep starting cash", "bank starting cash"})
        table.play(f"{choice} starting cash")
    assert [(ship.cash, ship.bank) for ship in table.ships] == [(0, 0), (0, 2), (4, 0), (0, 6)]


def test_deposit_banks_all_the_cash_on_board():
    table = position(on="Galactic Bank", cash=7, bank=5).play("deposit")
    assert (table.ship.cash, table.ship.bank, table.actions_left) == (0, 12, 2)
    assert "deposit" not in table.legal


def test_a_player_with_forty_in_all_may_play_on_and_keep_the_balance_hidden():
    table = position(cash=10, bank=50).play("end turn", "conceal bank")
    assert (table.player, table.state.to_dict(1)["ships"][0]["bank"]) == (1, None)


def test_revealing_less_than_forty_only_makes_the_balance_public():
    table = position(cash=9, bank=30).play("end turn", "reveal bank")
    assert (table.player, table.state.to_dict(1)["ships"][0]["bank"]) == (1, 30)


@pytest.mark.parametrize("account", [{"bank": 1}, {"bank": 45}, {"bank": 2, "known_bank": 2}])
def test_whoever_has_banked_is_asked_to_reveal_whatever_the_total(account):
    table = position(**account).play("end turn")
    assert (table.player, table.legal) == (0, {"reveal bank", "conceal bank"})


def test_a_player_who_has_never_banked_is_not_asked():
    assert position(cash=39).play("end turn").player == 1


def test_nobody_may_reveal_between_actions():
    assert "reveal bank" not in position(cash=4, bank=36).legal


def test_the_game_is_truncated_as_a_tie_after_max_rounds():
    table = position(cash=30, max_rounds=2).play("end turn", "end turn", "end turn")
    assert table.player == 1
    table.play("end turn")
    assert (table.state.is_over, table.state.truncated, table.state.returns().tolist()) == (True, True, [0, 0])


@pytest.mark.parametrize(("seed", "players", "market"), [(5, 2, False), (2, 3, True)])
def test_a_rivals_balance_shows_in_no_view_and_leaves_no_trace_in_a_determinized_copy(seed, players, market):
    pairs = check_disturbed_twins(seed, 600, version=0, players=players, market=market)
    assert any(list(real.scores) != list(twin.scores) for real, twin in pairs)


def test_rivals_hear_of_a_deposit_but_not_of_the_amounts():
    events = position(cash=17, bank=6).play("deposit").events
    heard = [event.text(1) for event in events if event.visible_to(1)]
    assert heard == ["Player 0 chooses: deposit", "Player 0 makes a deposit"]
    assert events[-1].text(0) == "Player 0 banks $17 and now has $23 there"


def test_rivals_know_the_last_revealed_balance_and_the_number_of_deposits_since():
    table = position(cash=4, bank=6, upgrades=["Advertising Space"]).play("end turn", "reveal bank", "end turn")
    table.play("deposit").next_turn().play("deposit")
    seen = table.state.to_dict(1)["ships"][0]
    assert (seen["bank"], seen["known_bank"], seen["deposits_since"]) == (None, 6, 2)
    assert table.state.to_dict(0)["ships"][0]["bank"] == 12


def test_banked_starting_cash_is_public():
    table = Dogsbody(version=0).play("bank starting cash")
    assert table.state.to_dict(0)["ships"][1]["bank"] == 2
    assert {table.state.determinize(0, seed).scores()[1] for seed in range(10)} == {2}


def test_every_balance_is_public_once_the_game_is_over():
    table = position(bank=40, rivals=[{"bank": 33}]).play("end turn", "reveal bank")
    assert table.state.to_dict(0)["ships"][1]["bank"] == 33


def test_determinize_draws_each_unrevealed_deposit_evenly_from_1_to_20_dollars():
    table = position(bank=33, rivals=[{"bank": 99, "known_bank": 6}, {"bank": 99, "deposits": 2}])
    scores = [table.state.determinize(0, seed).scores().tolist() for seed in range(4000)]
    own, one, two = (Counter(column) for column in zip(*scores, strict=True))
    assert set(own) == {33}
    assert dict(one) == pytest.approx(dict.fromkeys(range(7, 27), 200), abs=60)
    assert (min(two), max(two)) == (2, 40)
    assert two[21] > 3 * two[4]


@pytest.mark.parametrize("upgrade", sorted(set(SHOPS) - {"Double Laser"}))
def test_no_ship_has_three_of_a_kind_even_by_sacrificing_one(upgrade):
    assert install(upgrade, version=0, upgrades=[upgrade]).upgrades() == [upgrade] * 2
    assert f"install {upgrade.lower()}" not in ready_for(upgrade, version=0, upgrades=[upgrade] * 2).legal


def test_no_laser_replaces_a_double_laser():
    assert "install laser" not in ready_for("Laser", version=0, upgrades=["Double Laser", "Drill"]).legal


def test_the_text_shows_a_rival_only_the_number_of_deposits():
    text = position(on="b2", cash=7, bank=12).state.to_text(1)
    assert "Player 0 at b2: $7 on board, $0 plus 1 deposit(s) in the bank" in text


@pytest.mark.parametrize(
    ("setting", "action", "words"),
    [
        ({"on": "c3", "face_down": WILD}, "move north", "Move north to c4 (face down)"),
        ({"cash": 7}, "deposit", "Put $7 in the bank"),
        ({"on": "Trading Post", "cash": 4}, "buy isolene", "Buy Isolene for $4"),
        ({"on": "Mineral Wholesale", "cargo": ["starbon"]}, "sell starbon", "Sell Starbon for $3"),
        ({"on": "Shipyard", "cargo": ["cubon"] * 2}, "install engineering bay", "Install Engineering Bay for 2 Cubon"),
        (
            {"missions": ["Tax Returns"], "upgrades": ["Business Cards"]},
            "fulfil mission 1",
            "Fulfil Tax Returns for $5",
        ),
    ],
)
def test_a_description_leaves_out_the_yield(setting, action, words):
    assert position(**setting).describe_alone(action) == words
