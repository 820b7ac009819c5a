"""Spreads units of work over processes. The results do not depend on how many there are."""

import itertools
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, nullcontext
from multiprocessing.connection import Connection, wait
from typing import Any

import cloudpickle

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.seats.actors import Actor
from moondog.seats.agent import AgentError
from moondog_agents.arena.deals import Deal, Played, play_deals
from moondog_agents.arena.journal import Journal
from moondog_agents.arena.recording import Shelf

MAX_WORKERS = 256
MAX_GAMES = 1_000_000  # every game's actions are kept

Progress = Callable[[int, int], None]
"""Told how many games are done, and how many there will be."""

_table: list[Any] = []  # in a worker: the game and the actors
_between_units = threading.Lock()  # in a worker: held while it is not playing


def play_all(
    game: Game,
    actors: Sequence[Actor],
    deals: Sequence[Deal],
    workers: int,
    progress: Progress | None = None,
    journal: Journal | None = None,
    record: str | os.PathLike[str] | None = None,
) -> Played:
    """Skips the deals that the journal already holds, and adds the others to it as they finish, and to `record`."""
    workers = checks.integer("workers", workers, 1, MAX_WORKERS)
    shelf = None if record is None else Shelf(record, game)
    size = max(1, min(actor.games_at_once for actor in actors) // game.players)
    with nullcontext[list[Played]]([]) if journal is None else journal.open(deals) as parts:
        done = sum(len(part.records) for part in parts)
        games_before = [0, *itertools.accumulate(len(deal.seatings) for deal in deals)]
        units = [deals[start : start + size] for start in range(games_before.index(done), len(deals), size)]
        with closing(_play_units(game, actors, units, workers)) as results:
            for part in results:
                parts.append(part)
                done += len(part.records)
                if shelf is not None:
                    shelf.add_all(actors, part)
                if journal is not None:
                    journal.add(part)
                if progress is not None:
                    progress(done, games_before[-1])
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
    context = multiprocessing.get_context("spawn")
    listener, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _sit_down, (table, listener))
    try:
        pending = deque(pool.submit(_play, unit) for unit in units)
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise AgentError(
            "a worker process died: an agent crashed it, memory ran out, or a script lacks "
            "`if __name__ == '__main__':`; try workers=1"
        ) from None
    finally:
        lifeline.close()
        pool.shutdown()
        listener.close()


def _sit_down(table: bytes, listener: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers it
    _between_units.acquire()
    threading.Thread(target=_leave_with_parent, args=(listener,), daemon=True).start()
    _table[:] = pickle.loads(table)


def _leave_with_parent(listener: Connection) -> None:
    """Ends this worker once the parent has given up or been killed, however long its games would last."""
    wait([listener])
    parent = multiprocessing.parent_process()
    # A living parent would wait for ever for the rest of a result that was half sent.
    while parent is not None and parent.is_alive() and not _between_units.acquire(timeout=0.1):
        pass
    os._exit(1)


def _play(unit: Sequence[Deal]) -> Played:
    game, actors = _table
    _between_units.release()
    try:
        return play_deals(game, actors, unit)
    finally:
        _between_units.acquire()
