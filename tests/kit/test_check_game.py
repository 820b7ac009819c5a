"""`check_game` finds each fault that is planted in Pig, and its seed and actions show that fault."""

import json
from pathlib import Path

import numpy as np
import pytest

import moondog
from moondog import kit
from tests.kit import pigs
from tests.kit.pigs import MARK
from tests.kit.test_pig import HOLD_AT_20

OWN_TURN = "    seen.own_turn = state.player == seat"
# The next die is rolled beforehand, under a cup.
CUP = (
    "    turn_total: kit.Int32",
    "    turn_total: kit.Int32\n    cup: kit.UInt8",
    '    """All zeros are the start: empty banks, and seat 0 to roll."""',
    "    state.cup = 1 + kit.below(state.chance, 6)",
    "die = 1 + kit.below(state.chance, 6)",
    "die, state.cup = state.cup, 1 + kit.below(state.chance, 6)",
)
FRESH = "state.cup = kit.below(state.chance, 6) + 1"
REDRAW = (
    "PIG = ",
    f"def redraw(state: State, pack: kit.Record, seat: int) -> None:\n    {FRESH}\n\n\nPIG = ",
    "    apply=apply,",
    "    apply=apply, redraw=redraw,",
)


def given(part):
    return "    apply=apply,", f"    apply=apply, {part},"


def fault_of(register, *changes):
    register(*changes)
    with pytest.raises(kit.GameFault) as caught:
        kit.check_game("pig")
    assert f"seed {caught.value.seed} with actions [" in str(caught.value)
    return caught.value


def shown(fault):
    state = moondog.load(fault.game, **fault.options).new_state(fault.seed)
    for action in fault.actions:
        state.step(action)
    return state


@pytest.mark.parametrize("changes", [(), HOLD_AT_20, (*CUP, *REDRAW)], ids=["plain", "heuristic", "hidden die"])
def test_a_sound_game_passes(register, changes):
    register(*changes)
    assert kit.check_game("pig", games=60).games == 60


def test_our_own_games_pass(name):
    assert kit.check_game(name, games=12).decisions > 12 * 100


def test_a_secret_in_the_observation(register):
    fault = fault_of(register, *CUP, *REDRAW, OWN_TURN, "    seen.own_turn = state.turn_total > 25 and state.cup == 1")
    assert "a leak" in fault.problem
    assert "own_turn" in fault.problem
    assert shown(fault).to_dict()["turn_total"] > 25


@pytest.mark.parametrize(
    ("changes", "where"),
    [
        (
            (
                OWN_TURN,
                "    peek = kit.local(State)\n    peek.chance = state.chance\n"
                "    seen.own_turn = kit.below(peek.chance, 2)",
            ),
            "its observation's own_turn depends on future chance",
        ),
        ((*CUP, *REDRAW, *given('to_dict=lambda state, content, seat: {"cup": state.cup}')), "its to_dict"),
        ((*CUP, *REDRAW, *given('describe=lambda state, content, action: f"{action} {state.cup}"')), "the words"),
        ((*CUP, *REDRAW, "if state.turn_total > 0:", "if state.turn_total > 0 and state.cup > 1:"), "which actions"),
        ((*CUP, *REDRAW, *HOLD_AT_20, "state.turn_total - 19.5", "1.5 - state.cup"), "the heuristic's ratings"),
        (
            (
                *CUP,
                *REDRAW,
                FRESH,
                "state.cup = 7 - state.cup",
            ),
            "what redraw leaves",
        ),
        ((*CUP, *given("to_dict=lambda state, content, seat: {}")), "is never shown cup"),
    ],
    ids=["future dice", "data", "words", "mask", "heuristic", "redraw", "no redraw"],
)
def test_other_leaks(register, changes, where):
    assert where in fault_of(register, *changes).problem


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        (
            (
                "    kit.allow(state, Action.ROLL)",
                "    if state.banked[0] == 13:\n        return\n    kit.allow(state, Action.ROLL)",
            ),
            "a dead end",
        ),
        (("if state.turn_total > 0:", "if state.turn_total > 0 and state.banked[1] < 50:"), "an endless chain"),
        (("= 1 - seat", "= seat + 1"), "not one of the seats"),
        (
            ('    """All zeros are the start: empty banks, and seat 0 to roll."""', "    state.over = True"),
            "before anyone",
        ),
    ],
    ids=["dead end", "endless chain", "no such seat", "no decision"],
)
def test_a_game_that_cannot_go_on_is_an_error_wherever_it_is_played(register, changes, problem):
    fault = fault_of(register, *changes)
    assert problem in fault.problem
    with pytest.raises(kit.RuleError, match=problem):
        shown(fault)
    game, rng = moondog.load("pig"), np.random.default_rng(0)

    def in_a_batch():
        (batch := game.new_batch(64, 0)).reset()
        for _ in range(200):
            batch.step(rng.integers(2, size=64))

    for way in in_a_batch, lambda: game.new_state(0).playouts(200, 0):
        with pytest.raises(kit.RuleError, match=problem):
            way()


def test_a_game_that_never_ends(register):
    fault = fault_of(register, "state.banked[seat] >= GOAL", "False", *given("max_decisions=500"))
    assert "an endless game" in fault.problem
    assert len(fault.actions) == 500


def test_an_observation_out_of_range(register):
    fault = fault_of(register, "kit.level(state.turn_total, GOAL)", "state.turn_total / 20")
    assert "out of range: turn_total is 1." in fault.problem
    assert shown(fault).to_dict()["turn_total"] > 20


def test_compiled_play_that_differs_from_plain_python(register):
    """Compiled integers have 64 bits."""
    fault = fault_of(register, "state.turn_total += die", "state.turn_total += (die << 61) >> 61 if die > 3 else die")
    assert "differs from plain Python" in fault.problem
    assert "turn_total" in fault.problem


def test_rules_that_only_look_must_change_nothing(register):
    fault = fault_of(register, OWN_TURN, "    state.turn_total += 1")
    assert "observe or list_legal changes turn_total" in fault.problem


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (
            "state.scores[seat] = state.banked[seat]",
            "state.scores[seat] = state.banked[seat + 1]",
            "index out of range",
        ),
        ("state.turn_total += die", "state.turn_total += die << 31", "turn_total overflows"),
        ("state.turn_total += die", "state.turn_total += die // (die - 2)", "division by zero"),
        ("kit.allow(state, Action.HOLD)", "kit.allow(state, 999)", "allow is given a value out of range"),
        ("state.turn_total += die", "while die != 1: die |= 2", "this loop never ends"),
        ("state.turn_total += die", "state.turn_total += die / 2", "TypeError"),
    ],
)
def test_a_fault_inside_a_rule_names_the_authors_line(tmp_path, old, new, problem):
    path, line = pigs.write(tmp_path, old, new + MARK)
    with pytest.raises(kit.GameFault) as caught:
        kit.check_game(pigs.imported(path))
    assert problem in caught.value.problem
    assert f"{line}:" in caught.value.problem


def test_the_command_prints_one_line_and_exits_with_1(register, moondog_command):
    register("kit.level(state.turn_total, GOAL)", "state.turn_total / 20")
    (line,) = (each for each in moondog_command("check pig --json r.json", 1).splitlines() if "compiling" not in each)
    stored = json.loads(Path("r.json").read_text())["fault"]
    assert line.endswith(f"from seed {stored['seed']} with actions {stored['actions']}")
    assert "games must be" in moondog_command("check pig --games 0", status=2)
