import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from moondog import Replay
from moondog_agents import Network, TournamentResult, match, tournament
from moondog_agents.evaluation.arena import ratings
from moondog_agents.networks import graphs
from tests.arena.entrants import Hasty, Stalling, lasting
from tests.support.games import load
from tests.support.processes import ROOT

SPEC = "py:tests.arena.entrants.Stalling"
GAMES, GAMES_IN_A_LINE = 32, 8


@pytest.fixture(autouse=True)
def quicker(monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 20)
    monkeypatch.setattr(TournamentResult, "plot", lambda self, path: None)


def run(folder=None, agents=(SPEC,), rounds=4, name="space_dogsbody", **arguments):
    return tournament(load(name, max_rounds=rounds), agents, **{"games": GAMES, "out": folder, **arguments})


@pytest.fixture
def journal(tmp_path):
    """Of a run that was interrupted half way."""

    def interrupt(done, total):
        if done == GAMES // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, progress=interrupt)
    return tmp_path / "games.jsonl"


def seed_of_the_last_agent():
    seeds = []

    class Noting(Stalling):
        def __init__(self, game, seat, seed):
            seeds.append(seed)

    run(agents=[Noting])
    return seeds[-1]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(("how", "workers"), [("Ctrl-C", 2), ("kill", 2)])
def test_a_process_that_is_stopped_leaves_no_workers_and_resumes_to_the_same_result(how, workers, tmp_path):
    folder = tmp_path / "my run"
    line = f"-m moondog_agents tournament space_dogsbody {SPEC} --max-rounds 4 --games {GAMES} --workers {workers}"
    process = subprocess.Popen(
        [sys.executable, *line.split(), "--out", folder.name],
        cwd=tmp_path,
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path]), "STALL_AT": str(seed_of_the_last_agent())},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    try:
        while not ((tmp_path / "stalled").exists() and (folder / "games.jsonl").read_text().count("\n") == 4):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        with pytest.raises(ValueError, match="still going in another process"):
            run(folder, resume=True)
        os.killpg(process.pid, signal.SIGINT) if how == "Ctrl-C" else process.kill()
        _, printed = process.communicate(timeout=120)  # the workers hold the pipe open as long as they live
    except BaseException:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        raise
    assert "Traceback" not in printed
    if how == "Ctrl-C":
        assert process.returncode == 130
        assert printed.endswith("repeat the command with --out 'my run' --resume\n")
    progress = []
    assert lasting(run(folder, resume=True, progress=lambda *counts: progress.append(counts))) == lasting(run())
    assert progress == [(GAMES, GAMES)]


@pytest.mark.parametrize("lost", [0, 1, 200])
def test_a_torn_last_line_is_played_again(journal, lost):
    data, progress = journal.read_bytes(), []
    journal.write_bytes(data[: len(data) - lost])
    resumed = run(journal.parent, resume=True, progress=lambda done, total: progress.append(done))
    assert progress == ([16, 24, 32] if lost else [24, 32])
    assert lasting(resumed) == lasting(run()) == lasting(run(journal.parent, resume=True))


def test_a_run_resumes_in_units_of_another_size(journal, monkeypatch):
    expected = lasting(run())
    monkeypatch.setattr("moondog.agents.PerSeatAgent.games_at_once", 6)
    assert lasting(run(journal.parent, resume=True)) == expected


def test_a_run_is_never_overwritten(journal):
    before = journal.read_bytes()
    with pytest.raises(ValueError, match="already holds a run"):
        run(journal.parent)
    with pytest.raises(ValueError, match="is a file"):
        run(journal)
    assert journal.read_bytes() == before
    journal.rename(journal.with_name("results.json"))
    with pytest.raises(ValueError, match="already holds a run"):
        run(journal.parent)


