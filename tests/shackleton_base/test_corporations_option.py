import itertools

import pytest

import moondog
from moondog.shackleton_base.packs.options import CORPORATIONS, NAMES
from tests.support.frequencies import assert_drawn_from

FIRST = ("artemis_tours", "moon_mining", "selenium_research")
LAST = ("sky_watch", "space_robotics", "to_mars")


def triples(count, **options):
    game = moondog.load("shackleton_base", **options)
    return [tuple(NAMES[board.corporation] for board in game.new_state(seed)._record.boards) for seed in range(count)]


def test_by_default_any_of_the_35_triples_is_equally_likely():
    assert_drawn_from(triples(3500), dict.fromkeys(itertools.combinations(NAMES, 3), 1))


def test_the_first_game_has_the_three_that_the_rules_recommend():
    assert set(triples(10, corporations="first_game")) == {FIRST}


@pytest.mark.parametrize("form", [list, tuple, set, lambda names: names[::-1]])
def test_three_names_fix_the_triple_and_their_order_does_not_matter(form):
    assert set(triples(10, corporations=form(LAST))) == {LAST}


def test_a_list_of_triples_is_drawn_from():
    assert_drawn_from(triples(200, corporations=["first_game", LAST]), {FIRST: 1, LAST: 1})


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("to_mars", "corporations must be"),
        ([], "corporations must be"),
        (None, "corporations must be"),
        (LAST[:2], "corporations must be"),
        ([*LAST, "moon_mining"], "corporations must be"),
        (["to_mars", "to_mars", "sky_watch"], "must differ"),
        (["to_mars", "to_venus", "sky_watch"], "to_venus"),
        ([LAST, LAST[::-1]], "same triple twice"),
    ],
)
def test_anything_else_is_refused_with_the_reason(value, complaint):
    with pytest.raises(ValueError, match=complaint):
        moondog.load("shackleton_base", corporations=value)


@pytest.mark.parametrize(
    ("text", "expected"), [("first_game", {FIRST}), (",".join(LAST), {LAST}), (",".join(FIRST + LAST), {FIRST, LAST})]
)
def test_the_command_line_takes_names_with_commas(text, expected):
    assert set(triples(30, corporations=CORPORATIONS.from_text(text))) == expected
