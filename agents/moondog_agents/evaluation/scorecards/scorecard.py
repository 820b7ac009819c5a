"""`Scorecard`: what the benchmark gives, as data, tables and a plot."""

import dataclasses
import hashlib
import json
import math
import os
import statistics
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from moondog import checks, packs, storage
from moondog.kit import MAX_PLAYERS, MIN_PLAYERS
from moondog.storage import read_text
from moondog_agents import formatting, migrations, plots
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.arena.results import COMMON_OPTIONS, Result
from moondog_agents.evaluation.arena.standings import COLUMNS, fallback_notes
from moondog_agents.evaluation.scorecards import estimates
from moondog_agents.evaluation.scorecards.estimates import Estimate, Floats, TaskRates
from moondog_agents.evaluation.scorecards.protocol import Task
from moondog_agents.payoffs import Ranking

KIND = "scorecard"
_MEGABYTES = 20
_LARGEST_SCORE = 2**31
_PLOT_COLUMNS = 120
_ROUNDING = 1e-4  # a tool that saves the file again may keep only four digits


@dataclass(frozen=True)
class Run:
    """One of a method's training seeds.

    Attributes:
        name: The agent's name.
        weights: The SHA-256 of each of its files of weights, by the file's name.
        ms_per_decision: The mean time that it took to decide, in milliseconds.
        fallbacks: How many of its decisions were made at random, since a language model named no choice.
    """

    name: str
    weights: dict[str, str]
    ms_per_decision: float
    fallbacks: int


@dataclass(frozen=True)
class TaskResult(Task):
    """How a method fared in one task. It also has the attributes of a `Task`.

    Attributes:
        outright_wins: The share of the games of all runs that were won outright.
        truncated: How many of those games were cut short. No such game is an outright win.
        wins: `[run][deal]` is the number of the deal's rotations that the run won outright.
        mean_return: Where agents are ranked by payoff, the mean payoff of all runs. Otherwise it is None.
        returns: There, `[run][deal]` is the run's mean payoff in the deal's rotations. Otherwise it is None.
    """

    outright_wins: Estimate
    truncated: int
    wins: list[list[int]] = field(repr=False)
    mean_return: Estimate | None
    returns: list[list[float]] | None = field(repr=False)

    @classmethod
    def of(
        cls,
        task: Task,
        truncated: int,
        wins: list[list[int]],
        returns: list[list[float]] | None = None,
        bounds: Interval | None = None,
    ) -> Self:
        return cls(
            **vars(task),
            outright_wins=estimates.win_rate(np.array(wins) / task.players),
            truncated=truncated,
            wins=wins,
            mean_return=None if returns is None else estimates.mean_payoff([np.array(returns)], bounds=bounds),
            returns=returns,
        )

    @property
    def figure(self) -> Estimate:
        """What agents are ranked by."""
        return self.mean_return or self.outright_wins

    @property
    def run_rates(self) -> Floats:
        """The win rate of each run in each deal, [runs, deals]."""
        return np.array(self.wins, np.float64) / np.float64(self.players)

    @property
    def task(self) -> Task:
        """The task alone, without its results."""
        return Task(*(getattr(self, attribute.name) for attribute in dataclasses.fields(Task)))


def rates_by_track(tasks: Sequence[TaskResult]) -> dict[str, list[TaskRates]]:
    tracks: dict[str, list[TaskRates]] = {}
    for task in tasks:
        tracks.setdefault(task.track, []).append(TaskRates(task.run_rates, task.players))
    return tracks


def payoffs_by_track(tasks: Sequence[TaskResult]) -> dict[str, list[Floats]]:
    tracks: dict[str, list[Floats]] = {}
    for task in tasks:
        tracks.setdefault(task.track, []).append(np.array(task.returns))
    return tracks


def track_scores(tasks: Sequence[TaskResult], bounds: Interval | None = None) -> dict[str, Estimate]:
    if tasks[0].returns is not None:
        return {track: estimates.mean_payoff(own, bounds=bounds) for track, own in payoffs_by_track(tasks).items()}
    return {track: estimates.track_score(rates) for track, rates in rates_by_track(tasks).items()}


