"""Keeps the results of the runs in runs/GAME-NAME, and draws their learning curves: python -m benchmarks.curves"""

import json
from pathlib import Path
from typing import Any

import moondog
from benchmarks.records import RESULTS, keep
from moondog_agents import folders, plots

# By name: the label, the colour and the marker.
RUNS = {
    "shipped": ("shipped", "C0", "o"),
    "scratch": ("from scratch", "C1", "s"),
    "seed-1": ("short runs, three seeds", "C7", "."),
    "seed-2": (None, "C7", "."),
    "seed-3": (None, "C7", "."),
}


def _kept(game: str, run: str) -> Any:
    """A run that has not been made again keeps its old results."""
    fresh, kept = Path("runs", f"{game}-{run}", folders.RESULTS), RESULTS / game / f"training-{run}.json"
    if fresh.exists():
        keep(kept, json.loads(fresh.read_text("utf-8")))
    return json.loads(kept.read_text("utf-8"))


def main() -> None:
    figure = plots.new_figure(10, 3.8)
    for axes, game in zip(figure.subplots(1, len(moondog.games()), sharey=True), moondog.games(), strict=True):
        for run, (label, colour, marker) in RUNS.items():
            curve = _kept(game, run)["curve"]
            wins = [100 * point["standings"][-1]["win_rate"] for point in curve]
            axes.plot([point["steps"] / 1e6 for point in curve], wins, color=colour, marker=marker, label=label)
        axes.axhline(50, color="black", linewidth=0.6)
        axes.set(title=moondog.load(game)._definition.title, xlabel="million steps", xscale="log", ylim=(-2, 102))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("two-player wins against heuristic, %")
    figure.axes[0].legend(loc="upper left")
    plots.save(figure, RESULTS / "learning.png")


if __name__ == "__main__":
    main()
