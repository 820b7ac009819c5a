import re
from pathlib import Path

import pytest

from moondog import kit
from tests.docs.pages import CARD_TUTORIAL, ROOT, TUTORIAL, blocks
from tests.kit import pigs, small_games

pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment")


def test_the_tutorial_builds_the_example_and_runs_from_top_to_bottom(register, capsys):
    cells, names = list(blocks("python", [TUTORIAL]).values()), {"__name__": "__main__"}
    assert "\n\n".join(cells[:4]) == pigs.SOURCE.partition("\n\n")[2]
    for cell in cells:
        exec(cell, names)
    assert re.search(r"Checked\(games=200.*mcts-v0.*heuristic-v0", capsys.readouterr().out, re.S)


@pytest.mark.parametrize("page", [TUTORIAL, CARD_TUTORIAL], ids=["pig", "leduc"])
def test_its_commands_run(page, register, moondog_command, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    Path("examples").symlink_to(ROOT / "examples")
    (script,) = blocks("sh", [page]).values()
    assert all(moondog_command(line.removeprefix("moondog ")) for line in script.splitlines())


def test_the_tutorial_on_cards_quotes_its_example():
    events, redraw, _passing, *definitions = blocks("py", [CARD_TUTORIAL]).values()
    parts = [part for each in definitions for part in re.findall(r"\w+=(?:\[.*?\]|\(.*?\)|[^,)]+)", each)]
    assert len(parts) == 5
    assert all(excerpt in small_games.LEDUC.read_text("utf-8") for excerpt in (events, redraw, *parts))


def test_the_tutorials_redraw_of_passed_cards_keeps_the_counts_and_owes_nothing_to_the_old_cards():
    class State(kit.Header):
        hands: kit.Array[kit.UInt64] = kit.sized(4)
        passed: kit.Array[kit.UInt64] = kit.sized(4)

    names = {"kit": kit, "State": State}
    exec(list(blocks("py", [CARD_TUTORIAL]).values())[2], names)
    results = []
    for hands, passed in ([3, 12, 48, 192], [256, 512, 0, 0]), ([3, 48, 516, 192], [256, 8, 0, 0]):
        state = State()
        state.hands[:], state.passed[:] = hands, passed
        names["redraw"](state, None, 0)
        results.append([*state.hands, *state.passed])
    assert results[0] == results[1]
    assert [cards.bit_count() for cards in results[0]] == [2, 2, 2, 2, 1, 1, 0, 0]
    assert (results[0][0], results[0][4], sum(results[0])) == (3, 256, 1023)


def test_it_names_all_that_the_kit_has():
    words = set(re.findall(r"\w+", TUTORIAL.read_text("utf-8").partition("## The kit")[2])) | {"UInt16", "UInt32"}
    offered = {name for name, value in vars(kit).items() if name[0] != "_" and not isinstance(value, type(kit))}
    assert offered <= words
