"""`Batch`: every seat of many games, stepped in one call."""

import copy
import functools
import itertools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moondog import checks, locks
from moondog.compiler import mix
from moondog.engine.chance import Purpose
from moondog.engine.kernels import NEXT
from moondog.engine.positions import Positions, as_actions
from moondog.engine.state import State

if TYPE_CHECKING:
    from moondog.engine.game import Game

P = ParamSpec("P")
R = TypeVar("R")

MAX_THREADS = 256
SHARE = 256  # games; fewer would not repay handing them to a thread
SHARES_PER_THREAD = 8


class BatchStep(NamedTuple):
    """The first three fields are for whoever decides next, the others for the game just stepped."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    player: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits no threads. Threads start on demand."""
    return ThreadPoolExecutor(MAX_THREADS, "moondog")


def _alone(method: Callable[Concatenate["Batch", P], R]) -> Callable[Concatenate["Batch", P], R]:
    """A step runs without the GIL, so other threads, and a fork, must wait for it."""

    @functools.wraps(method)
    def locked(batch: "Batch", /, *arguments: P.args, **keywords: P.kwargs) -> R:
        with batch._lock:
            return method(batch, *arguments, **keywords)

    return locked


class Batch:
    """Made by `Game.new_batch`. The games do not depend on `threads`, nor each game on the batch's size."""

    def __init__(self, game: "Game", size: int, seed: int | None = None, threads: int = 1) -> None:
        size = Positions.check_count(game, "the size of a batch", size)
        threads = checks.integer("threads", threads, 1, MAX_THREADS)
        self._seed = checks.seed(seed)
        # Each thread takes the next share when it is free, since cores do not all run at one speed.
        count = 1 if threads == 1 else min(size, max(threads, min(size // SHARE, SHARES_PER_THREAD * threads)))
        self._shares = [slice(*ends) for ends in itertools.pairwise(size * i // count for i in range(count + 1))]
        self._helpers = min(threads, count) - 1
        self._lock = locks.new_lock()
        self._games = Positions(game, size)
        self._finals = Positions(game, size)
        self._ended: NDArray[np.bool_] | None = None  # None until the first reset

    @property
    def game(self) -> "Game":
        return self._games.game

    def __len__(self) -> int:
        return len(self._games.all)

    @_alone
    def reset(self, seed: int | None = None) -> BatchStep:
        """Deals every game anew. Without a seed: from the batch's own at first, then the next deals."""
        games = self._games
        if seed is None and self._ended is not None:
            seeds = np.full(len(self), NEXT, np.int64)
        else:
            seeds = games.mix_each(mix(self._seed if seed is None else checks.seed(seed), Purpose.BATCH), games.all)
        games.deal(games.all, seeds)
        self._ended = np.zeros(len(self), np.bool_)
        players = games.deciders(games.all)
        rewards = np.zeros((len(self), self.game.players), np.float32)
        return BatchStep(*games.view(games.all), players, rewards, self._ended.copy(), self._ended.copy())

    @_alone
    def step(self, actions: ArrayLike) -> BatchStep:
        """Takes one action in each game, or none at all if any is illegal. A finished game restarts."""
        games, game, size = self._running(), self.game, len(self)
        checked = as_actions(actions, size)
        games.check_legal(games.all, checked)
        step = BatchStep(
            games.blank_observations(size),
            np.empty((size, game.num_actions), np.bool_),
            np.empty(size, np.int64),
            np.empty((size, game.players), np.float32),
            np.empty(size, np.bool_),
            np.empty(size, np.bool_),
        )
        arrays = (games.bytes, self._finals.bytes, checked, *step)

        kernel, shares, faulty = game._kernels.step_batch, iter(self._shares), []

        def run() -> None:
            for share in shares:
                if (row := kernel(share.stop - share.start, game._rules, *(each[share] for each in arrays))) >= 0:
                    faulty.append(share.start + row)

        others = [_pool(os.getpid()).submit(run) for _ in range(self._helpers)]
        try:
            run()
        finally:
            if others:
                wait(others)
        for other in others:
            other.result()
        if faulty:
            raise games.trouble(min(faulty))
        self._ended = step.terminated | step.truncated
        return step

    @_alone
    def observe_all(self) -> NDArray[np.float32]:
        """Every seat's observation, [n, players, size]."""
        games, players = self._running(), self.game.players
        seats = np.tile(np.arange(players, dtype=np.int64), len(self))
        return games.observe(games.all.repeat(players), seats).reshape(len(self), players, -1)

    @_alone
    def state(self, i: int) -> State:
        """A copy of game `i`."""
        return self._running().state(self._index(i))

    @_alone
    def final_state(self, i: int) -> State:
        """A copy of the game that the last step ended in place `i`."""
        self._running()
        if self._ended is None or not self._ended[self._index(i)]:
            raise ValueError(f"the last step did not end game {i}; see its terminated and truncated flags")
        return self._finals.state(self._index(i))

    def _index(self, i: object) -> int:
        return checks.integer("the index of a game", i, 0, len(self) - 1)

    def _running(self) -> Positions:
        if self._ended is None:
            raise RuntimeError("call reset() on the batch first")
        return self._games

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _lock=locks.new_lock())

    def __copy__(self) -> "Batch":
        return copy.deepcopy(self)