@pytest.mark.parametrize(
    ("arguments", "key"),
    [({"seed": 1}, "seed"), ({"games": 64}, "games"), ({"agents": [Hasty]}, "agents"), ({"rounds": 5}, "options")],
)
def test_another_run_cannot_resume_it(journal, arguments, key):
    before = journal.read_bytes()
    with pytest.raises(ValueError, match=f"has {key}="):
        run(journal.parent, resume=True, **arguments)
    assert journal.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: [], "damaged"),
        (lambda lines: [lines[0], lines[1][:50], lines[2]], "damaged"),
        (lambda lines: [lines[0], lines[2]], "not those of this run"),
        (lambda lines: [*lines, lines[2]], "not those of this run"),
        (lambda lines: [json.dumps(json.loads(lines[0]) | {"format": 2}), "?"], "newer than this Moondog"),
    ],
)
def test_a_damaged_or_newer_journal_is_refused(journal, damage, message):
    journal.write_text("".join(f"{line}\n" for line in damage(journal.read_text().splitlines())))
    with pytest.raises(ValueError, match=message):
        run(journal.parent, resume=True)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("earlier", [False, True], ids=["new folder", "after a like run"])
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
@pytest.mark.parametrize("saved", [0, 11, 16])
def test_a_resumed_run_leaves_the_replays_of_an_unbroken_one(tmp_path, monkeypatch, earlier, how, saved):
    whole, broken, save, left = tmp_path / "whole", tmp_path / "broken", Replay.save, iter(range(saved))
    for folder in [whole, *[whole, broken] * earlier]:
        run(rounds=1, record=folder)

    def save_some(replay, path):
        if next(left, None) is None:
            raise KeyboardInterrupt(path)
        save(replay, path)

    with monkeypatch.context() as patch:
        patch.setattr(Replay, "save", save_some)
        with pytest.raises(KeyboardInterrupt) as interruption:
            run(tmp_path / "run", rounds=1, record=broken)
    if how == "kill":  # leaves the number that it had taken, and a draft
        (path := interruption.value.args[0]).touch()
        path.with_name(f".{path.name}.0123abcd").write_text("{")
    for _ in range(2):
        run(tmp_path / "run", rounds=1, record=broken, resume=True)
        assert files(broken) == files(whole)
    assert len(files(whole)) == GAMES * (1 + earlier)


@pytest.mark.parametrize("play", [match, tournament])
def test_a_run_is_not_resumed_with_other_weights_under_the_same_name(play, tmp_path):
    game, policy = load("space_dogsbody", max_rounds=2), tmp_path / "policy.safetensors"

    def save(weight):
        layer = np.full((1, game.num_actions + 1), weight, np.float32), np.zeros(game.num_actions + 1, np.float32)
        Network(game, graphs.perceptron(game.observation_size, np.zeros(1, np.int32), [layer])).save(policy)
        return policy.read_bytes()

    def played(resume):
        return play(game, [policy, "heuristic"], games=4, out=tmp_path / "run", resume=resume)

    before, first = save(1), played(resume=False)
    save(2)
    with pytest.raises(ValueError, match="has weights="):
        played(resume=True)
    policy.write_bytes(before)
    assert played(resume=True).records == first.records


def test_a_run_of_format_1_resumes(tmp_path):
    """Never rewrite the file. It has the first 4 of 12 games."""
    shutil.copy(Path(__file__).parent / "format-1.jsonl", tmp_path / "games.jsonl")
    progress = []
    plan = {"agents": ["mcts:2"], "name": "space_dogsbody-v0", "games": 12}
    resumed = run(tmp_path, **plan, resume=True, progress=lambda done, total: progress.append(done))
    assert progress == [8, 12]
    assert lasting(resumed) == lasting(run(**plan))


def test_a_match_that_was_begun_in_one_order_round_the_table_keeps_its_games_and_goes_on_in_both(tmp_path):
    """Never rewrite the file. It has the first 9 of 15 games."""
    stored = Path(__file__).parent / "format-1-match.jsonl"
    shutil.copy(stored, tmp_path / "games.jsonl")
    game = load("space_dogsbody-v1", players=3, max_rounds=1)
    records = match(game, ["random", "mcts:2", "heuristic"], games=15, out=tmp_path, resume=True).to_dict()["records"]
    assert records[:9] == [
        record for line in stored.read_text().splitlines()[1:] for record in json.loads(line)["records"]
    ]
    assert len({tuple(record["seating"]) for record in records[9:]}) == 6
