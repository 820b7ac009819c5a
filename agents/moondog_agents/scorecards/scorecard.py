"""`Scorecard`: what the benchmark gives, as data, tables and a plot."""

import dataclasses
import hashlib
import json
import os
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from moondog import checks
from moondog.storage import headers
from moondog.storage.files import read_text
from moondog_agents import plots, tables
from moondog_agents.arena.intervals import rate_interval
from moondog_agents.arena.results import Result
from moondog_agents.arena.standings import fallback_notes
from moondog_agents.scorecards.estimates import Estimate, Floats, doubts, interquartile_mean, resampled, score
from moondog_agents.scorecards.protocol import Task

KIND = "scorecard"
_MEGABYTES = 20


@dataclass(frozen=True)
class Run:
    """One of a method's training seeds."""

    name: str
    weights: dict[str, str]
    ms_per_decision: float
    fallbacks: int


@dataclass(frozen=True)
class TaskResult(Task):
    outright_wins: Estimate
    truncated: int
    """Games, of all runs. None is an outright win."""
    wins: list[list[int]] = field(repr=False)
    """For each run and each deal, in how many of its rotations."""

    @classmethod
    def of(cls, task: Task, truncated: int, wins: list[list[int]], stratum: int) -> Self:
        rates = np.array(wins) / task.players
        drawn = Estimate.of(resampled([rates], stratum)[0].mean(axis=1))
        # A bootstrap sees no doubt in a perfect record, and Wilson's interval does.
        ends = *drawn.interval, *rate_interval(rates.mean(axis=0).tolist(), task.games * len(wins))
        return cls(
            **vars(task), outright_wins=Estimate(drawn.value, (min(ends), max(ends))), truncated=truncated, wins=wins
        )

    @property
    def _rates(self) -> Floats:
        return np.array(self.wins, np.float64) / np.float64(self.players)

    @property
    def _task(self) -> Task:
        return Task(*(getattr(self, each.name) for each in dataclasses.fields(Task)))


def task_rates(methods: Sequence[TaskResult], stratum: int) -> list[Floats]:
    """Each method's `resampled` rates in one task. Those of all wins or none are spread over the task's interval."""
    drawn = resampled([each._rates for each in methods], stratum)
    for result, rates in zip(methods, drawn, strict=True):
        if (record := result.outright_wins.value) in (0, 1):
            low, high = result.outright_wins.interval
            rates[1:] = abs(record - np.minimum((high - low) * doubts(stratum), 1))[:, None]
    return drawn


def track_scores(methods: Sequence[Sequence[TaskResult]]) -> dict[str, list[Floats]]:
    """By track: each method's interquartile mean, and then its resamples."""
    scores: dict[str, list[list[Floats]]] = {}
    for stratum, results in enumerate(zip(*methods, strict=True)):
        drawn = task_rates(results, stratum)
        scores.setdefault(results[0].track, []).append([score(each, results[0].players) for each in drawn])
    return {track: [interquartile_mean(each) for each in zip(*tasks, strict=True)] for track, tasks in scores.items()}