@dataclass(frozen=True)
class Scorecard(Result):
    """What `benchmark` returns. It also has the attributes of every `Result`.

    Attributes:
        protocol: The version of the protocol.
        size: "full" or "quick".
        ranked_by: What its figures are of: outright "wins", or the mean "payoff".
        payoff_range: For the latter, the lowest and highest payoff, if they are known.
        name: The method's name.
        runs: Its agents, one for each training seed.
        tracks: The score in each track: the interquartile mean of the scores of all runs in all of its tasks. By
            payoff, it is the mean over those.
        tasks: How the method fared against each rival with each number of players.
        rivals_ms_per_decision: The time that each rival took to decide in the same games, as a yardstick for the
            machine.
        left_out: For each track that the method could not fairly enter, the reason.
    """

    protocol: int
    size: str
    ranked_by: Ranking
    payoff_range: Interval | None
    name: str
    runs: list[Run]
    tracks: dict[str, Estimate]
    tasks: list[TaskResult]
    rivals_ms_per_decision: dict[str, float]
    left_out: dict[str, str]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a scorecard's JSON file, and works its intervals out again from its games.

        Args:
            path: A file that `save` or `benchmark` wrote, in this release or an earlier one.

        Raises:
            ValueError: The file is no scorecard, or its figures do not follow from its games.
        """
        import pydantic  # slow to import

        shown = checks.printable(os.fspath(path))
        text = read_text(path, _MEGABYTES)
        try:
            data = json.loads(text)
        except (RecursionError, ValueError) as error:
            raise ValueError(f"{shown} is not a scorecard, nor JSON: {error}") from None
        storage.check_header(shown, data, KIND)
        try:
            return pydantic.TypeAdapter(cls).validate_python(migrations.scorecard(data)).verified()
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        except ValueError as error:
            problem = str(error)
        raise ValueError(f"{shown} has been edited or damaged: {checks.printable(problem)}")

    def verified(self) -> Self:
        """Returns a copy whose intervals are worked out again from its games.

        Raises:
            ValueError: Its figures do not follow from its games.
        """
        if not (self.runs and self.tasks):
            raise ValueError("it has no runs or no tasks")
        packs.expand(self.options.get("content"))
        costs = [*self.rivals_ms_per_decision.values(), *(run.ms_per_decision for run in self.runs)]
        if not all(0 <= cost < math.inf for cost in costs) or any(run.fallbacks < 0 for run in self.runs):
            raise ValueError("a timing or a count of fallbacks is negative or is not a number")
        if self.payoff_range and not -_LARGEST_SCORE <= self.payoff_range[0] < self.payoff_range[1] <= _LARGEST_SCORE:
            raise ValueError("its payoff_range is no range of scores")
        if any((task.returns is None) != (self.ranked_by == "wins") for task in self.tasks):
            raise ValueError(f"its tasks are not all ranked by {self.ranked_by}")
        tasks = [_verified_task(task, len(self.runs), self.payoff_range) for task in self.tasks]
        tracks = track_scores(tasks, self.payoff_range)
        if set(tracks) != set(self.tracks) or set(tracks) & set(self.left_out):
            raise ValueError("its tracks are not those of its tasks")
        for track, estimate in tracks.items():
            _check_figure(f"the score for {track}", self.tracks[track], estimate, self.ranked_by)
        return dataclasses.replace(self, tasks=tasks, tracks=tracks)

    @property
    def protocol_id(self) -> str:
        """A short text that is equal for two scorecards that can be compared."""
        digest = hashlib.sha256(json.dumps(self.terms(), sort_keys=True, default=vars).encode()).hexdigest()
        return f"{self.protocol}-{self.size}-{digest[:8]}"

    def terms(self) -> dict[str, Any]:
        """Returns all that two scorecards must share to be compared. `protocol_id` has a hash of it."""
        options = {name: value for name, value in self.options.items() if name not in COMMON_OPTIONS}
        terms = {"game": f"{self.game}-v{self.game_version}", "protocol": self.protocol, "size": self.size}
        if self.ranked_by != "wins":  # the ids of the others stay as they were published
            terms["ranked_by"] = self.ranked_by
        return terms | {"seed": self.seed, "options": options, "tasks": [result.task for result in self.tasks]}

    def __str__(self) -> str:
        notes = map(checks.printable, [*self.caveats(), self._cost(), *self._hashes()])
        return "\n".join([checks.printable(self._title()), formatting.table(*self._table()), *notes])

    def to_markdown(self) -> str:
        """Returns the title, the table and the notes as Markdown."""
        title = formatting.markdown_text(self._title())
        table = formatting.markdown(*self._table())
        notes = [*self.caveats(), self._cost(), *self._hashes()]
        bullets = "".join(f"- {formatting.markdown_text(note)}\n" for note in notes)
        return f"{title}\n\n{table}\n\n{bullets}"

    def to_latex(self) -> str:
        """Returns a LaTeX table, which needs the package booktabs."""
        return formatting.latex(*self._table(), " ".join([f"{self._title()}.", *self.caveats(), self._cost()]))

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the tracks and the tasks with their intervals.

        Args:
            path: The picture's file. Its suffix chooses PNG, SVG or PDF.

        Raises:
            ValueError: It has another suffix.
            ImportError: The `arena` extra is missing.
        """
        caveats = [line for note in self.caveats() for line in textwrap.wrap(checks.printable(note), _PLOT_COLUMNS)]
        figure = plots.new_figure(9, 2.4 + 0.3 * (len(self.tasks) + len(self.tracks)) + 0.15 * len(caveats))
        above, below = figure.subplots(2, height_ratios=[len(self.tracks), len(self.tasks)])
        tasks = {task.label: task.figure for task in self.tasks}
        if self.ranked_by == "payoff":
            plots.intervals(above, _scaled(self.tracks, 1), "score: the mean of its tasks, with its 95% interval")
            plots.intervals(below, _scaled(tasks, 1), "mean payoff")
        else:
            plots.intervals(above, _scaled(self.tracks, 100), "score: interquartile mean, with its 95% interval")
            plots.intervals(below, _scaled(tasks, 100), "outright wins, %")
            above.axvline(50, color="grey", linestyle="--")
            below.scatter([100 / task.players for task in self.tasks], range(len(tasks)), marker="|", color="grey")
            for axes in above, below:
                axes.set_xlim(-2, 102)
        title = [plots.shortened(self.name), f"{self._name}, protocol {self.protocol_id}", self._setting]
        figure.suptitle("\n".join(title), parse_math=False)
        figure.supxlabel("\n".join(caveats), fontsize="small", parse_math=False)
        plots.save(figure, path)

    def _title(self) -> str:
        seeds = f", {len(self.runs)} training seeds" if len(self.runs) > 1 else ""
        return f"{self.name} on {self._name}{seeds}, protocol {self.protocol_id}; {self._setting}"

    def _table(self) -> tuple[Sequence[str], list[Sequence[str]]]:
        rows: list[Sequence[str]] = []
        for track, overall in self.tracks.items():
            tasks = [task for task in self.tasks if task.track == track]
            for task in tasks:
                counts = f"{task.games * len(self.runs):,}", f"{task.truncated:,}"
                rows.append((task.label, *counts, *_cells(task.figure, self.ranked_by)))
            rows.append((f"Score for {track}", "", "", *_cells(overall, self.ranked_by)))
        return ("against", "games", "truncated", *COLUMNS[self.ranked_by][:2]), rows

    def caveats(self) -> list[str]:
        """Returns what a reader must know before trusting the figures. Every form of the scorecard shows these."""
        notes = fallback_notes((run.name, run.fallbacks) for run in self.runs).splitlines()
        caveats = [f"{note}." for note in notes if note]
        caveats += [f"{self.name} has no score for {track}: {why}." for track, why in self.left_out.items()]
        if self.ranked_by == "payoff" and any(task.players > 2 for task in self.tasks):
            caveats.append(f"{self.name} has one seat, and the rival has all the others, any partner's included.")
        if len(self.runs) == 1:
            caveats.append(f"{self.name} is one agent, so its intervals cover the deals and not other training seeds.")
        return caveats

    def _cost(self) -> str:
        own = statistics.fmean(run.ms_per_decision for run in self.runs)
        rivals = ", ".join(f"{name} {cost:.3g}" for name, cost in self.rivals_ms_per_decision.items())
        return f"A decision takes {own:.3g} ms; the rivals' take: {rivals}."

    def _hashes(self) -> list[str]:
        return [f"{run.name}: {name} has SHA-256 {digest}" for run in self.runs for name, digest in run.weights.items()]


