"""The trainers at equal CPU time: python -m benchmarks.learning GAME

`selfplay` runs with each architecture and its default settings, and `train` with its recipe. Each has one thread, and
learns the standard pack at a table of two. The result of each run replaces its row as it finishes, so two of these
commands can share the work.
"""

import argparse
import itertools
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import filelock

import moondog
import moondog_agents
from benchmarks.records import OUR_GAMES, RECIPES, RESULTS, SEED, keep, processor
from moondog.packs import TEST_SEEDS
from moondog_agents.training.runs import POLICY
from moondog_agents.training.settings import read_settings

TRAINERS = ("entity", "mlp", "train")
MINUTES = 20
GAMES = 2000
UNSEEN_PACKS = f"generated:{TEST_SEEDS[0]}-{TEST_SEEDS[19]}"


def train(trainer: str, game: moondog.Game, seed: int, folder: Path) -> moondog_agents.TrainingResult:
    shared: dict[str, Any] = {"minutes": MINUTES, "seed": seed, "threads": 1, "device": "cpu"}
    if trainer != "train":
        return moondog_agents.selfplay(game, folder, architecture=trainer, progress=True, **shared)
    # This recipe meets no snapshot, so the curve's games would only come out of its minutes.
    recipe = read_settings(RECIPES / f"{game.name}.toml") | {"player_counts": [2], "evaluations": 1}
    return moondog_agents.train(game, folder, moondog_agents.Settings().changed(recipe | shared), progress=True)


def against_heuristic(game: moondog.Game, spec: str) -> dict[str, float]:
    """Returns the share of outright wins, and the mean of the agent's score less the heuristic's."""
    own, heuristic = moondog_agents.match(game, [spec, "heuristic"], GAMES, SEED).agents
    return {"wins": own.outright_win_rate, "margin": own.mean_score - heuristic.mean_score}


def measure(trainer: str, game: moondog.Game, seed: int, folder: Path) -> dict[str, Any]:
    """The policy takes its likeliest actions, so that no trainer is marked down for exploring."""
    run = train(trainer, game, seed, folder)
    greedy = f"{folder / POLICY}:greedy"
    return {
        "trainer": trainer,
        "seed": seed,
        "processor": processor(),
        "steps": run.steps,
        "seconds": run.seconds,
        "standard": against_heuristic(game, greedy),
        "unseen": against_heuristic(game.with_options(content=UNSEEN_PACKS), greedy),
    }


def add_row(path: Path, row: dict[str, Any]) -> list[dict[str, Any]]:
    """Stores the row in place of any of the same trainer and seed, and returns all rows."""
    with filelock.FileLock(Path(tempfile.gettempdir(), "moondog-learning.lock")):
        kept = json.loads(path.read_text("utf-8"))["runs"] if path.exists() else []
        by_run = {(each["trainer"], each["seed"]): each for each in [*kept, row]}
        rows = [by_run[key] for key in sorted(by_run)]
        keep(path, {"minutes": MINUTES, "games": GAMES, "runs": rows})
    return rows


def summary(rows: list[dict[str, Any]]) -> str:
    """Returns a line for each trainer and processor, with the means over its seeds."""
    lines = []
    for trainer, machine in sorted({(row["trainer"], row["processor"]) for row in rows}):
        runs = [row for row in rows if (row["trainer"], row["processor"]) == (trainer, machine)]
        figures = []
        for packs in ("standard", "unseen"):
            wins = statistics.fmean(run[packs]["wins"] for run in runs)
            margin = statistics.fmean(run[packs]["margin"] for run in runs)
            figures.append(f"{packs} {wins:.1%}, {margin:+.1f}")
        lines.append(f"{trainer}: {'; '.join(figures)} (seeds {[run['seed'] for run in runs]} on {machine})")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[f"{name}-v1" for name in OUR_GAMES])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--trainers", nargs="+", choices=TRAINERS, default=TRAINERS)
    parser.add_argument("--out", type=Path, default=RESULTS, help="a folder for the results")
    parser.add_argument("--runs", type=Path, help="a folder to keep the runs in")
    arguments = parser.parse_args()
    game = moondog.load(arguments.game)
    for seed, trainer in itertools.product(arguments.seeds, arguments.trainers):
        with tempfile.TemporaryDirectory() as scratch:
            row = measure(trainer, game, seed, Path(arguments.runs or scratch, f"{game.id}-{trainer}-{seed}"))
        rows = add_row(arguments.out / game.id / "learning.json", row)
        print(summary(rows), flush=True)


if __name__ == "__main__":
    main()
