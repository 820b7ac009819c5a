"""A mistake gets one line, which names the author's."""

import pytest

import moondog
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
        ("die = PRICES[0]", "cannot use PRICES, which is a dict; use a table()"),
        ("die = [1, 2, die][die]", "no lists"),
        ("die = np.zeros(3).size", "cannot do zeros(int)"),
        ("die = len(f'{die}')", "no lists"),
        ("die = kit.below(6)", "below takes (stream: Stream, count: int)"),
        ("die = kit.below(state, 6)", "below takes (stream: Stream, count: int)"),
        ("die = kit.below(state.chance, sides=6)", "below takes (stream: Stream, count: int)"),
        ("die = int(math.exp(die))", "which a GPU lacks"),
        ("print(die)", "which a GPU lacks"),
        ("raise ValueError('no')", "cannot raise"),
        ("assert die < 7", "cannot raise or assert"),
        ("die = state.banked[0:1]", "there are no slices"),
        ("state.banked = die", "only an Array can be assigned"),
        ("die = sum(each for each in state.banked)", "write a for loop"),
        ("die = max(range(2), key=lambda seat: state.banked[seat])", "has no lambda"),
        ("die = state.banked.count(0)", "an Array has no count; write a for loop"),
        ("state.banked.append(die)", "keep a count beside it"),
        ("state.banked[0, 1] = die", "array[row][column]"),
        ("die = state.banked[die / 6]", "divide with //"),
        ("die = die.bit_count()", "write count_bits"),
        ("die = die**2", "write x * x"),
        ("die = np.random.randint(6)", "draw with below(state.chance, count)"),
        ("for die in reversed(range(6)): pass", "range(count - 1, -1, -1)"),
        ("die = State().turn_total", "write local(State)"),
        ("die = Action(0)", "use the number itself"),
        ("kit.shuffle(state.chance, state.banked, 0, 2)", "items: Array[UInt8]"),
        ("return die", "is declared to return None"),
        ("die = Action.PASS", "Action has no member PASS"),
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
        ("    turn_total: kit.Int32", "    turn_total: list[int]", "State.turn_total: rules have no list"),
        ("    turn_total: kit.Int32", "    turn_total: int = 5", "State.turn_total: .* takes no default"),
        (" = kit.sized(2)", "", "State.banked: .* needs its length"),
        ("kit.sized(2)", "kit.sized(4, 13)", r"`sized\(4, 13\)` goes with `Array\[Array\[...\]\]`"),
        ("kit.Array[kit.Int32]", "kit.Array[kit.Array[int]]", r"`sized\(2\)` goes with `Array\[...\]`"),
        ("kit.Array[kit.Int32]", "int", r"goes with `Array\[...\]`"),
        ("kit.Array[kit.Int32]", "kit.Array", "needs the type of its items"),
        ("kit.sized(2)", "kit.sized(5 / 2)", "a length is a whole number"),
        ("kit.sized(2)", "[0, 0]", r"needs its length, as in `= sized\(4\)`"),
        ("banked: kit.Array[kit.Int32] =", "banked =", "State.banked: a field needs its type"),
        ("    turn_total: kit.Int32", "    turn_total = 0", "a field needs its type, as in `turn_total: int`"),
        ("own_turn: float", "own_turn: __import__('typing').Annotated[int, 9]", r"write `Annotated\[UInt8, 9\]`"),
        ('HOLD = "hold"', 'HOLD = "hold {}", 52', "are a list or a range"),
        ('HOLD = "hold"', 'HOLD = "hold {}"', "for each list of words"),
        ('HOLD = "hold"', 'HOLD = "hold", range(3)', "for each list of words"),
        ('HOLD = "hold"', "HOLD = 1", "is declared by its name"),
        ("rolls a {number}", "rolls a {}", "each field of an event has a name"),
        ('rolls a {number}"', 'rolls a {number}", "private"', "only True may follow"),
        ("players=(2,)", 'payoff="chips"', 'payoff is "win" or "score"'),
        ("players=(2,)", "score_range=(0, 9)", 'goes with payoff="score"'),
        ("players=(2,)", 'payoff="score", score_range=(9, 0)', "the lowest and the highest"),
        ("players=(2,)", 'public_actions=["roll"]', r"as in \[Action.PLAY\]"),
        ("players=(2,)", 'options=[kit.Option.switch("reward", "")]', "names of their own"),
        ('rolls a {number}"', 'rolls {a} {b} {c} {d}"', "at most three"),
    ],
)
def test_a_declaration_that_does_not_fit_is_refused_at_its_own_line(tmp_path, old, new, message):
    line = pigs.SOURCE.partition(old)[0].count("\n") + 1
    check_refusal(tmp_path, old, new, message, line)


@pytest.mark.parametrize(
    ("old", "new", "message", "part"),
    [
        ("State(kit.Header)", "State(kit.Record)", "subclass of Header", "state"),
        ("    turn_total: kit.Int32", "    player: kit.Int32", "the Header already has player", "state"),
        ("own_turn: float", "own_turn: bool", "so make own_turn of floats too", "observation"),
        ('HOLD = "hold"', 'HOLD = "hold {}", range(600)', "2 to 512 actions", "actions"),
    ],
)
def test_a_part_that_does_not_fit_is_refused_where_the_definition_names_it(tmp_path, old, new, message, part):
    check_refusal(tmp_path, old, new, message, pigs.SOURCE.partition(f"    {part}=")[0].count("\n") + 1)


def check_refusal(tmp_path, old, new, message, line):
    path, _ = pigs.write(tmp_path, old, new)
    with pytest.raises((TypeError, ValueError), match=message) as caught:
        pigs.imported(path)
    assert str(caught.value).startswith(f"{path}:{line}: ")


def test_the_builtins_over_an_array_give_what_they_do_in_python(register):
    figures = "max(state.banked) + 2 * min(state.banked) + 3 * sum(state.banked) + 5 * any(state.banked)"
    figures += " + 7 * all(state.banked) + 11 * (20 in state.banked) + 13 * (0 not in state.banked)"
    changes = "    turn_total: kit.Int32", "    turn_total: kit.Int32\n    figures: int"
    register(*changes, "    state.player = 1 - seat", f"    state.player = 1 - seat\n    state.figures = {figures}")
    assert kit.check_game("pig", games=10).games == 10
    state = moondog.load("pig").new_state(0)
    while not state.is_over:
        state.step(1)
    low, high = sorted(state.to_dict()["banked"])
    assert low > 20
    assert state.to_dict()["figures"] == high + 2 * low + 3 * (low + high) + 5 + 7 + 13
