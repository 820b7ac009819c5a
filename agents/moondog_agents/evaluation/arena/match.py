"""`match`: one agent a seat, in every order round the table, with each deal played in every rotation."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from moondog import BatchAgent, Game, checks, load
from moondog_agents import folders, formatting
from moondog_agents.evaluation.arena.deals import Deal, GameRecord, circular_orders, deal_seed
from moondog_agents.evaluation.arena.journal import entered, journalled
from moondog_agents.evaluation.arena.results import Result, provenance
from moondog_agents.evaluation.arena.standings import COLUMNS, AgentResult, cells, fallback_notes, summarise
from moondog_agents.evaluation.arena.workers import MAX_GAMES, Progress, Workers, play_all
from moondog_agents.payoffs import Ranking, has_partners, ranking_of, sides_of
from moondog_agents.specs import named_agents


@dataclass(frozen=True)
class MatchResult(Result):
    """What `match` returns. It also has the attributes of every `Result`.

    Attributes:
        ranked_by: What agents are ranked by in this game: outright "wins", or the mean "payoff".
        games: How many games were played.
        truncated: How many of them were cut short.
        agents: How each agent fared, in the order in which they were given.
        records: Every game, with the rotations of a deal together.
    """

    ranked_by: Ranking
    games: int
    truncated: int
    agents: list[AgentResult]
    records: list[GameRecord] = field(repr=False)

    def __str__(self) -> str:
        rows = [
            (agent.name, *cells(agent, self.ranked_by), f"{agent.mean_score:.1f}", f"{agent.ms_per_decision:.4f}")
            for agent in self.agents
        ]
        title = f"{self._name}, {self.games:,} games, seed {self.seed}, {self.truncated:,} truncated; {self._setting}"
        header = ("agent", *COLUMNS[self.ranked_by], "mean score", "ms/decision")
        notes = fallback_notes((agent.name, agent.fallbacks) for agent in self.agents)
        return f"{title}\n{formatting.table(header, rows)}{notes}"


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
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
) -> MatchResult:
    """Plays agents against each other, with each deal played in every rotation of the seats.

    With three or four players, the deals take every order round the table in turn. In a game with fixed partners,
    an agent for each side has all its seats. With an agent for each seat, they keep the order of the list.

    Args:
        game: A loaded game, or its name.
        agents: One agent of any kind for each seat or each side, as a list or as a dict by name.
        games: How many games to play, up to 1,000,000. It is rounded up to whole rotations.
        seed: It decides the deals and the agents' random choices. None draws one at random.
        workers: How many processes to play in, up to 256. The results do not depend on it.
        ray: The address of a running Ray cluster to play on instead, or "auto".
        progress: It is called with `(done, total)` as games finish.
        record: A folder that gets a replay of each game.
        out: A folder that keeps each finished game, any transcripts, and `results.json`.
        resume: Whether to go on with the match in `out`.

    Returns:
        Each agent's win rates and mean payoff with their intervals, and a record of each game.

    Raises:
        ValueError: An argument is wrong, or `out` holds another run.
        IllegalAction: An agent took an illegal action. The message names it and the game's seed.
        AgentError: An agent raised an exception, or a worker process died.
    """
    game = load(game)
    seed = checks.seed(seed)
    entrants = named_agents(game, agents)
    side_count = len(set(sides_of(game)))
    if len(entrants) not in (game.players, side_count):
        needed = f"{game.players} agents" + f", or one for each of its {side_count} sides" * (side_count < game.players)
        raise ValueError(f"a match of {game.players} players needs {needed}, not {len(entrants)}")
    games = checks.integer("games", games, 1, MAX_GAMES)
    deal_count = math.ceil(games / len(entrants))
    deals = _schedule(game, entrants, deal_count, seed)
    header = provenance("match", game, seed)
    parallelism = Workers(workers, ray)
    run = header | entered(entrants) | {"games": len(deals) * len(entrants)}
    with journalled(out, resume, run) as journal:
        played = play_all(game, entrants, deals, parallelism, progress, journal, record)
        result = MatchResult(
            **header,
            ranked_by=ranking_of(game),
            games=len(played.records),
            truncated=sum(game_record.truncated for game_record in played.records),
            agents=[summarise(index, agent, played) for index, agent in enumerate(entrants)],
            records=played.records,
        )
        if journal is not None:
            result.save(journal.folder / folders.RESULTS)
    return result


def _schedule(game: Game, agents: Sequence[BatchAgent], deal_count: int, seed: int) -> list[Deal]:
    """Returns the deals. They take the orders round the table in turn, from one that the seed picks."""
    indices = list(range(len(agents)))
    orders = [tuple(indices)] if has_partners(game) else circular_orders(len(agents))
    if len(orders) > 1:  # sorted, so that the same agents play the very same games however they are listed
        indices.sort(key=lambda index: (agents[index].name, sorted(agents[index].weight_hashes.values())))
    streams = tuple(indices.index(index) for index in range(len(agents)))
    line_ups = [tuple(indices[place] for place in order) for order in orders]
    first = deal_seed(seed, -1)
    sides = sides_of(game) if len(agents) < game.players else ()
    return [
        Deal(deal_seed(seed, number), line_ups[(first + number) % len(line_ups)], streams=streams, sides=sides)
        for number in range(deal_count)
    ]
