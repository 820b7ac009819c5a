import contextlib
import re
import shlex
from pathlib import Path

import pytest

from moondog_agents import baselines
from moondog_agents.cli import main
from moondog_agents.evaluation.scorecards import protocol
from tests.docs.pages import CARD_TUTORIAL, INTEGRATIONS, PAGES, ROOT, TUTORIAL, anchors, blocks

EXAMPLES = blocks("python", [page for page in PAGES if page not in (INTEGRATIONS, TUTORIAL)])
SCRIPTS = {
    name: code
    for name, code in blocks("sh", [page for page in PAGES if page not in (TUTORIAL, CARD_TUTORIAL)]).items()
    if re.search("^moondog ", code, re.M)
}
TINY = "--minutes 0.001 --envs 16 --rollout 8 --evaluations 1 --curve-games 2 --final-games 2"
SMALL = {
    **dict.fromkeys(("train", "selfplay"), TINY),
    **dict.fromkeys(("match", "tournament", "balance", "record"), "--games 2 --workers 1"),
    "benchmark": "--quick --max-rounds 1 --workers 1",
    "exploit": "--minutes 0.001 --games 2",
}


@pytest.mark.parametrize("title", EXAMPLES)
def test_a_python_example_runs(title, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    exec(compile(EXAMPLES[title], title, "exec"), names)
    assert any(key.startswith("moondog") for key in names)


@pytest.mark.slow
@pytest.mark.parametrize("title", SCRIPTS)
def test_the_commands_of_a_shell_example_run_at_a_small_size(title, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    monkeypatch.setattr("uvicorn.Server.run", lambda server, listeners: None)
    monkeypatch.setattr("moondog_agents.cli.serve.PORT", 0)
    monkeypatch.setattr("moondog_agents.baselines.TREE_SIMULATIONS", 8)
    for version, (search, _) in baselines.GUIDED.items():
        monkeypatch.setitem(baselines.GUIDED, version, (search, 8))
    monkeypatch.setitem(protocol.SIZES, "quick", protocol.Size(2, 4, 1, 0, 2))
    Path("benchmarks").symlink_to(ROOT / "benchmarks")
    Path("my_module.py").write_text("from tests.arena.entrants import Hasty as MyAgent")
    monkeypatch.syspath_prepend(tmp_path)
    for line in re.findall("^moondog (.*)", SCRIPTS[title], re.M):
        line, _, out = re.sub(r" --(steps|ray) \S+", "", line.replace("GAME", "space_dogsbody")).partition(" > ")
        with open(out or "printed.txt", "w", encoding="utf-8") as file, contextlib.redirect_stdout(file):
            assert main([*shlex.split(line, comments=True), *SMALL.get(line.split()[0], "").split()]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings_that_exist(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            assert anchor in anchors(linked.read_text("utf-8")), target
