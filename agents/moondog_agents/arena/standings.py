"""How one agent fared in some games."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from moondog_agents.arena.deals import GameRecord, Played
from moondog_agents.arena.intervals import Rate


@dataclass(frozen=True)
class AgentResult:
    name: str
    win_rate: float
    """Ties are split."""
    win_rate_interval: tuple[float, float]
    """95%."""
    mean_score: float
    ms_per_decision: float


def _seats_of(index: int, records: Sequence[GameRecord]) -> list[tuple[GameRecord, int]]:
    return [(record, seat) for record in records for seat, agent in enumerate(record.seating) if agent == index]


def wins_of(index: int, records: Sequence[GameRecord]) -> Rate:
    return Rate.of((record.seed, record.win_share(seat)) for record, seat in _seats_of(index, records))


def summarise(index: int, name: str, played: Played) -> AgentResult:
    seats, wins = _seats_of(index, played.records), wins_of(index, played.records)
    return AgentResult(
        name=name,
        win_rate=wins.rate,
        win_rate_interval=wins.interval,
        mean_score=statistics.fmean(record.scores[seat] for record, seat in seats),
        ms_per_decision=1000 * played.seconds[index] / max(1, played.decisions[index]),
    )
