"""How one agent fared in some games."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from moondog import BatchAgent, Game, checks
from moondog_agents import formatting
from moondog_agents.evaluation.arena.deals import GameRecord, Played
from moondog_agents.evaluation.arena.intervals import Interval, Measure, Rate, means_by_deal
from moondog_agents.payoffs import Ranking

COLUMNS = {"wins": ("outright wins", "95% interval", "with ties split"), "payoff": ("mean payoff", "95% interval")}
"""By what agents are ranked by."""


@dataclass(frozen=True)
class AgentResult:
    """How one agent fared in a match.

    Attributes:
        outright_win_rate: The share of its games that it won alone and by the rules. Stalling cannot add to it.
        outright_win_rate_interval: The 95% interval of that rate.
        name: The agent's name, with its version if it has one.
        win_rate: The share of its games that it won. Ties are split, and a truncated game counts as it pays.
        win_rate_interval: The 95% interval of that rate.
        mean_return: The mean of its payoffs, which is what it plays for.
        mean_return_interval: The 95% interval of that mean. In a game without a known range of scores, it is None if
            the deals are fewer than ten or all alike.
        mean_score: The mean of its final scores.
        ms_per_decision: The mean time that it took to decide, in milliseconds.
        fallbacks: How many of its decisions were made at random, since a `TextAgent` named no choice.
        weights: The SHA-256 of each of its files of weights, by the file's name.
    """

    outright_win_rate: float
    outright_win_rate_interval: Interval
    name: str
    win_rate: float
    win_rate_interval: Interval
    mean_return: float
    mean_return_interval: Interval | None
    mean_score: float
    ms_per_decision: float
    fallbacks: int
    weights: dict[str, str]


class Figures(Protocol):
    @property
    def outright_win_rate(self) -> float | None: ...

    @property
    def outright_win_rate_interval(self) -> Interval | None: ...

    @property
    def win_rate(self) -> float: ...

    @property
    def mean_return(self) -> float | None: ...

    @property
    def mean_return_interval(self) -> Interval | None: ...


def cells(figures: Figures, ranked_by: Ranking) -> tuple[str, ...]:
    """Returns the text for those `COLUMNS`. A figure that is unknown is a dash."""
    if ranked_by == "payoff":
        mean = "-" if figures.mean_return is None else formatting.payoff(figures.mean_return)
        return mean, formatting.payoff_span(figures.mean_return_interval)
    with_ties_split = f"{figures.win_rate:.1%}"
    if figures.outright_win_rate is None or figures.outright_win_rate_interval is None:
        return "-", "-", with_ties_split
    interval = formatting.percent_span(figures.outright_win_rate_interval)
    return f"{figures.outright_win_rate:.1%}", interval, with_ties_split


def fallback_notes(counts: Iterable[tuple[str, int]]) -> str:
    """Returns a line for each agent that had fallbacks, from pairs of a name and a count. They follow a table."""
    return "".join(
        f"\n{checks.printable(name)} named no choice in {count:,} of its decisions, which were made at random"
        for name, count in counts
        if count
    )


Seats = Sequence[tuple[GameRecord, int]]


def seats_of(index: int, records: Sequence[GameRecord]) -> Seats:
    """Returns each game and seat in which the agent with this index played."""
    return [(record, seat) for record in records for seat, agent in enumerate(record.seating) if agent == index]


def split_wins(seats: Seats) -> Rate:
    return Rate.of((record.seed, record.win_share(seat)) for record, seat in seats)


def outright_wins(seats: Seats) -> Rate:
    return Rate.of((record.seed, record.won_outright(seat)) for record, seat in seats)


def payoffs_by_deal(seats: Seats) -> dict[int, float]:
    """Returns the mean payoff of these seats in each deal, by its seed."""
    return means_by_deal((record.seed, record.returns[seat]) for record, seat in seats)


def mean_payoff(game: Game, seats: Seats) -> Measure:
    return Measure.of(list(payoffs_by_deal(seats).values()), game.definition.payoff_range)


def summarise(index: int, agent: BatchAgent, played: Played) -> AgentResult:
    """Returns how the agent with this index fared."""
    seats = seats_of(index, played.records)
    wins = split_wins(seats)
    outright = outright_wins(seats)
    payoff = mean_payoff(agent.game, seats)
    return AgentResult(
        name=agent.name,
        weights=dict(agent.weight_hashes),
        win_rate=wins.rate,
        win_rate_interval=wins.interval,
        mean_return=payoff.mean,
        mean_return_interval=payoff.interval,
        mean_score=statistics.fmean(record.scores[seat] for record, seat in seats),
        ms_per_decision=played.ms_per_decision(index),
        fallbacks=played.fallbacks[index],
        outright_win_rate=outright.rate,
        outright_win_rate_interval=outright.interval,
    )
