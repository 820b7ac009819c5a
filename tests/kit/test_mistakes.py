"""A mistake gets one line, which names the author's."""

import pytest

from moondog import Game, kit
from tests.kit import pigs
from tests.kit.pigs import MARK

LINE = "state.turn_total += die"
ABOVE = (
    "GOAL = 100",
    """import math
import numpy as np

GOAL, FACES, PRICES = 100, [1, 2], {0: 1}


def helper(die: int) -> int:
    return die""",
)


def message_for(tmp_path, *changes):
    path, line = pigs.write(tmp_path, *changes)
    with pytest.raises(kit.RuleError) as caught:
        Game(pigs.imported(path), {}).new_state(0)
    assert str(caught.value).startswith(f"{line}: in "), caught.value
    assert "\n" not in str(caught.value)
    assert len(str(caught.value).removeprefix(line)) < 300
    return str(caught.value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("die += state.turn_totl", "State has no field turn_totl (did you mean turn_total?)"),
        ("state.turn_totl = die", "State has no field turn_totl (did you mean turn_total?)"),
        ("die = dye", "name 'dye' is not defined"),
        ("die = helper(die)", "helper needs @rule"),
        ("die = FACES[0]", "no lists"),
        ("die = PRICES[0]", "cannot use PRICES, which is a dict"),
        ("die = [1, 2, die][die]", "no lists"),
        ("die = np.zeros(3).size", "cannot do zeros(int)"),
        ("die = len(f'{die}')", "no lists"),
        ("die = kit.below(6)", "below takes (stream, count)"),
        ("die = kit.below(state, 6)", "below takes (stream, count)"),
        ("die = kit.below(state.chance, sides=6)", "below takes (stream, count)"),
        ("die = int(math.exp(die))", "which a GPU lacks"),
        ("print(die)", "which a GPU lacks"),
        ("raise ValueError('no')", "cannot raise"),
        ("assert die < 7", "cannot raise or assert"),
        ("die = state.banked[0:1]", "cannot do"),
        ("state.banked = die", "cannot do"),
        ("die = sum(each for each in state.banked)", "cannot do"),
        ("return die", "is declared to return None"),
        ("die = Action.PASS", "PASS"),
    ],
)
def test_a_line_that_does_not_compile(tmp_path, code, message):
    assert message in message_for(tmp_path, *ABOVE, LINE, code + MARK)


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("state: State, pack: kit.Record, action) -> None:", "the parameter action needs an annotation"),
        ("state: State, pack: kit.Record, action: int):", "its result, such as -> None, needs an annotation"),
        ("state: State, pack: kit.Record, action: str) -> None:", "rules have no str"),
        ("state: State, action: int) -> None:", "it must take (state: a Record, pack: a Record, action: int)"),
        ("state: Observation, pack: kit.Record, action: int) -> None:", "is given a State"),
        ("state: State, pack: Observation, action: int) -> None:", None),
    ],
)
def test_a_signature_that_does_not_fit(tmp_path, signature, message):
    changes = "state: State, pack: kit.Record, action: int) -> None:", signature + MARK
    if message is not None:
        assert message in message_for(tmp_path, *changes)
    else:
        with pytest.raises(kit.RuleError, match="the pack's own_bank is no option"):
            Game(pigs.imported(pigs.write(tmp_path, *changes)[0]), {})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name="pig"', 'name="Pig dice"', "small letters"),
        ("players=(2,)", "players=(1, 2)", "from 2 to 4"),
        ("players=(2,)", "players=2", r"such as \(2, 3\)"),
        ("State(kit.Header)", "State(kit.Record)", "subclass of Header"),
        ("    turn_total: kit.Int32", "    player: kit.Int32", "the Header already has player"),
        ("    turn_total: kit.Int32", "    turn_total: list[int]", "State.turn_total: rules have no list"),
        ("    turn_total: kit.Int32", "    turn_total: int = 5", "State.turn_total: .* takes no default"),
        (" = kit.sized(2)", "", "State.banked: .* needs its length"),
        ("own_turn: float", "own_turn: bool", "nothing but floats, or nothing but bytes"),
        ('HOLD = "hold"', 'HOLD = "hold {}", range(600)', "2 to 512 actions"),
        ("players=(2,)", 'options=[kit.Option.switch("reward", "")]', "names of their own"),
        ('rolls a {number}"', 'rolls {a} {b} {c} {d}"', "at most three"),
    ],
)
def test_a_definition_that_does_not_fit(tmp_path, old, new, message):
    with pytest.raises((TypeError, ValueError), match=message):
        pigs.imported(pigs.write(tmp_path, old, new)[0])
