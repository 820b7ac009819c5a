"""Keeps the results of the runs in runs/GAME-NAME, and draws their learning curves: python -m benchmarks.curves"""

import itertools
import json
import statistics
from pathlib import Path
from typing import Any

import moondog
from benchmarks.records import OUR_GAMES, RESULTS, keep
from moondog_agents import folders, plots

# By name: the label, the colour and the marker.
RUNS = {
    "scratch": ("from scratch, without imitation", "C1", "s"),
    "seed-1": ("with imitation, three seeds", "C7", "."),
    "seed-2": (None, "C7", "."),
    "seed-3": (None, "C7", "."),
}
TRAINERS = {"selfplay": ("C0", "o"), "train": ("C1", "s")}  # with the colour and the marker
SEEDS = (1, 2, 3)
TABLED_MILLIONS = (2, 4, 8)  # of steps
STAGES_OF_PPO_V1 = {"shackleton_base": ("first", "second", "shipped"), "space_dogsbody": ("first", "shipped")}
FIRST_STEPS_OF_PPO_V2 = {"shackleton_base": 33_292_288, "space_dogsbody": 64_431_360}  # that stage left no curve


def _kept(game: str, run: str) -> Any:
    """A run that has not been made again keeps its old results."""
    fresh = Path("runs", f"{game}-{run}", folders.RESULTS)
    kept = RESULTS / game / f"training-{run}.json"
    if fresh.exists():
        results = json.loads(fresh.read_text("utf-8"))
        del results["training_packs"]  # thousands of hashes, which the policy's file has too
        keep(kept, results)
    return json.loads(kept.read_text("utf-8"))


def _wins(curve: list[Any]) -> list[float]:
    """A truncated game counts for nothing."""
    standings = [point["standings"][-1] for point in curve]
    return [100 * (each["win_rate"] - each.get("truncated", 0) / each.get("games", 1) / 2) for each in standings]


def _save(figure: Any, name: str) -> None:
    for axes in figure.axes:
        axes.axhline(50, color="black", linewidth=0.6)
        axes.set(xlim=(0, None), ylim=(-2, 102))
        axes.grid(alpha=0.3)
    figure.supylabel("two-player wins against heuristic, %", fontsize="medium")
    plots.save(figure, RESULTS / name)


def _plot_stage(axes: Any, run: Any, steps_before: int, colour: str) -> Any:
    steps = [(steps_before + point["steps"]) / 1e6 for point in run["curve"]]
    (line,) = axes.plot(steps, _wins(run["curve"]), color=colour, marker=".")
    return line


def draw_version_1() -> None:
    figure = plots.new_figure(10, 3.6)
    for axes, game in zip(figure.subplots(1, len(OUR_GAMES)), OUR_GAMES, strict=True):
        before = 0
        for stage in STAGES_OF_PPO_V1[game]:
            run = _kept(f"{game}-v1", stage)
            older = _plot_stage(axes, run, before, "C7")
            before += run["steps"]
        newer = _plot_stage(axes, _kept(f"{game}-v1", "ppo-v2"), FIRST_STEPS_OF_PPO_V2[game], "C0")
        axes.legend([newer, older], ["ppo-v2, second stage", "ppo-v1, a line for each stage"], loc="lower right")
        axes.set(title=moondog.load(game).definition.title, xlabel="million steps")
    _save(figure, "learning-v1.png")


def _trainer_runs(game: str, trainer: str) -> list[Any]:
    return [_kept(f"{game}-v1", f"{trainer}-{seed}") for seed in SEEDS]


def draw_trainers() -> None:
    """Each seed is a line, since three are too few for a band."""
    figure = plots.new_figure(10, 6.4)
    for (wins, margins), game in zip(figure.subplots(2, len(OUR_GAMES), sharex=True).T, OUR_GAMES, strict=True):
        for trainer, (colour, marker) in TRAINERS.items():
            for run in _trainer_runs(game, trainer):
                steps = [point["steps"] / 1e6 for point in run["curve"]]
                standings = [point["standings"][-1] for point in run["curve"]]
                style = {"color": colour, "marker": marker, "markersize": 4}
                (line,) = wins.plot(steps, [100 * each["outright_win_rate"] for each in standings], **style)
                margins.plot(steps, [each["mean_margin"] for each in standings], **style)
            line.set_label(trainer)
        wins.set(title=moondog.load(game).definition.title, ylabel="outright wins against heuristic, %", ylim=(0, 100))
        wins.axhline(50, color="black", linewidth=0.6)
        wins.legend(loc="upper left")
        margins.set(xlabel="million steps", xlim=(0, None), ylabel="margin of score")
        margins.axhline(0, color="black", linewidth=0.6)
    for axes in figure.axes:
        axes.grid(alpha=0.3)
    plots.save(figure, RESULTS / "trainers.png")


def trainer_row(game: str, trainer: str) -> str:
    """Returns its row of the table in docs/training.md."""
    runs = _trainer_runs(game, trainer)
    cells = [moondog.load(game).definition.title, f"`{trainer}`"]
    for million in TABLED_MILLIONS:
        points = [next(point for point in run["curve"] if point["steps"] >= million * 1e6) for run in runs]
        standings = [point["standings"][-1] for point in points]
        wins = statistics.fmean(each["outright_win_rate"] for each in standings)
        margin = statistics.fmean(each["mean_margin"] for each in standings)
        cells.append(f"{wins:.1%}, {margin:+.1f}")
    final_wins = [run["standings"][-1]["outright_win_rate"] for run in runs]
    cells.append(f"{min(final_wins):.0%} to {max(final_wins):.0%}")
    cells.append(f"{statistics.fmean(run['seconds'] for run in runs) / 60:.0f}")
    return f"| {' | '.join(cells)} |"


def draw_version_0() -> None:
    figure = plots.new_figure(10, 6.4)
    for (long, short), game in zip(figure.subplots(2, len(OUR_GAMES)).T, OUR_GAMES, strict=True):
        title = moondog.load(game).definition.title
        curve = _kept(f"{game}-v0", "shipped")["curve"]
        long.plot([point["seconds"] / 60 for point in curve], _wins(curve), marker="o")
        long.set(title=f"{title}: the shipped policy", xlabel="minutes")
        for run, (label, colour, marker) in RUNS.items():
            curve = _kept(f"{game}-v0", run)["curve"]
            short.plot([each["steps"] / 1e6 for each in curve], _wins(curve), color=colour, marker=marker, label=label)
        short.set(title=f"{title}: short runs", xlabel="million steps")
        short.legend(loc="upper left")
    _save(figure, "learning.png")


if __name__ == "__main__":
    draw_version_1()
    draw_version_0()
    draw_trainers()
    for game, trainer in itertools.product(OUR_GAMES, TRAINERS):
        print(trainer_row(game, trainer))
