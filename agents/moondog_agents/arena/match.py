"""`match`: one agent a seat, each deal played in every rotation."""

import os
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moondog.catalogue import resolve as resolve_game
from moondog.engine import checks
from moondog.engine.game import Game
from moondog.seats.actors import Actor
from moondog.seats.specs import resolve
from moondog_agents import tables
from moondog_agents.arena.deals import Deal, GameRecord, Played, deal_seed
from moondog_agents.arena.intervals import Rate
from moondog_agents.arena.results import Result, provenance
from moondog_agents.arena.workers import MAX_GAMES, Progress, Workers, play_all


@dataclass(frozen=True)
class AgentResult:
    name: str
    win_rate: float
    """Ties are split."""
    win_rate_interval: tuple[float, float]
    """95%."""
    mean_score: float
    ms_per_decision: float


@dataclass(frozen=True)
class MatchResult(Result):
    games: int
    truncated: int
    agents: list[AgentResult]
    records: list[GameRecord] = field(repr=False)

    def __str__(self) -> str:
        rows = [
            (
                agent.name,
                f"{agent.win_rate:.1%}",
                tables.percent_span(agent.win_rate_interval),
                f"{agent.mean_score:.1f}",
                f"{agent.ms_per_decision:.4f}",
            )
            for agent in self.agents
        ]
        title = f"{self.game}, {self.games:,} games, seed {self.seed}, {self.truncated:,} truncated"
        return f"{title}\n" + tables.table(("agent", "wins", "95% interval", "mean score", "ms/decision"), rows)


def named_actors(game: Game, agents: Sequence[Any] | Mapping[str, Any]) -> list[Actor]:
    if isinstance(agents, str) or not isinstance(agents, Sequence | Mapping):
        raise ValueError(f"agents must be a list, or a dict by name, not {checks.show(agents)}")
    if not isinstance(agents, Mapping):
        return [resolve(agent, game) for agent in agents]
    actors = [resolve(agent, game) for agent in agents.values()]
    for actor, name in zip(actors, agents, strict=True):
        actor.name = str(name)
    return actors


def match(
    game: Game | str,
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int = 1,
    ray: str | None = None,
    progress: Progress | None = None,
    record: str | os.PathLike[str] | None = None,
) -> MatchResult:
    """Plays `games` games, rounded up to whole rotations of the seats. The folder `record` gets their replays."""
    game, seed = resolve_game(game, {}), checks.seed(seed)
    actors = named_actors(game, agents)
    if len(actors) != game.players:
        raise ValueError(f"a match of {game.players} players needs {game.players} agents, not {len(actors)}")
    deal_count = -(-checks.integer("games", games, 1, MAX_GAMES) // game.players)
    deals = [Deal(deal_seed(seed, number), tuple(range(game.players))) for number in range(deal_count)]
    played = play_all(game, actors, deals, Workers(workers, ray), progress, record=record)
    return MatchResult(
        **provenance("match", game, seed),
        games=len(played.records),
        truncated=sum(each.truncated for each in played.records),
        agents=[summarise(index, actor.name, played) for index, actor in enumerate(actors)],
        records=played.records,
    )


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
