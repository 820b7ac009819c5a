"""`compare`: the difference between two scorecards, paired by deal."""

import dataclasses
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from moondog import __version__, checks, storage
from moondog_agents import formatting
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.arena.results import Result
from moondog_agents.evaluation.scorecards import estimates
from moondog_agents.evaluation.scorecards.estimates import Estimate
from moondog_agents.evaluation.scorecards.scorecard import MARGIN_COLUMNS, Scorecard, margin_cells_of
from moondog_agents.evaluation.scorecards.task_results import TaskResult, track_margins, track_scores
from moondog_agents.payoffs import Ranking

KIND = "comparison"


@dataclass(frozen=True)
class Comparison(Result):
    """What `compare` returns. It also has the attributes of every `Result`.

    Attributes:
        protocol_id: The protocol that both scorecards were played on.
        ranked_by: What their figures are of: outright "wins", or the mean "payoff".
        names: The names of the first method and the second.
        tracks: The first's score less the second's, by track.
        tasks: The first's figure less the second's, by the task's label.
        margins: The first's margin less the second's, by track and by the task's label. It is empty unless both have
            margins.
        caveats: Those of both scorecards, such as a language model's decisions that were made at random.
    """

    protocol_id: str
    ranked_by: Ranking
    names: list[str]
    tracks: dict[str, Estimate]
    tasks: dict[str, Estimate]
    margins: dict[str, Estimate]
    caveats: list[str]

    def __str__(self) -> str:
        by_wins = self.ranked_by == "wins"
        scale = 100 if by_wins else 1
        shown = ("{:+z.1f}" if by_wins else "{:+z,.3f}").format
        rows = []
        for key, difference in (self.tasks | self.tracks).items():
            label = f"Score for {key}" if key in self.tracks else key
            value, low, high = (shown(scale * figure) for figure in (difference.value, *difference.interval))
            rows.append((label, value, f"{low} to {high}", *margin_cells_of(self.margins.get(key))))
        title = f"{' less '.join(self.names)}, on {self._name}, protocol {self.protocol_id}; {self._setting}"
        heading = "difference, in points" if by_wins else "difference in mean payoff"
        table = formatting.table(("against", heading, "95% interval", *(MARGIN_COLUMNS if self.margins else ())), rows)
        return "\n".join([checks.printable(title), table, *map(checks.printable, self.caveats)])


def compare(first: Scorecard | str | os.PathLike[str], second: Scorecard | str | os.PathLike[str]) -> Comparison:
    """Gives the first scorecard less the second, in each task and track that both entered.

    Args:
        first: A scorecard, or the path of its JSON file.
        second: The one to subtract from it.

    Returns:
        The differences with their 95% intervals, which are paired by deal.

    Raises:
        ValueError: A file cannot be read, or the two are of different protocols.
    """
    cards = [card if isinstance(card, Scorecard) else Scorecard.load(card) for card in (first, second)]
    left_out = {track for card in cards for track in card.left_out}
    one, other = (_without(card, left_out) for card in cards)
    difference = _difference(one.terms(), other.terms())
    if difference:
        raise ValueError(f"these scorecards are of different protocols, so they cannot be compared: {difference}")
    pairs = list(zip(one.tasks, other.tasks, strict=True))
    margins = track_margins(one.tasks, other.tasks)
    if margins:
        for own, theirs in pairs:
            margins[own.label] = estimates.mean_of([np.array(own.margins)], [np.array(theirs.margins)])
    header = {field.name: getattr(one, field.name) for field in dataclasses.fields(Result)}
    header.update(format=storage.format_of(KIND), kind=KIND, library_version=__version__)
    return Comparison(
        **header,
        protocol_id=one.protocol_id,
        ranked_by=one.ranked_by,
        names=[one.name, other.name],
        tracks=track_scores(one.tasks, one.protocol, one.payoff_range, other.tasks),
        tasks={own.label: _task_difference(own, theirs, one.payoff_range) for own, theirs in pairs},
        margins=margins,
        caveats=list(dict.fromkeys([*one.caveats(), *other.caveats()])),
    )


def _task_difference(own: TaskResult, theirs: TaskResult, bounds: Interval | None) -> Estimate:
    if own.returns is None:
        return estimates.win_rate_difference(own.run_rates, theirs.run_rates)
    return estimates.mean_of([np.array(own.returns)], [np.array(theirs.returns)], bounds)


def _without(card: Scorecard, tracks: set[str]) -> Scorecard:
    return dataclasses.replace(card, tasks=[task for task in card.tasks if task.track not in tracks])


def _difference(one: dict[str, Any], other: dict[str, Any]) -> str | None:
    """Describes the first term in which two protocols differ, if there is one."""
    for term, own in one.items():
        theirs = other[term]
        if own == theirs:
            continue
        if term != "tasks":
            return f"one has {term.replace('_', ' ')} {checks.show(own)}, and the other {checks.show(theirs)}"
        if len(own) != len(theirs):
            return f"one has tasks {len(own)}, and the other {len(theirs)}"
        for own_task, their_task in zip(own, theirs, strict=True):
            if own_task != their_task:
                return f"against {own_task.label}, {_difference(vars(own_task), vars(their_task))}"
    return None
