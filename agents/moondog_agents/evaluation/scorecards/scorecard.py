"""`Scorecard`: what the benchmark gives, as data, tables and a plot."""

import dataclasses
import hashlib
import json
import math
import os
import statistics
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from moondog import checks, packs, storage
from moondog.storage import read_text
from moondog_agents import formatting, migrations, plots
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.arena.results import COMMON_OPTIONS, Result
from moondog_agents.evaluation.arena.standings import COLUMNS, fallback_notes
from moondog_agents.evaluation.scorecards.estimates import Estimate
from moondog_agents.evaluation.scorecards.protocol import VERSIONS
from moondog_agents.evaluation.scorecards.task_results import (
    LARGEST_SCORE,
    TaskResult,
    check_figure,
    track_margins,
    track_scores,
    verified_task,
)
from moondog_agents.payoffs import Ranking

KIND = "scorecard"
MARGIN_COLUMNS = ("margin", "95% interval")
_MEGABYTES = 20
_PLOT_COLUMNS = 120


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
class Scorecard(Result):
    """What `benchmark` returns. It also has the attributes of every `Result`.

    Attributes:
        protocol: The version of the protocol.
        size: "full" or "quick".
        ranked_by: What its figures are of: outright "wins", or the mean "payoff".
        payoff_range: For the latter, the lowest and highest payoff, if they are known.
        name: The method's name.
        runs: Its agents, one for each training seed.
        tracks: The score in each track: the interquartile mean of the runs' mean scores, or payoffs, in its tasks.
            Protocol 1 takes it over runs and tasks together, and the plain mean of payoffs.
        margins: The same for the margins, by track. It is empty where the tasks have none.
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
    margins: dict[str, Estimate]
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
        checks.integer("protocol", self.protocol, VERSIONS[0], VERSIONS[-1])
        packs.expand(self.options.get("content"))
        costs = [*self.rivals_ms_per_decision.values(), *(run.ms_per_decision for run in self.runs)]
        if not all(0 <= cost < math.inf for cost in costs) or any(run.fallbacks < 0 for run in self.runs):
            raise ValueError("a timing or a count of fallbacks is negative or is not a number")
        if self.payoff_range and not -LARGEST_SCORE <= self.payoff_range[0] < self.payoff_range[1] <= LARGEST_SCORE:
            raise ValueError("its payoff_range is no range of scores")
        if any((task.returns is None) != (self.ranked_by == "wins") for task in self.tasks):
            raise ValueError(f"its tasks are not all ranked by {self.ranked_by}")
        if len({task.margins is None for task in self.tasks}) > 1:
            raise ValueError("only some of its tasks have margins")
        tasks = [verified_task(task, len(self.runs), self.payoff_range) for task in self.tasks]
        tracks = track_scores(tasks, self.protocol, self.payoff_range)
        margins = track_margins(tasks)
        if set(tracks) != set(self.tracks) or set(margins) != set(self.margins) or set(tracks) & set(self.left_out):
            raise ValueError("its tracks are not those of its tasks")
        for track, estimate in tracks.items():
            check_figure(f"the score for {track}", self.tracks[track], estimate, self.ranked_by)
        for track, estimate in margins.items():
            check_figure(f"the margin for {track}", self.margins[track], estimate, "margin")
        return dataclasses.replace(self, tasks=tasks, tracks=tracks, margins=margins)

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
        figure = plots.new_figure(11, 2.4 + 0.25 * (len(self.tasks) + len(self.tracks)) + 0.15 * len(caveats))
        heights = [len(self.tracks), len(self.tasks)]
        grid = figure.subplots(2, 1 + bool(self.margins), height_ratios=heights, squeeze=False)
        above, below = grid[:, 0]
        tasks = {task.label: task.figure for task in self.tasks}
        if self.ranked_by == "payoff":
            plots.intervals(above, _scaled(self.tracks, 1), "score, with its 95% interval")
            plots.intervals(below, _scaled(tasks, 1), "mean payoff")
        else:
            plots.intervals(above, _scaled(self.tracks, 100), "score, with its 95% interval")
            plots.intervals(below, _scaled(tasks, 100), "outright wins, %")
            above.axvline(50, color="grey", linestyle="--")
            below.scatter([100 / task.players for task in self.tasks], range(len(tasks)), marker="|", color="grey")
            for axes in above, below:
                axes.set_xlim(-2, 102)
        if self.margins:
            by_task = {task.label: task.margin for task in self.tasks if task.margin}
            for axes, margins in zip(grid[:, 1], (self.margins, by_task), strict=True):
                plots.intervals(axes, _scaled(margins, 1), "margin of score")
                axes.axvline(0, color="grey", linestyle="--")
                axes.tick_params(labelleft=False)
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
                rows.append((task.label, *counts, *_cells(task.figure, self.ranked_by), *margin_cells_of(task.margin)))
            margin_cells = margin_cells_of(self.margins.get(track))
            rows.append((f"Score for {track}", "", "", *_cells(overall, self.ranked_by), *margin_cells))
        margin_columns = MARGIN_COLUMNS if self.margins else ()
        return ("against", "games", "truncated", *COLUMNS[self.ranked_by][:2], *margin_columns), rows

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


def margin_cells_of(margin: Estimate | None) -> tuple[str, ...]:
    if margin is None:
        return ()
    low, high = margin.interval
    return f"{margin.value:+z,.1f}", f"{low:+z,.1f} to {high:+z,.1f}"


def _scaled(figures: dict[str, Estimate], by: int) -> list[tuple[str, float, list[float]]]:
    return [(name, by * figure.value, [by * end for end in figure.interval]) for name, figure in figures.items()]
