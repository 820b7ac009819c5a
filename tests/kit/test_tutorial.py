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
    excerpts = blocks("py", [CARD_TUTORIAL]).values()
    assert len(excerpts) == 4
    assert all(excerpt in small_games.LEDUC.read_text("utf-8") for excerpt in excerpts)


def test_it_names_all_that_the_kit_has():
    words = set(re.findall(r"\w+", TUTORIAL.read_text("utf-8").partition("## The kit")[2])) | {"UInt16", "UInt32"}
    offered = {name for name, value in vars(kit).items() if name[0] != "_" and not isinstance(value, type(kit))}
    assert offered <= words
