import json
from pathlib import Path

import pytest

import moondog
import moondog_agents

TINY = "--envs 8 --rollout 8 --layers 8 --evaluations 1 --final-games 2"


def test_match_prints_a_table_and_writes_what_the_function_returns(moondog_command):
    printed = moondog_command("match space_dogsbody heuristic random random --games 7 --seed 3 --market --json r.json")
    stored = json.loads(Path("r.json").read_text())
    game = moondog.load("space_dogsbody", players=3, market=True)
    result = moondog_agents.match(game, ["heuristic", "random", "random"], games=7, seed=3)
    assert stored["games"] == 9
    assert stored["options"] == game.options
    assert stored["records"] == result.to_dict()["records"]
    assert f"{result.agents[0].win_rate:.1%}" in printed.splitlines()[2]


def test_train_takes_settings_from_a_file_under_flags_and_resumes_without_them(moondog_command):
    Path("s.toml").write_bytes("Steps = 9999\r\nlearning-rate = 0.01\r\n".encode("utf-16"))
    printed = moondog_command(f"train space_dogsbody --max-rounds 3 --settings s.toml --steps 64 {TINY}")
    assert "runs/space_dogsbody-1/policy.safetensors" in printed
    moondog_command("train space_dogsbody --out runs/space_dogsbody-1 --resume --steps 128 --json r.json")
    stored = json.loads(Path("r.json").read_text())
    assert (stored["steps"], stored["settings"]["learning_rate"], stored["options"]["max_rounds"]) == (128, 0.01, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required: command"),
        ("fly", "'train'"),
        ("match chess random random", "space_dogsbody"),
        ("match space_dogsbody random", "2 to 4 agents"),
        ("match space_dogsbody random randon", "did you mean 'random'"),
        ("match space_dogsbody random heuristic:pilot", "default"),
        ("match space_dogsbody random random --players 3", "needs 3 agents"),
        ("match space_dogsbody random random --games 0", "games must be"),
        ("match space_dogsbody random random --games many", "--games"),
        ("match space_dogsbody random random --seed -1", "seed must be"),
        ("match space_dogsbody random random --reward fame", "win, rank, score"),
        ("match space_dogsbody random random --content nowhere.toml", "nowhere.toml"),
        ("match space_dogsbody random random --json .", "cannot write"),
        ("match space_dogsbody random gone.safetensors", "gone.safetensors: no such file"),
        ("match space_dogsbody random py:no_such_module.agent", "no_such_module"),
        ("train space_dogsbody --minutes 1 --steps 5", "not both"),
        ("train space_dogsbody --out empty --resume", "no run to resume"),
        ("train space_dogsbody --opponents nobody", "unknown agent 'nobody'"),
        ("train space_dogsbody --teacher nobody", "unknown agent 'nobody'"),
        ("train space_dogsbody --device abacus", "auto, cpu, cuda"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2_and_leaves_nothing(moondog_command, line, cause):
    lines = [each for each in moondog_command(line, status=2).splitlines() if "compiling" not in each]
    assert len(lines) == 1
    assert cause in lines[0]
    assert not list(Path().iterdir())
