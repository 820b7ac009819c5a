"""Spreads units of work over processes. The results do not depend on how many there are."""

import multiprocessing
import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import cloudpickle

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.seats.actors import Actor
from moondog_agents.arena.deals import Deal, Played, play_deals

MAX_WORKERS = 256

_table: list[Any] = []  # in a worker: the game and the actors


def play_all(game: Game, actors: Sequence[Actor], deals: Sequence[Deal], workers: int) -> Iterator[Played]:
    """Plays the deals a few at a time, and yields the results in order."""
    workers = checks.integer("workers", workers, 1, MAX_WORKERS)
    size = max(1, min(actor.games_at_once for actor in actors) // game.players)
    units = [deals[start : start + size] for start in range(0, len(deals), size)]
    if min(workers, len(units)) <= 1:
        yield from (play_deals(game, actors, unit) for unit in units)
        return
    try:
        table = cloudpickle.dumps((game, actors))
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(f"an agent cannot be sent to other processes ({error}); use workers=1") from error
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
