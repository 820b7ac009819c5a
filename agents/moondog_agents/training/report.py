"""What a training run shows: results against the baselines, and its learning curve."""

import copy
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from moondog import Game
from moondog_agents import formatting, migrations, plots
from moondog_agents.evaluation.arena.intervals import Interval
from moondog_agents.evaluation.arena.match import match
from moondog_agents.evaluation.arena.results import Result
from moondog_agents.evaluation.arena.standings import COLUMNS, cells
from moondog_agents.payoffs import Ranking
from moondog_agents.specs import heuristic_of

Callback = Callable[[dict[str, float]], Any]


@dataclass(frozen=True)
class Standing:
    """How the policy fared against one baseline, which had every other seat.

    Attributes:
        outright_win_rate: The share of the games that it won alone and by the rules, or None if that was not recorded.
        outright_win_rate_interval: The 95% interval of that rate, or None likewise.
        opponent: The baseline's name.
        games: How many games were played.
        truncated: How many of them were cut short.
        win_rate: The share of the games that it won, with ties split.
        win_rate_interval: The 95% interval of that rate.
        mean_score: The mean of its final scores.
        mean_margin: That mean less the baseline's, or None if it was not recorded.
        mean_return: The mean of its payoffs, or None likewise.
        mean_return_interval: The 95% interval of that mean, or None.
    """

    outright_win_rate: float | None
    outright_win_rate_interval: Interval | None
    opponent: str
    games: int
    truncated: int
    win_rate: float
    win_rate_interval: Interval
    mean_score: float
    mean_margin: float | None
    mean_return: float | None
    mean_return_interval: Interval | None


@dataclass(frozen=True)
class CurvePoint:
    """One point of the learning curve.

    Attributes:
        steps: How many decisions the policy had been trained on.
        seconds: How long the run had taken.
        standings: How it fared against `random`, and against `heuristic` if the game has one.
    """

    steps: int
    seconds: float
    standings: list[Standing]

    def metrics(self) -> dict[str, float]:
        """Returns its figures, under the names that TensorBoard and a callback get."""
        metrics: dict[str, float] = {}
        for standing in self.standings:
            figures = {
                "wins": standing.outright_win_rate,
                "with_ties_split": standing.win_rate,
                "truncated": standing.truncated / standing.games,
                "score": standing.mean_score,
                "margin": standing.mean_margin,
                "return": standing.mean_return,
            }
            metrics |= {f"{name}/{standing.opponent}": value for name, value in figures.items() if value is not None}
        return metrics

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["steps"], data["seconds"], [Standing(**standing) for standing in data["standings"]])