def _cells(estimate: Estimate, ranked_by: Ranking) -> tuple[str, str]:
    if ranked_by == "payoff":
        return formatting.payoff(estimate.value), formatting.payoff_span(estimate.interval)
    return f"{estimate.value:.1%}", formatting.percent_span(estimate.interval)


def _scaled(figures: dict[str, Estimate], by: int) -> list[tuple[str, float, list[float]]]:
    return [(name, by * figure.value, [by * end for end in figure.interval]) for name, figure in figures.items()]


def _verified_task(task: TaskResult, runs: int, bounds: Interval | None) -> TaskResult:
    players = checks.integer("players", task.players, MIN_PLAYERS, MAX_PLAYERS)
    deals, leftover = divmod(checks.integer("games", task.games, players), players)
    counts = [count for run in task.wins for count in run]
    if (
        leftover
        or [len(run) for run in task.wins] != [deals] * runs
        or not all(0 <= count <= players for count in counts)
        or not 0 <= task.truncated <= runs * task.games - sum(counts)
    ):
        raise ValueError(f"the wins against {task.label} do not fit its games")
    least, most = bounds or (-_LARGEST_SCORE, _LARGEST_SCORE)
    if task.returns is not None and (
        [len(run) for run in task.returns] != [deals] * runs
        or not all(least <= payoff <= most for run in task.returns for payoff in run)
    ):
        raise ValueError(f"the payoffs against {task.label} do not fit its games")
    recounted = TaskResult.of(task.task, task.truncated, task.wins, task.returns, bounds)
    _check_figure(f"the win rate against {task.label}", task.outright_wins, recounted.outright_wins, "wins")
    _check_figure(f"the mean payoff against {task.label}", task.figure, recounted.figure, "payoff")
    return recounted


def _check_figure(what: str, stated: Estimate, recounted: Estimate, ranked_by: Ranking) -> None:
    if not math.isclose(stated.value, recounted.value, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
        shown = "{:.2%}".format if ranked_by == "wins" else formatting.payoff
        raise ValueError(f"{what} is given as {shown(stated.value)}, but its games give {shown(recounted.value)}")
