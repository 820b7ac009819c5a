"""Commands take the file of a game that is not installed."""

import sys

import pytest

from tests.kit import pigs, small_games
from tests.support.processes import finish, start

pytestmark = pytest.mark.usefixtures("register")


def test_every_command_takes_it_and_so_do_workers(tmp_path):
    (tmp_path / "my game.py").write_text(pigs.SOURCE)

    def printed(*words):
        return finish(start("-m", "moondog_agents", *words, cwd=tmp_path))[0]

    line = ["mcts:2", "random", "--games", "16", "--workers", "2", "--record", "games"]
    assert "16 games" in printed("match", "my game.py", *line)
    assert "cannot play the replay's game" in printed("replay", "games/pig-0001.json")
    assert "cannot play" not in printed("replay", "games/pig-0001.json", "--game", "my game.py")


def test_a_file_that_registers_its_game_or_only_defines_it(moondog_command):
    for file in small_games.LEDUC, pigs.FOLDER / "moondog_pig.py":
        assert "no fault in 5 games" in moondog_command(f"check --games 5 {file}")
        assert 'game = "' in moondog_command(f"content export {file}")


def test_a_file_named_like_another_module_hides_nothing(moondog_command, tmp_path):
    (tmp_path / "random.py").write_text(pigs.SOURCE)
    assert "2 games" in moondog_command("match random.py random random --games 2")
    assert hasattr(sys.modules["random"], "Random")


def test_the_way_to_go_on_names_the_file(moondog_command, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert f"moondog play {small_games.LEDUC} --resume" in moondog_command(f"play {small_games.LEDUC} --seat 0")


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        (None, 2, "game.py: no such Python file"),
        ("", 2, "has no kit.Definition"),
        (pigs.SOURCE + "import dataclasses\nTWO = dataclasses.replace(PIG, version=1)", 2, "it has pig-v0, pig-v1"),
        (pigs.source("GOAL = 100", "GOAL = 100 // 0"), 1, "game.py:5: integer division"),
        (pigs.source("GOAL = 100", "GOAL = = 100"), 1, "game.py, line 5"),
        (pigs.source("kit.sized(2)", "kit.sized(2, 2)"), 1, "game.py:9: State.banked"),
    ],
    ids=["missing", "empty", "two", "raises", "syntax", "record"],
)
def test_a_wrong_file_gets_one_line(moondog_command, tmp_path, source, status, message):
    if source is not None:
        (tmp_path / "game.py").write_text(source)
    (line,) = moondog_command("check game.py", status).splitlines()
    assert message in line