@dataclass(frozen=True)
class TrainingResult(Result):
    """What `train` and `selfplay` return, and store as `results.json`. It also has the attributes of every `Result`.

    `weights` and the three attributes after it are None if the stored results of a finished run do not record them.

    Attributes:
        settings: The run's settings, by name.
        steps: How many decisions it trained on.
        seconds: How long it trained, with the evaluations for the curve.
        curve: The learning curve. Its last point has the final standings.
        standings: How the final policy fared against each baseline, on deals that the run had not seen.
        weights: The SHA-256 of the policy, by its file's name. It is empty if the model could not be stored.
        training_packs: The content hash of each pack that the policy was trained on, in this run or before it.
        variant_hashes: The content hash of each variant's game.
        agents: The `name` and the hashes of the `weights` of each opponent and teacher, by its spec.
        stopped: Whether the callback ended the run before its limit.
        processes: How many processes it last trained in.
        ranked_by: What its table and its curve show: outright "wins", or the mean "payoff".
        model: The torch module that `selfplay` trained, on its device. It is None otherwise, and is not in the file.
    """

    settings: dict[str, Any]
    steps: int
    seconds: float
    curve: list[CurvePoint]
    standings: list[Standing]
    weights: dict[str, str] | None
    training_packs: list[str] | None
    variant_hashes: dict[str, str] | None
    agents: dict[str, dict[str, Any]] | None
    stopped: bool
    processes: int
    ranked_by: Ranking

    model = None  # not a field, so that it is neither stored nor compared

    def with_model(self, model: Any) -> Self:
        """Returns a copy that holds a torch module as its `model`."""
        twin = copy.copy(self)
        object.__setattr__(twin, "model", model)
        return twin

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Returns the result that the parsed JSON of a `results.json` holds, whichever release wrote it.

        Raises:
            KeyError: A key is missing.
            TypeError: A key is missing or unknown.
        """
        data = migrations.training_result(data)
        curve = [CurvePoint.from_dict(point) for point in data["curve"]]
        standings = [Standing(**standing) for standing in data["standings"]]
        return replace(cls(**data), curve=curve, standings=standings)

    def __str__(self) -> str:
        rows = [
            (
                standing.opponent,
                f"{standing.games:,}",
                f"{standing.truncated:,}",
                *cells(standing, self.ranked_by),
                f"{standing.mean_score:.1f}",
            )
            for standing in self.standings
        ]
        title = f"{self._name}, {self.options['players']} players: {self.steps:,} steps in {self.seconds:.0f} s"
        title = f"{title}; {self._setting}"
        header = ("PPO against", "games", "truncated", *COLUMNS[self.ranked_by], "mean score")
        return f"{title}\n{formatting.table(header, rows)}"


def evaluate(game: Game, policy: Any, games: int, seed: int) -> list[Standing]:
    """Plays a match of the policy against each baseline, the weakest first."""
    baselines = ["random", "heuristic"] if heuristic_of(game) else ["random"]
    standings = []
    for baseline in baselines:
        result = match(game, [policy] + [baseline] * (game.players - 1), games, seed)
        own, opponent = result.agents[:2]
        standing = Standing(
            outright_win_rate=own.outright_win_rate,
            outright_win_rate_interval=own.outright_win_rate_interval,
            opponent=opponent.name,
            games=result.games,
            truncated=result.truncated,
            win_rate=own.win_rate,
            win_rate_interval=own.win_rate_interval,
            mean_score=own.mean_score,
            mean_margin=own.mean_score - statistics.fmean(agent.mean_score for agent in result.agents[1:]),
            mean_return=own.mean_return,
            mean_return_interval=own.mean_return_interval,
        )
        standings.append(standing)
    return standings


def plot_curve(path: Path, title: str, curve: Sequence[CurvePoint], ranked_by: Ranking) -> None:
    """Draws the outright wins or the mean payoff, the truncated games and the scores over the run."""
    figure = plots.new_figure(12, 3.6)
    headline, truncations, scores = figure.subplots(1, 3)
    steps = [point.steps / 1e6 for point in curve]
    by_baseline = zip(*(point.standings for point in curve), strict=True)
    for series, marker in zip(by_baseline, ["o", "s"], strict=False):
        values, lows, highs = np.array([_headline(standing, ranked_by) for standing in series]).T
        headline.plot(steps, values, marker=marker, label=f"against {series[0].opponent}")
        headline.fill_between(steps, lows, highs, alpha=0.2)
        truncations.plot(steps, [100 * standing.truncated / standing.games for standing in series], marker=marker)
        scores.plot(steps, [standing.mean_score for standing in series], marker=marker)
    if ranked_by == "wins":
        headline.set(xlabel="million steps", ylabel="outright wins, % (95% interval)", ylim=(-2, 102))
    else:
        headline.set(xlabel="million steps", ylabel="mean payoff (95% interval)")
    truncations.set(xlabel="million steps", ylabel="truncated games, %", ylim=(-2, 102))
    scores.set(xlabel="million steps", ylabel="mean score")
    headline.legend()
    figure.suptitle(title)
    plots.save(figure, path)


def _headline(standing: Standing, ranked_by: Ranking) -> Any:
    """The figure and the ends of its interval. What is unknown becomes NaN, which a plot leaves out."""
    if ranked_by == "payoff":
        return np.array([standing.mean_return, *(standing.mean_return_interval or (None, None))], float)
    return 100 * np.array([standing.outright_win_rate, *(standing.outright_win_rate_interval or (None, None))], float)
