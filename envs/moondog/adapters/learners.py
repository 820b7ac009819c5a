"""Many games, each with one learner's seat and agents in the others: the core of the single-agent adapters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from moondog.adapters import rendering
from moondog.adapters.forfeits import FORFEIT_REWARD, Forfeits
from moondog.engine import checks
from moondog.engine.chance import Purpose
from moondog.engine.game import Game
from moondog.engine.kernels import CALLER
from moondog.engine.positions import Integers, Positions, mix_each
from moondog.engine.state import State
from moondog.seats.seated import Seated
from moondog.seats.specs import resolve


class Outcome(NamedTuple):
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    forfeited: NDArray[np.bool_]


class Learners:
    def __init__(self, game: Game, count: int, opponents: Any, seat: int | None, on_illegal: str) -> None:
        count = Positions.check_count(game, "num_envs", count)
        pool = opponents if isinstance(opponents, list | tuple) else [opponents]
        if not pool:
            raise ValueError("opponents must name at least one agent")
        self._seat = None if seat is None else checks.integer("seat", seat, 0, game.players - 1)
        self._on_illegal = Forfeits(on_illegal)
        self.seated = Seated(game, [resolve(opponent, game) for opponent in pool], count)
        self.games = self.seated.games
        self.seats = np.zeros(count, np.int64)
        self.dealt = np.zeros(count, np.bool_)
        self.running = np.zeros(count, np.bool_)

    def reset(self, rows: Integers, seeds: Sequence[int | None] | None = None) -> None:
        """A row without a seed gets the game that follows its last one."""
        chosen = mix_each(self.games.seed[rows], Purpose.NEXT_GAME)
        if seeds is not None or not self.dealt[rows].all():
            for index, seed in enumerate([None] * len(rows) if seeds is None else seeds):
                if seed is not None or not self.dealt[rows[index]]:
                    chosen[index] = checks.seed(seed)
        players = self.games.game.players
        draws = mix_each(mix_each(chosen, Purpose.SEATING)[:, None], np.arange(players + 1))
        self.seats[rows] = draws[:, players] % players if self._seat is None else self._seat
        seating = draws[:, :players] % len(self.seated.actors)
        seating[np.arange(len(rows)), self.seats[rows]] = CALLER
        self.running[rows] = False  # stays so if an opponent fails
        self.seated.deal(rows, chosen, seating)
        self.dealt[rows] = True
        self.seated.play_on(rows)
        self.running[rows] = True

    def step(self, rows: Integers, actions: Integers) -> Outcome:
        if not self.running[rows].all():
            raise ResetNeeded("a game has ended or has not begun: call reset() before step()")
        forfeited = self._forfeits(rows, actions)
        playing = rows
        if forfeited is not None:
            playing, actions = rows[~forfeited], actions[~forfeited]
        self.running[rows] = False  # stays so if an opponent fails
        self.seated.step(playing, actions)
        self.seated.play_on(playing)
        rewards = self.games.collect(rows, self.seats[rows])
        ended, truncated = self.games.over[rows], self.games.truncated[rows]
        if forfeited is None:
            forfeited = np.zeros(len(rows), np.bool_)
        else:
            rewards[forfeited] = FORFEIT_REWARD
            ended |= forfeited
        self.running[rows] = ~ended
        return Outcome(rewards, ended ^ truncated, truncated, forfeited)

    def _forfeits(self, rows: Integers, actions: Integers) -> NDArray[np.bool_] | None:
        """Which actions are masked, if any. One that is outside the action space is always an error."""
        first = self.games.first_illegal(rows, actions)
        if first is None:
            return None
        outside = (actions < 0) | (actions >= self.games.game.num_actions)
        refused = np.ones_like(outside) if self._on_illegal.strict else outside
        self.games.check_legal(rows[refused], actions[refused])
        self._on_illegal.warn_once(lambda: self.games.state(rows[first])._refusal(actions[first]), stacklevel=4)
        return ~self.games.view(rows, self.seats[rows])[1][np.arange(len(rows)), actions]

    def view(self, rows: Integers) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The learner's observations and masks. An ended game's mask is all zero."""
        self._check_dealt(rows)
        observations, masks = self.games.view(rows, self.seats[rows])
        masks[~self.running[rows]] = False
        return observations, masks

    def state(self, row: int) -> State:
        """A copy."""
        self._check_dealt(row)
        return self.games.state(row)

    def render(self, mode: str | None) -> list[Any]:
        """Each game as its learner sees it."""
        return [rendering.render(self.state(row), seat, mode) for row, seat in enumerate(self.seats.tolist())]

    def _check_dealt(self, rows: Integers | int) -> None:
        if not self.dealt[rows].all():
            raise ResetNeeded("call reset() on the environment first")
