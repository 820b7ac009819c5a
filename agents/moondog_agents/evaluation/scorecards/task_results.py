"""How a method fared in each task of a scorecard, and the figures of its tracks."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from moondog import checks
from moondog.kit import MAX_PLAYERS, MIN_PLAYERS
from moondog_agents import formatting
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.scorecards import estimates
from moondog_agents.evaluation.scorecards.estimates import Estimate, Floats, TaskRates
from moondog_agents.evaluation.scorecards.protocol import Task

LARGEST_SCORE = 2**31
_ROUNDING = 1e-4  # a tool that saves the file again may keep only four digits
_MARGIN_ROUNDING = 0.05  # margins of a hundred points, each rounded so, may have a mean near 0

ByRunAndDeal = list[list[float]]


@dataclass(frozen=True)
class TaskResult(Task):
    """How a method fared in one task. It also has the attributes of a `Task`.

    Attributes:
        outright_wins: The share of the games of all runs that were won outright.
        truncated: How many of those games were cut short. No such game is an outright win.
        wins: `[run][deal]` is the number of the deal's rotations that the run won outright.
        mean_return: Where agents are ranked by payoff, the mean payoff of all runs. Otherwise it is None.
        returns: There, `[run][deal]` is the run's mean payoff in the deal's rotations. Otherwise it is None.
        margin: The mean of the agent's final score less the mean of its rivals'. It is None where agents are ranked by
            payoff, and in a scorecard from before release 0.6.0.
        margins: `[run][deal]` is the run's mean margin in the deal's rotations, or None likewise.
    """

    outright_wins: Estimate
    truncated: int
    wins: list[list[int]] = field(repr=False)
    mean_return: Estimate | None
    returns: ByRunAndDeal | None = field(repr=False)
    margin: Estimate | None
    margins: ByRunAndDeal | None = field(repr=False)

    @classmethod
    def of(
        cls,
        task: Task,
        truncated: int,
        wins: list[list[int]],
        returns: ByRunAndDeal | None,
        margins: ByRunAndDeal | None,
        bounds: Interval | None,
    ) -> Self:
        return cls(
            **vars(task),
            outright_wins=estimates.win_rate(np.array(wins) / task.players),
            truncated=truncated,
            wins=wins,
            mean_return=None if returns is None else estimates.mean_of([np.array(returns)], bounds=bounds),
            returns=returns,
            margin=None if margins is None else estimates.mean_of([np.array(margins)]),
            margins=margins,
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


Results = Sequence[TaskResult]


def track_scores(tasks: Results, protocol: int, bounds: Interval | None, minus: Results = ()) -> dict[str, Estimate]:
    """Returns the score in each track, less that of any other method in the same tasks."""
    scores = {}
    for track, own, theirs in _by_track(tasks, minus):
        if own[0].returns is not None:
            payoffs = [np.array(task.returns) for task in own]
            their_payoffs = [np.array(task.returns) for task in theirs]
            scores[track] = estimates.mean_of(payoffs, their_payoffs or None, bounds, is_trimmed=protocol > 1)
        elif theirs:
            scores[track] = estimates.track_score_difference(_rates(own), _rates(theirs), protocol)
        else:
            scores[track] = estimates.track_score(_rates(own), protocol)
    return scores


def track_margins(tasks: Results, minus: Results = ()) -> dict[str, Estimate]:
    """Returns the same for the margins, or nothing unless every task has them."""
    if any(task.margins is None for task in (*tasks, *minus)):
        return {}
    margins = {}
    for track, own, theirs in _by_track(tasks, minus):
        their_margins = [np.array(task.margins) for task in theirs]
        own_margins = [np.array(task.margins) for task in own]
        margins[track] = estimates.mean_of(own_margins, their_margins or None, is_trimmed=True)
    return margins


def _by_track(first: Results, second: Results) -> Iterator[tuple[str, Results, Results]]:
    for track in dict.fromkeys(task.track for task in first):
        yield track, [task for task in first if task.track == track], [task for task in second if task.track == track]


def _rates(tasks: Results) -> list[TaskRates]:
    return [TaskRates(task.run_rates, task.players) for task in tasks]


def verified_task(task: TaskResult, runs: int, bounds: Interval | None) -> TaskResult:
    """Returns it with its intervals worked out again. Raises ValueError if its figures do not follow from its games."""
    players = checks.integer("players", task.players, MIN_PLAYERS, MAX_PLAYERS)
    deals, leftover = divmod(checks.integer("games", task.games, players), players)

    def fits(figures: Sequence[Sequence[float]] | None, least: float, most: float) -> bool:
        if figures is None:
            return True
        has_every_deal = [len(run) for run in figures] == [deals] * runs
        return has_every_deal and all(least <= figure <= most for run in figures for figure in run)

    games_not_won = runs * task.games - sum(map(sum, task.wins))
    if leftover or not fits(task.wins, 0, players) or not 0 <= task.truncated <= games_not_won:
        raise ValueError(f"the wins against {task.label} do not fit its games")
    if not fits(task.returns, *bounds or (-LARGEST_SCORE, LARGEST_SCORE)):
        raise ValueError(f"the payoffs against {task.label} do not fit its games")
    if not fits(task.margins, -2 * LARGEST_SCORE, 2 * LARGEST_SCORE) or (task.margin is None) != (task.margins is None):
        raise ValueError(f"the margins against {task.label} do not fit its games")

    recounted = TaskResult.of(task.task, task.truncated, task.wins, task.returns, task.margins, bounds)
    check_figure(f"the win rate against {task.label}", task.outright_wins, recounted.outright_wins, "wins")
    check_figure(f"the mean payoff against {task.label}", task.figure, recounted.figure, "payoff")
    if task.margin and recounted.margin:
        check_figure(f"the margin against {task.label}", task.margin, recounted.margin, "margin")
    return recounted


def check_figure(what: str, stated: Estimate, recounted: Estimate, unit: Literal["wins", "payoff", "margin"]) -> None:
    tolerance = _MARGIN_ROUNDING if unit == "margin" else _ROUNDING
    if not math.isclose(stated.value, recounted.value, rel_tol=_ROUNDING, abs_tol=tolerance):
        shown = "{:.2%}".format if unit == "wins" else formatting.payoff
        raise ValueError(f"{what} is given as {shown(stated.value)}, but its games give {shown(recounted.value)}")