@dataclass(frozen=True)
class Scorecard(Result):
    protocol: int
    size: str
    name: str
    runs: list[Run]
    tracks: dict[str, Estimate]
    """The interquartile mean of the scores of all runs in all of a track's tasks."""
    tasks: list[TaskResult]
    rivals_ms_per_decision: dict[str, float]
    """In the same games, as a yardstick for the machine."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        shown, text = checks.printable(os.fspath(path)), read_text(path, _MEGABYTES)
        try:
            data = json.loads(text)
        except (RecursionError, ValueError) as error:
            raise ValueError(f"{shown} is not a scorecard, nor JSON: {error}") from None
        headers.check(shown, data, KIND)
        try:
            runs = [Run(**each) for each in data["runs"]]
            tasks = [_checked_task(each, len(runs)) for each in data["tasks"]]
            tracks = {name: _estimate(each) for name, each in data["tracks"].items()}
            if not (runs and tasks and isinstance(data["name"], str) and isinstance(data["options"], dict)):
                raise ValueError("a part is empty or of the wrong type")
            given = {each.name: data[each.name] for each in dataclasses.fields(cls)}
            return dataclasses.replace(cls(**given), runs=runs, tasks=tasks, tracks=tracks)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{shown} has been edited or damaged ({type(error).__name__}: {error})") from None

    @property
    def protocol_id(self) -> str:
        """Equal for two scorecards that can be compared."""
        digest = hashlib.sha256(json.dumps(self._terms(), sort_keys=True, default=vars).encode()).hexdigest()
        return f"{self.protocol}-{self.size}-{digest[:8]}"

    def _terms(self) -> dict[str, Any]:
        options = {name: value for name, value in self.options.items() if name not in ("content", "players", "reward")}
        terms = {"game": f"{self.game}-v{self.game_version}", "protocol": self.protocol, "size": self.size}
        return terms | {"seed": self.seed, "options": options, "tasks": [each._task for each in self.tasks]}

    def __str__(self) -> str:
        notes = fallback_notes((run.name, run.fallbacks) for run in self.runs)
        return (
            "\n".join(
                [checks.printable(self._title()), tables.table(*self._table()), *map(checks.printable, self._notes())]
            )
            + notes
        )

    def to_markdown(self) -> str:
        notes = (f"- {tables.markdown_text(note)}" for note in self._notes())
        return "\n".join([tables.markdown_text(self._title()), "", tables.markdown(*self._table()), "", *notes, ""])

    def to_latex(self) -> str:
        """A table that needs the package booktabs."""
        return tables.latex(*self._table(), f"{self._title()}. {self._notes()[0]}")

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the tracks and the tasks as PNG, SVG or PDF."""
        figure = plots.new_figure(9, 2.2 + 0.3 * (len(self.tasks) + len(self.tracks)))
        above, below = figure.subplots(2, height_ratios=[len(self.tracks), len(self.tasks)])
        plots.intervals(above, _per_cent(self.tracks), "score: interquartile mean, with its 95% interval")
        plots.intervals(below, _per_cent({each.label: each.outright_wins for each in self.tasks}), "outright wins, %")
        above.axvline(50, color="grey", linestyle="--")
        below.scatter([100 / each.players for each in self.tasks], range(len(self.tasks)), marker="|", color="grey")
        for axes in above, below:
            axes.set_xlim(-2, 102)
        figure.suptitle(f"{plots.shortened(self.name)}\n{self._name}, protocol {self.protocol_id}", parse_math=False)
        plots.save(figure, path)

    def _title(self) -> str:
        seeds = f", {len(self.runs)} training seeds" * (len(self.runs) > 1)
        return f"{self.name} on {self._name}{seeds}, protocol {self.protocol_id}"

    def _table(self) -> tuple[Sequence[str], list[Sequence[str]]]:
        rows: list[Sequence[str]] = []
        for track, overall in self.tracks.items():
            for task in (each for each in self.tasks if each.track == track):
                counts = f"{task.games * len(self.runs):,}", f"{task.truncated:,}"
                rows.append((task.label, *counts, *_cells(task.outright_wins)))
            rows.append((f"Score for {track}", "", "", *_cells(overall)))
        return ("against", "games", "truncated", "outright wins", "95% interval"), rows

    def _notes(self) -> list[str]:
        own = statistics.fmean(run.ms_per_decision for run in self.runs)
        rivals = ", ".join(f"{name} {each:.3g}" for name, each in self.rivals_ms_per_decision.items())
        hashes = (
            f"{run.name}: {name} has SHA-256 {digest}" for run in self.runs for name, digest in run.weights.items()
        )
        return [f"A decision takes {own:.3g} ms; the rivals' take: {rivals}.", *hashes]


def _cells(estimate: Estimate) -> tuple[str, str]:
    return f"{estimate.value:.1%}", tables.percent_span(estimate.interval)


def _per_cent(estimates: dict[str, Estimate]) -> list[tuple[str, float, list[float]]]:
    return [(name, 100 * each.value, [100 * end for end in each.interval]) for name, each in estimates.items()]


def _estimate(data: dict[str, Any]) -> Estimate:
    low, high = map(float, data["interval"])
    return Estimate(float(data["value"]), (low, high))


def _checked_task(data: dict[str, Any], runs: int) -> TaskResult:
    task = dataclasses.replace(TaskResult(**data), outright_wins=_estimate(data["outright_wins"]))
    wins, players = np.array(task.wins, float), checks.integer("players", task.players, 2, 4)
    if (
        wins.shape != (runs, checks.integer("games", task.games, players) // players)
        or not np.isin(wins, range(players + 1)).all()
    ):
        raise ValueError(f"the wins against {task.label} do not fit its games")
    return task
