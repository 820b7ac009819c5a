import json

import pytest

from tests.shackleton_base.contract import hidden_facts
from tests.shackleton_base.positions import Base, position
from tests.support.frequencies import assert_drawn_from

SECRETIVE = ["selenium_research", "sky_watch", "moon_mining"]


def test_a_player_is_shown_the_two_visible_projects_but_not_the_deck():
    table = position(corporations=SECRETIVE)
    seen = json.dumps(table.state.to_dict(0)) + table.state.to_text(0)
    assert "Regolith Kiln" in seen
    assert "Tailings Sieve" not in seen
    assert table.state.to_dict()["corporations"][0]["deck"][0] == "Tailings Sieve"


def test_later_shuttles_and_undrawn_cards_show_only_in_the_full_position():
    def secrets(data):
        _, selenium, sky_watch = data["corporations"]
        return [data["later_shuttles"], selenium["contract_deck"], sky_watch["asteroid_deck"]]

    state = position(corporations=SECRETIVE).state
    assert secrets(state.to_dict(1)) == [None] * 3
    assert list(map(len, secrets(state.to_dict()))) == [10, 21 - 3, 9]


@pytest.mark.parametrize(
    ("kind", "pile", "cards"),
    [("project decks", 0, range(2, 8)), ("shuttles", 2, range(10, 15)), ("asteroids", 0, range(9))],
)
def test_any_undrawn_card_is_as_likely_as_another_to_come_next(kind, pile, cards):
    state = position(corporations=SECRETIVE).state
    draws = [hidden_facts(state.determinize(0, seed), 0)[kind][pile][0] for seed in range(400)]
    assert_drawn_from(draws, dict.fromkeys(cards, 1))


def test_redrawing_keeps_what_has_been_revealed():
    state = position(corporations=SECRETIVE).maintenance().state
    assert all(state.determinize(0, seed).to_dict(0) == state.to_dict(0) for seed in range(5))


def test_the_deal_reports_only_what_is_face_up():
    table = Base(corporations=SECRETIVE)
    table.game.new_state(0, table.events)
    kinds = [event.kind for event in table.events]
    counts = [kinds.count(kind) for kind in ("project_revealed", "contract_revealed", "shuttle_revealed", "asteroid")]
    assert counts == [6, 3, 0, 0]
