"""What the commands store keeps its version of the game."""

import pytest

import moondog
import moondog_agents
from moondog_agents.cli import main


def test_a_later_versions_pack_and_replay_open_as_that_version(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["content", "export", f"{name}-v1"]) == 0
    (tmp_path / "p.toml").write_text(capsys.readouterr().out, encoding="utf-8")
    assert main(["content", "check", "p.toml"]) == 0
    assert f"valid pack for {name}-v1" in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"this pack is for version 1.*name the game"):
        moondog.load(f"{name}-v0", content="p.toml")
    assert main(f"match {name}-v1 heuristic random --games 2 --workers 1 --record r --content p.toml".split()) == 0
    assert "heuristic-v1" in capsys.readouterr().out
    assert main(["replay", f"r/{name}-0001.json", "--html", "page.html"]) == 0


@pytest.mark.parametrize(
    ("suffix", "spec", "message"),
    [
        ("-v1", "heuristic-v0", "has heuristic-v1"),
        ("-v0", "heuristic-v1", "has heuristic-v0"),
        ("-v1", "ppo-v0", "has ppo-v1 and ppo-v2, and not ppo-v0"),
        ("-v0", "ppo-v2", "has ppo-v0, and not ppo-v2"),
        ("-v1", "guided-v0", "has guided-v2"),
        ("-v0", "guided-v1", "has guided-v0"),
    ],
)
def test_an_agent_of_another_version_is_refused(name, suffix, spec, message):
    with pytest.raises(ValueError, match=message):
        moondog_agents.make(spec, moondog.load(name + suffix))
