"""Cuts deals into units of work, and has them played. The results do not depend on where that happens."""

import itertools
import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

import cloudpickle

from moondog import BatchAgent, Game, checks
from moondog.agents import PerSeatAgent
from moondog_agents.evaluation.arena import cluster, processes
from moondog_agents.evaluation.arena.deals import Deal, Played, play_deals
from moondog_agents.evaluation.arena.journal import Journal
from moondog_agents.evaluation.arena.recording import ReplayFolder
from moondog_agents.language.agent import LanguagePlayer
from moondog_agents.searches.flat import FlatSearch
from moondog_agents.searches.guided import GuidedTreeSearch
from moondog_agents.searches.halving import SequentialHalving
from moondog_agents.searches.mcts import TreeSearch

MAX_WORKERS = 256
MAX_GAMES = 1_000_000  # every game's actions are kept
_UNITS_AHEAD = 8  # for each worker: enough to ride out a slow unit, and few enough to bound the memory

Progress = Callable[[int, int], None]
"""It is told how many games are done, and how many there will be."""


@dataclass(frozen=True)
class Workers:
    """Where games are played: in this process, in `count` others, or on the Ray cluster at the address `ray`."""

    count: int
    ray: str | None

    def __post_init__(self) -> None:
        checks.integer("workers", self.count, 1, MAX_WORKERS)
        if self.ray is not None:
            if self.count != 1:
                raise ValueError("give workers or ray, not both: a cluster plays on all of its CPUs")
            cluster.check_address(self.ray)

    def play(
        self, game: Game, agents: Sequence[BatchAgent], deals: Sequence[Deal]
    ) -> "closing[Generator[Played, None, None]]":
        """Yields the games unit by unit, in order. Leaving the context stops the workers."""
        size = max(1, _games_at_once(agents) // game.players)
        units = [deals[start : start + size] for start in range(0, len(deals), size)]
        return closing(self._play(game, agents, units))

    def _play(
        self, game: Game, agents: Sequence[BatchAgent], units: list[Sequence[Deal]]
    ) -> Generator[Played, None, None]:
        if self.ray is None and min(self.count, len(units)) <= 1:
            yield from (play_deals(game, agents, unit) for unit in units)
            return
        try:
            pickled = cloudpickle.dumps((game, agents))
        except (pickle.PicklingError, TypeError) as error:
            raise ValueError(f"an agent cannot be sent to other processes ({error}); use workers=1") from error
        if self.ray is None:
            opened = processes.open_pool(game, agents, pickled, self.count)
        else:
            opened = cluster.open_pool(pickled, self.ray)
        with opened as pool:
            pending: deque[Callable[[], Played]] = deque()
            for unit in units:
                pending.append(pool.submit(unit))
                while len(pending) >= _UNITS_AHEAD * pool.size():
                    yield pending.popleft()()
            while pending:
                yield pending.popleft()()


def _games_at_once(agents: Sequence[BatchAgent]) -> int:
    """It is what the slowest agent asks for. It must not depend on the workers, since a batch can change rounding."""
    # Beside agents that wait for a server, all others are quick.
    if waiting := [agent for agent in agents if isinstance(agent, PerSeatAgent) and agent.waits]:
        agents = waiting
    # Small batches make a flat search several times slower, and large ones cost our other searches nothing.
    elif any(isinstance(agent, FlatSearch) for agent in agents):
        agents = [agent for agent in agents if not isinstance(agent, TreeSearch | GuidedTreeSearch | SequentialHalving)]
    return min(agent.games_at_once for agent in agents)


def play_all(
    game: Game,
    agents: Sequence[BatchAgent],
    deals: Sequence[Deal],
    workers: Workers,
    progress: Progress | None = None,
    journal: Journal | None = None,
    record: str | os.PathLike[str] | None = None,
) -> Played:
    """Plays the deals, and returns all of their games.

    Those that the journal already holds are not played again. The others are added to it as they finish. The folder
    `record` gets a replay of each game.
    """
    for agent in agents:
        if journal is not None and isinstance(agent, LanguagePlayer):
            if workers.ray is not None:
                raise ValueError(f"the transcripts of {agent.name} are kept on this machine, so leave out ray")
            agent.folder = journal.folder
    replays = None if record is None else ReplayFolder(record, game)
    parts = [] if journal is None else journal.open(deals, replays)
    if replays is not None:
        for part in parts:
            replays.add_all(agents, part)
    done = sum(len(part.records) for part in parts)
    games_before = [0, *itertools.accumulate(len(deal.seatings) for deal in deals)]
    deals_left = deals[games_before.index(done) :]
    with workers.play(game, agents, deals_left) as results:
        for part in results:
            parts.append(part)
            done += len(part.records)
            if journal is not None:  # first, so that no replay is of a game that may be played again differently
                journal.add(part)
            if replays is not None:
                replays.add_all(agents, part)
            if progress is not None:
                progress(done, games_before[-1])
    return Played.joined(parts)
