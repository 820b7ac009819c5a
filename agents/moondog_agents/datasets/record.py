"""`record`: plays games, and streams their decisions to a file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moondog import Game, checks, load
from moondog.extras import needs_extra
from moondog.rng import Purpose, mix
from moondog.storage import drafting
from moondog_agents.evaluation.arena.deals import Deal, circular_orders
from moondog_agents.evaluation.arena.results import Result, provenance
from moondog_agents.evaluation.arena.standings import fallback_notes
from moondog_agents.evaluation.arena.workers import MAX_GAMES, Progress, Workers
from moondog_agents.specs import named_agents


@dataclass(frozen=True)
class DatasetResult(Result):
    """What `record` returns. It also has the attributes of every `Result`.

    The file's metadata has the same keys, but for `decisions` and `fallbacks`.

    Attributes:
        agents: The agents' names. The file's column `agent` is an index into these.
        games: How many games were played.
        decisions: How many rows the file has.
        fallbacks: For each agent, how many decisions were made at random, since a language model named no choice.
    """

    agents: list[str]
    games: int
    decisions: int
    fallbacks: list[int]

    def __str__(self) -> str:
        notes = fallback_notes(zip(self.agents, self.fallbacks, strict=True))
        counts = f"{self.games:,} games, seed {self.seed}, {self.decisions:,} decisions"
        return f"{self._name}, {counts}; {self._setting}{notes}"


def record(
    game: Game | str,
    agents: Sequence[Any] | Mapping[str, Any],
    out: str | os.PathLike[str],
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int = 1,
    ray: str | None = None,
    progress: Progress | None = None,
) -> DatasetResult:
    """Plays games, and writes a Parquet file with a row for each decision.

    Every game has a deal of its own, and the agents take every seating in turn. The file is written as the games are
    played, and appears only once it is complete.

    Args:
        game: A loaded game, or its name.
        agents: One agent of any kind for each seat, or one for all, as a list or as a dict by name.
        out: The new file. Its name must end in `.parquet`.
        games: How many games to play, up to 1,000,000.
        seed: It decides the deals and the agents' random choices. None draws one at random.
        workers: How many processes to play in, up to 256. The results do not depend on it.
        ray: The address of a running Ray cluster to play on instead, or "auto".
        progress: It is called with `(done, total)` as games finish.

    Returns:
        What the file holds.

    Raises:
        ValueError: An argument is wrong, or the file exists.
        ImportError: The `data` extra is missing.
        IllegalAction: An agent took an illegal action. The message names it and the game's seed.
        AgentError: An agent raised an exception, or a worker process died.
    """
    with needs_extra("data", "recording a dataset"):
        from moondog_agents.datasets.parquet import DecisionWriter

    game = load(game)
    seed = checks.seed(seed)
    path = Path(out)
    entrants = named_agents(game, agents)
    games = checks.integer("games", games, 1, MAX_GAMES)
    if len(entrants) not in (1, game.players):
        raise ValueError(f"{game.players} players need one agent a seat, or one for all, not {len(entrants)} agents")
    if path.suffix.lower() != ".parquet":
        raise ValueError(f"a dataset's file must end in .parquet, unlike {path}")
    if path.exists():
        raise ValueError(f"{path} exists, and a dataset is never overwritten; choose another name")
    # Each game has its own deal, since like agents would play the rotations of one deal alike.
    line_ups = [tuple(place % len(entrants) for place in order) for order in circular_orders(game.players)]
    seatings = [seating for line_up in line_ups for seating in Deal(0, line_up).seatings]
    key = mix(seed, Purpose.DATASET)
    deals = [Deal(mix(key, number), seatings[number % len(seatings)], rotated=False) for number in range(games)]
    header = provenance("dataset", game, seed)
    header.update(agents=[agent.name for agent in entrants], games=games)
    with (
        Workers(workers, ray).play(game, entrants, deals) as parts,
        drafting(path, overwrite=False) as file,
        DecisionWriter(file, game, entrants, header) as writer,
    ):
        done = 0
        fallbacks = [0] * len(entrants)
        for part in parts:
            fallbacks = [total + more for total, more in zip(fallbacks, part.fallbacks, strict=True)]
            for played in part.records:
                writer.add(played)
                done += 1
                if progress is not None:
                    progress(done, games)
    return DatasetResult(**header, decisions=writer.decisions, fallbacks=fallbacks)
