from functools import partial

import pytest

from tests.shackleton_base import corporate
from tests.shackleton_base.corporate import effect, final_scoring, goals_on_offer, token_gives

NAME = "moon_mining"
position, acting = partial(corporate.with_corporation, NAME), partial(corporate.taking_actions, NAME)
PLENTY = {"helium": 20, "titanium": 20, "rare_earth": 20}


def ship(table, seat, holds):
    """Each hold takes a visit to the Gateway. The visitor is handed back, so there may be any number."""
    for _ in range(holds):
        table.next_turn(seat).play("engineer to gateway", "fill hold")
        table.record.gateway[0] = 0
        table.agencies[seat].to_deploy[0] += 1
    return table


def test_the_token_gives_helium():
    assert token_gives(NAME, "helium") == {"helium": 1}


@pytest.mark.parametrize(
    ("hold", "change"),
    [
        (1, {"helium": -1, "titanium": -1, "vp": 3, "credits": 3}),
        (2, {"helium": -1, "rare_earth": -1, "vp": 4, "credits": 2}),
        (3, {"helium": -2, "titanium": -1, "vp": 6}),
        (4, {"helium": -1, "titanium": -2, "vp": 4, "reputation": 1}),
        (5, {"helium": -2, "rare_earth": -1, "vp": 7}),
        (6, {"helium": -2, "titanium": -2, "vp": 7, "credits": 2}),
    ],
)
def test_a_player_fills_the_hold_after_those_that_rivals_filled(hold, change):
    table = ship(position(players=4, rivals=[PLENTY], **PLENTY), seat=1, holds=hold - 1)
    assert effect(table.next_turn(), "engineer to corporate", "fill hold") == change


def test_a_later_hold_cannot_be_filled_first():
    assert "fill hold" not in acting(helium=1, rare_earth=1).legal


@pytest.mark.parametrize(("players", "holds"), [(2, 4), (3, 5), (4, 6)])
def test_the_rocket_has_two_more_holds_than_players(players, holds):
    table = ship(position(players=players, **PLENTY), seat=0, holds=holds - 1)
    table.next_turn().play("engineer to corporate", "fill hold")
    assert table.offered("fill hold", "done") == {"done"}


@pytest.mark.parametrize(
    ("holds", "reputation"),
    [
        pytest.param([1, 2, 0], [0, 2, 0], id="the biggest shipper"),
        pytest.param([2, 2, 1], [2, 2, 0], id="all who tie"),
        pytest.param([0, 0, 0], [0, 0, 0], id="nobody for an empty rocket"),
    ],
)
def test_the_leaving_rocket_gives_reputation_to(holds, reputation):
    rich = PLENTY | {"credits": 9}
    table = position(rivals=[rich, rich], **rich)
    for seat, count in enumerate(holds):
        ship(table, seat, count)
    before = [table.reputation(seat) for seat in range(3)]
    table.maintenance().decline()
    assert [table.reputation(seat) - before[seat] for seat in range(3)] == reputation


def test_the_next_rocket_starts_empty_and_earlier_holds_count_only_for_goals():
    table = ship(position(rivals=[PLENTY], **PLENTY), seat=0, holds=2).maintenance().decline()
    ship(table, seat=1, holds=1)
    assert table.vp(1) == 3
    table.maintenance().decline()
    assert [table.reputation(0), table.reputation(1)] == [2, 2]
    assert [table.agency.holds_filled, table.rival.holds_filled] == [2, 1]


@pytest.mark.parametrize(("holds", "vp"), [(0, []), (1, [3]), (2, [3]), (3, [3, 6]), (4, [3, 6]), (5, [3, 6, 10])])
def test_goals_count_holds_filled(holds, vp):
    assert goals_on_offer(position(holds_filled=holds), NAME) == vp


def test_final_scoring_ranks_holds_and_pays_for_leftover_helium():
    rivals = [{"holds_filled": 5}, {"holds_filled": 1}, {"helium": 1}]
    assert final_scoring(NAME, holds_filled=2, helium=3, rivals=rivals) == [4 + 3, 8, 2, 1]
