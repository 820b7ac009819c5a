from functools import partial

import pytest

from tests.shackleton_base import corporate
from tests.shackleton_base.corporate import effect, final_scoring, goals_on_offer, token_gives
from tests.shackleton_base.positions import TOKENS, Base

NAME = "selenium_research"
position = partial(corporate.with_corporation, NAME)
SAMPLES = {"ice", "rock", "dust"}


def with_contracts(*names, left=18, **setup):
    """The first three are open, and the others lie on top of a deck of `left` cards."""
    table = position(**setup)
    named = [table.names["contract"].index(name) for name in names]
    rest = [card for card in range(21) if card not in named]
    table.record.contracts[:21] = rest[: 18 - left] + named + rest[18 - left :]
    table.record.contracts_drawn = 21 - left
    table.record.open_contracts[:] = table.record.contracts[18 - left : 21 - left]
    return table


def open_contracts(table):
    return [table.names["contract"][card] for card in table.record.open_contracts if card >= 0]


@pytest.mark.parametrize("kind", sorted(SAMPLES))
def test_a_token_gives_a_sample_of_its_kind(kind):
    assert token_gives(NAME, kind) == {f"{kind}_samples": 1}


def test_one_kind_starts_in_the_crater_and_the_other_two_alternate_on_the_board():
    deals = set()
    for seed in range(30):
        table = Base(seed, corporations="first_game")
        (placed,) = SAMPLES & set(table.tokens.values())
        board = [TOKENS[kind] for kind in table.board(NAME).tokens]
        assert board[:2] == board[2:]
        assert {placed, *board[:2]} == SAMPLES
        deals.add((placed, board[0]))
    assert len(deals) == 6


def test_handing_in_a_contract_spends_its_samples_for_its_reward():
    table = with_contracts("Ice Cores", "Lunar Origins", ice_samples=1, rock_samples=1, dust_samples=1)
    change = effect(table, "engineer to corporate", "hand in contract 2")
    assert change == {"ice_samples": -1, "rock_samples": -1, "dust_samples": -1, "vp": 6, "reputation": 2}
    assert table.agency.contracts == 1


def test_only_open_contracts_whose_samples_are_in_stock_are_offered():
    table = with_contracts("Rocket Fuel", "Ice Cores", "Frost Heave", "Quick Assay", ice_samples=2)
    assert table.play("engineer to corporate").offered("hand in") == {"hand in contract 2"}


def test_a_contract_handed_in_is_replaced_at_once():
    table = with_contracts("Rocket Fuel", "Ice Cores", "Frost Heave", "Quick Assay", ice_samples=3)
    table.play("engineer to corporate", "hand in contract 2")
    assert open_contracts(table) == ["Rocket Fuel", "Quick Assay", "Frost Heave"]
    assert effect(table, "hand in contract 2") == {"ice_samples": -1, "vp": 2, "credits": 1}


def test_an_empty_deck_leaves_the_place_of_a_contract_empty():
    table = with_contracts("Quick Assay", "Swab Test", "Thin Section", left=0, ice_samples=9)
    table.play("engineer to corporate", "hand in contract 1")
    assert open_contracts(table) == ["Swab Test", "Thin Section"]
    assert not table.offered("hand in")


def test_maintenance_replaces_all_three_contracts():
    table = with_contracts("Ice Cores", "Cold Traps", "Seal Wear", "Polar Atlas", "Swab Test", "Lung Study")
    assert open_contracts(table.maintenance()) == ["Polar Atlas", "Swab Test", "Lung Study"]


def test_maintenance_keeps_the_contracts_that_the_deck_cannot_replace():
    table = with_contracts("Ice Cores", "Cold Traps", "Seal Wear", "Polar Atlas", left=1)
    assert open_contracts(table.maintenance()) == ["Polar Atlas", "Cold Traps", "Seal Wear"]


def test_in_maintenance_each_laboratory_gives_a_sample_of_its_owners_choice():
    own = {1: "top laboratory", 2: "bottom laboratory", 3: "workshop"}
    table = position(structures=own, rivals=[{"structures": {4: "central laboratory"}}]).maintenance()
    assert table.legal == {"take ice sample", "take rock sample", "take dust sample"}
    table.play("take ice sample", "take dust sample", "take rock sample")
    assert [table.stock(0), table.stock(1)] == [{"ice_samples": 1, "dust_samples": 1}, {"rock_samples": 1}]
    assert not table.offered("take")


@pytest.mark.parametrize(("contracts", "vp"), [(0, []), (1, [3]), (2, [3, 6]), (3, [3, 6]), (4, [3, 6, 10])])
def test_goals_count_contracts(contracts, vp):
    assert goals_on_offer(position(contracts=contracts), NAME) == vp


def test_final_scoring_multiplies_contracts_by_laboratories():
    own = {1: "top laboratory", 2: "central laboratory", 3: "dome"}
    assert final_scoring(NAME, contracts=3, structures=own, rivals=[{"contracts": 4}]) == [6, 0]


def test_final_scoring_pays_for_each_leftover_set_of_all_three_samples():
    rival = {"ice_samples": 5, "rock_samples": 5}
    assert final_scoring(NAME, ice_samples=2, rock_samples=4, dust_samples=3, rivals=[rival]) == [2 * 3, 0]
