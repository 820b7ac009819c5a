"""Spreads units of work over processes. The results do not depend on how many there are."""

import multiprocessing
import pickle
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import Any

import cloudpickle

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.seats.actors import Actor
from moondog_agents.arena.deals import Deal, Played, play_deals
from moondog_agents.arena.journal import Journal

MAX_WORKERS = 256
MAX_GAMES = 1_000_000  # every game's actions are kept

Progress = Callable[[int, int], None]
"""Told how many games are done, and how many there will be."""

_table: list[Any] = []  # in a worker: the game and the actors


def play_all(
    game: Game,
    actors: Sequence[Actor],
    deals: Sequence[Deal],
    workers: int,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Played:
    """Skips the units of work that the journal already holds, and adds the others to it as they finish."""
    workers = checks.integer("workers", workers, 1, MAX_WORKERS)
    size = max(1, min(actor.games_at_once for actor in actors) // game.players)
    units = [deals[start : start + size] for start in range(0, len(deals), size)]
    parts = [] if journal is None else journal.open()
    done, total = sum(len(part.records) for part in parts), sum(len(deal.seatings) for deal in deals)
    with closing(_play_units(game, actors, units[len(parts) :], workers)) as results:
        for part in results:
            parts.append(part)
            done += len(part.records)
            if journal is not None:
                journal.add(part)
            if progress is not None:
                progress(done, total)
    return Played.joined(parts)


def _play_units(
    game: Game, actors: Sequence[Actor], units: Sequence[Sequence[Deal]], workers: int
) -> Generator[Played, None, None]:
    if min(workers, len(units)) <= 1:
        yield from (play_deals(game, actors, unit) for unit in units)
        return
    try:
        table = cloudpickle.dumps((game, actors))
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(f"an agent cannot be sent to other processes ({error}); use workers=1") from error
    game.new_state(0)  # fills the cache, so that the workers need not wait for each other
    for actor in actors:
        actor.warm_up()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _sit_down, (table,))
    try:
        yield from pool.map(_play, units)
    finally:
        pool.shutdown(cancel_futures=True)


def _sit_down(table: bytes) -> None:
    _table[:] = pickle.loads(table)


def _play(unit: Sequence[Deal]) -> Played:
    game, actors = _table
    return play_deals(game, actors, unit)
