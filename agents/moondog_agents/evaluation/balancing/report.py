"""The result of `balance`, as data, text and a plot."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from moondog.checks import printable
from moondog_agents import formatting, plots
from moondog_agents.evaluation.arena.intervals import Interval, Measure, Rate
from moondog_agents.evaluation.arena.results import Result
from moondog_agents.evaluation.arena.standings import COLUMNS, fallback_notes
from moondog_agents.payoffs import Ranking

_Figure = Rate | Measure | None


@dataclass(frozen=True)
class Source:
    """One source of score.

    Attributes:
        name: What the game calls it.
        mean: What it gives a player, in the games where it can occur.
        interval: The 95% interval of that mean, or None if the games are fewer than ten or all alike.
        winner_share: Its share of the winners' scores in those games, where all who tie are winners.
        outright_winner_share: Its share of the scores of those who won outright.
    """

    name: str
    mean: float
    interval: Interval | None
    winner_share: float
    outright_winner_share: float


@dataclass(frozen=True)
class Component:
    """One card, tile or other part of the pack.

    Attributes:
        category: Its kind.
        name: Its name in the pack.
        use: The share of all games in which someone used it.
        wins: The win rate of those who used it. Strong players use more, so this shows association and not cause.
        outright_wins: The same, counting only outright wins.
        returns: The mean payoff of those who used it, or None if nobody did.
    """

    category: str
    name: str
    use: Rate
    wins: Rate
    outright_wins: Rate
    returns: Measure | None

    @property
    def label(self) -> str:
        """Its name in tables and plots."""
        return f"{self.category}: {self.name}"


@dataclass(frozen=True)
class BalanceResult(Result):
    """What `balance` returns. It also has the attributes of every `Result`.

    Attributes:
        agent: The name of the agent that played every seat.
        games: How many games it played.
        truncated: How many of them were cut short.
        rounds: The three quartiles of a game's length in rounds.
        mean_decisions: The mean number of decisions in a game.
        mean_score: The mean final score of a player.
        seats: The win rate of each seat, with ties split.
        strategies: The win rate of each of the heuristic's styles, in as many games again among themselves.
        outcomes: The share of the games that had each outcome that the game defines.
        sources: The sources of score, the largest first.
        components: How often each component was used, and how its users fared.
        never_used: The components that nobody used, as "category: name".
        nearly_always_win: The components for which the whole interval of their users' wins is above 80%.
        outright_seats: As `seats`, counting only outright wins.
        outright_strategies: As `strategies`, counting only outright wins.
        measures: The game's own figures, by name.
        fallbacks: How many of the agent's decisions were made at random, since a language model named no choice.
        ranked_by: What its tables and plot show: outright "wins", or the mean "payoff".
        seat_returns: The mean payoff of each seat.
        strategy_returns: The mean payoff of each of the heuristic's styles.
    """

    agent: str
    games: int
    truncated: int
    rounds: list[float]
    mean_decisions: float
    mean_score: float
    seats: list[Rate]
    strategies: dict[str, Rate]
    outcomes: dict[str, Rate]
    sources: list[Source]
    components: list[Component]
    never_used: list[str]
    nearly_always_win: list[str]
    outright_seats: list[Rate]
    outright_strategies: dict[str, Rate]
    measures: dict[str, Measure]
    fallbacks: int
    ranked_by: Ranking
    seat_returns: list[Measure]
    strategy_returns: dict[str, Measure]

    def __str__(self) -> str:
        sources = [
            (source.name, f"{source.mean:z.1f}", _span(source.interval, 1), f"{source.outright_winner_share:z.0%}")
            for source in self.sources
        ]
        components = [
            (component.label, f"{component.use.rate:.1%}", *_cells(self._figure_of(component)))
            for component in self.components
        ]
        figure = COLUMNS[self.ranked_by][0]
        measures = [
            (name, f"{measure.mean:z.2f}", _span(measure.interval, 2)) for name, measure in self.measures.items()
        ]
        tables = [
            _rates("seat", figure, self._seats()),
            _rates("strategy", figure, self._strategies()),
            _rates("outcome", "games", self.outcomes.items()),
            formatting.table(("measure", "mean", "95% interval"), measures),
            formatting.table(("source of score", "mean", "95% interval", "of the winner's"), sources),
            formatting.table(("component", "games", f"users' {figure}", "95% interval"), components),
        ]
        tables_with_rows = [table for table in tables if "\n" in table]
        low, median, high = self.rounds
        summary = (
            f"{self._title(printable(self.agent))}; {self._setting}\n"
            f"A median of {median:g} rounds (quartiles {low:g} and {high:g}); "
            f"{self.mean_decisions:.0f} decisions a game; a mean score of {self.mean_score:.1f}"
            f"{fallback_notes([(self.agent, self.fallbacks)])}"
        )
        extremes = f"Never used: {', '.join(self.never_used) or 'none'}"
        if self.ranked_by == "wins":
            extremes += f"\nNearly always win: {', '.join(self.nearly_always_win) or 'none'}"
        return "\n\n".join([summary, *tables_with_rows, extremes])

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draws the win rates and the sources of score.

        Args:
            path: The picture's file. Its suffix chooses PNG, SVG or PDF.

        Raises:
            ValueError: It has another suffix.
            ImportError: The `arena` extra is missing.
        """
        used = [(each.label, self._figure_of(each)) for each in self.components if each.wins.count]
        figure = plots.new_figure(11 + 0.8 * plots.label_inches(name for name, _ in used), max(7, 1 + 0.17 * len(used)))
        axes = figure.subplot_mosaic([[panel, "components"] for panel in ("seats", "strategies", "sources")])
        panels = {"seats": self._seats(), "strategies": self._strategies(), "components": used}
        for panel, figures in panels.items():
            rows = [(name, *_plotted(each)) for name, each in figures if each is not None]
            if self.ranked_by == "payoff":
                plots.intervals(axes[panel], rows, "mean payoff (95%)")
            else:
                plots.intervals(axes[panel], rows, "outright wins, % (95%); the line is a fair share")
                axes[panel].axvline(100 / self.options["players"], color="grey", linestyle="--")
        axes["components"].tick_params(axis="y", labelsize=8)
        sources = [(source.name, source.mean, source.interval) for source in self.sources]
        plots.intervals(axes["sources"], sources, "mean score")
        agent = plots.shortened(self.agent)
        notes = fallback_notes([(agent, self.fallbacks)])
        figure.suptitle(f"{self._title(agent)}\n{self._setting}{notes}", parse_math=False)
        plots.save(figure, path)

    def _seats(self) -> list[tuple[str, _Figure]]:
        figures: Iterable[_Figure] = self.outright_seats if self.ranked_by == "wins" else self.seat_returns
        return [(f"seat {seat}", figure) for seat, figure in enumerate(figures)]

    def _strategies(self) -> list[tuple[str, _Figure]]:
        return list((self.outright_strategies if self.ranked_by == "wins" else self.strategy_returns).items())

    def _figure_of(self, component: Component) -> _Figure:
        return component.outright_wins if self.ranked_by == "wins" else component.returns

    def _title(self, agent: str) -> str:
        games = f"{self.games:,} games of {agent} ({self.truncated:,} truncated)"
        return f"{self._name}, {self.options['players']} players, {games}, seed {self.seed}"


def _span(interval: Interval | None, digits: int) -> str:
    return "-" if interval is None else " to ".join(f"{end:z.{digits}f}" for end in interval)


def _plotted(figure: Rate | Measure) -> tuple[float, Sequence[float] | None]:
    if isinstance(figure, Measure):
        return figure.mean, figure.interval
    return 100 * figure.rate, [100 * end for end in figure.interval]


def _cells(figure: _Figure) -> tuple[str, str]:
    if isinstance(figure, Measure):
        return formatting.payoff(figure.mean), formatting.payoff_span(figure.interval)
    return (f"{figure.rate:.1%}", formatting.percent_span(figure.interval)) if figure and figure.count else ("-", "-")


def _rates(subject: str, measure: str, rates: Iterable[tuple[str, _Figure]]) -> str:
    return formatting.table((subject, measure, "95% interval"), [(name, *_cells(rate)) for name, rate in rates])
