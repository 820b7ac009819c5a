"""Many games, each with one learner's seat and agents in the others: the core of the single-agent adapters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from moondog import checks
from moondog.adapters.forfeits import Forfeits, forfeit_reward, step_limit, terminates
from moondog.agents.seated import CALLER, SeatedGames
from moondog.agents.specs import resolve
from moondog.engine import position_kernels
from moondog.engine.devices import Integers
from moondog.engine.game import Game
from moondog.engine.state import State
from moondog.rng import Purpose, mix_each

_MOST_DEALS = 1000

Flags = NDArray[np.bool_]


class Outcome(NamedTuple):
    """What one step gave the learner. Every field has an entry for each game that was stepped."""

    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    forfeited: Flags


class Learners:
    """Its methods trust their `rows`, which are int64 game numbers."""

    def __init__(
        self,
        game: Game,
        count: int,
        opponents: Any,
        seat: int | None,
        on_illegal: str,
        on_truncation: str,
        max_episode_steps: int | None = None,
    ) -> None:
        count = _checked_count(game, count)
        self._seat = None if seat is None else checks.integer("seat", seat, 0, game.players - 1)
        self._on_illegal = Forfeits(on_illegal)
        self._terminates = terminates(on_truncation)
        self._limit = step_limit("max_episode_steps", max_episode_steps)
        self.game = game
        self.seated = SeatedGames(game, [], count)
        self.positions = self.seated.positions
        self.rows = np.arange(count, dtype=np.int64)
        self.seats = np.zeros(count, np.int64)
        self.lengths = np.zeros(count, np.int64)
        self.dealt = np.zeros(count, np.bool_)
        self.running = np.zeros(count, np.bool_)
        self.opponents: list[Any] = [None] * count  # as the user gave them
        # A game draws its opponents from a run of `seated.agents`, which is its pool.
        self._pool_start = np.zeros(count, np.int64)
        self._pool_size = np.zeros(count, np.int64)
        self.set_opponents(dict.fromkeys(range(count), opponents))

    def set_opponents(self, by_row: dict[int, Any]) -> None:
        """They play from each row's next game on. If any is refused, nothing changes."""
        agents = list(self.seated.agents)
        pools = {}
        for given in by_row.values():
            if id(given) not in pools:  # rows that share a network also share its forward passes
                pool = given if isinstance(given, list | tuple) else [given]
                if not pool:
                    raise ValueError("opponents must name at least one agent")
                pools[id(given)] = len(agents), len(pool)
                agents += [resolve(opponent, self.game) for opponent in pool]
        for row, given in by_row.items():
            self.opponents[row] = given
            self._pool_start[row], self._pool_size[row] = pools[id(given)]
        in_use = set(zip(self._pool_start.tolist(), self._pool_size.tolist(), strict=True))
        wanted = (index for start, size in in_use for index in range(start, start + size))
        self._pool_start = self.seated._replace_agents(agents, wanted)[self._pool_start]

    def reset(self, rows: Integers, seeds: Sequence[int | None] | None = None) -> None:
        """A row without a seed gets the game that follows its last one."""
        chosen = self._next_seeds(rows)
        if seeds is not None or not self.dealt[rows].all():
            for index, seed in enumerate([None] * len(rows) if seeds is None else seeds):
                if seed is not None or not self.dealt[rows[index]]:
                    chosen[index] = checks.seed(seed)
        self.running[rows] = False  # stays so if an opponent fails
        pending = rows
        for _ in range(_MOST_DEALS):
            self._deal(pending, chosen)
            pending = pending[self.positions._headers["over"][pending]]  # ended before the learner had a choice
            if not len(pending):
                self.running[rows] = True
                return
            chosen = self._next_seeds(pending)
        raise RuntimeError(f"the learner had no decision in {_MOST_DEALS} games in a row")

    def _next_seeds(self, rows: Integers) -> Integers:
        return mix_each(self.positions._headers["seed"][rows], Purpose.NEXT_GAME)

    def _deal(self, rows: Integers, seeds: Integers) -> None:
        players = self.game.players
        # One draw picks the opponent of each seat, and a last one picks the learner's seat.
        draws = mix_each(mix_each(seeds, Purpose.SEATING)[:, None], np.arange(players + 1))
        self.seats[rows] = draws[:, players] % players if self._seat is None else self._seat
        places_in_pool = draws[:, :players] % self._pool_size[rows, None]
        seating = self._pool_start[rows, None] + places_in_pool
        seating[np.arange(len(rows)), self.seats[rows]] = CALLER
        self.dealt[rows] = True
        self.lengths[rows] = 0
        # An agent's index shifts when opponents change, and its place in the pool does not.
        self.seated.deal(rows, seeds, seating, streams=places_in_pool)
        self.seated.play(rows)

    def step(self, rows: Integers, actions: Integers) -> Outcome:
        if not self.running[rows].all():
            raise ResetNeeded("a game has ended or has not begun: call reset() before step()")
        forfeited = self._forfeits(rows, actions)
        playing = rows if forfeited is None else rows[~forfeited]
        self.running[rows] = False  # stays so if an opponent fails
        self.seated._step(playing, actions if forfeited is None else actions[~forfeited])
        self.seated.play(playing)
        rewards = np.empty(len(rows), np.float64)
        self.positions._run_on(rows, position_kernels.collect_rewards, self.seats[rows], rewards)
        headers = self.positions._headers
        ended = headers["over"][rows]
        truncated = headers["truncated"][rows] & ~headers["ranked"][rows]
        if forfeited is None:
            forfeited = np.zeros(len(rows), np.bool_)
        else:
            rewards[forfeited] = forfeit_reward(self.game)
            ended |= forfeited
        if self._terminates:
            truncated[:] = False
        terminated = ended & ~truncated
        self.lengths[rows] += 1
        if self._limit is not None:
            truncated |= self.lengths[rows] >= self._limit
        self.running[rows] = ~(terminated | truncated)
        return Outcome(rewards, terminated, truncated, forfeited)

    def _forfeits(self, rows: Integers, actions: Integers) -> Flags | None:
        """Which actions are masked, if any. One that is outside the action space is always an error."""
        positions = self.positions
        first = positions._first_illegal(rows, actions)
        if first is None:
            return None
        outside = (actions < 0) | (actions >= self.game.num_actions)
        refused = np.ones_like(outside) if self._on_illegal.strict else outside
        positions._check_legal(rows[refused], actions[refused])
        self._on_illegal.warn_once(lambda: positions.state(rows[first])._refusal(actions[first]), stacklevel=4)
        masked: Flags = ~positions._action_mask(rows)[np.arange(len(rows)), actions]
        return masked

    def observe(self, rows: Integers) -> NDArray[np.float32]:
        """As the learner sees each game."""
        self.check_dealt(rows)
        observations: NDArray[np.float32] = self.positions._observe(rows, self.seats[rows])
        return observations

    def masks(self, rows: Integers) -> Flags:
        """A game that is over allows every action: an autoreset asks for one, and a softmax over none is NaN."""
        self.check_dealt(rows)
        masks: Flags = self.positions._action_mask(rows)
        masks[self.positions._headers["over"][rows]] = True
        return masks

    def cut_off(self, rows: Integers) -> Flags:
        """Whether each game has reached its own limit of length, with a result or without."""
        flags: Flags = self.positions._headers["truncated"][rows]
        return flags

    def state(self, row: int) -> State:
        """A copy."""
        self.check_dealt(row)
        return self.positions.state(row)

    def state_dict(self) -> dict[str, NDArray[Any]]:
        self.check_dealt(self.rows)
        return self.seated.state_dict() | {"lengths": self.lengths.copy(), "running": self.running.copy()}

    def load_state_dict(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.seated.load_state_dict(arrays)
        self.seats[:] = (self.seated.seating == CALLER).argmax(axis=1)
        self.lengths[:] = arrays["lengths"]
        self.running[:] = arrays["running"]
        self.dealt[:] = True

    def check_dealt(self, rows: Integers | int) -> None:
        if not self.dealt[rows].all():
            raise ResetNeeded("call reset() on the environment first")


def _checked_count(game: Game, count: object) -> int:
    """It allows for two states a game, and for a new observation beside the one that the caller holds."""
    number = checks.integer("num_envs", count, 1)
    bytes_each = 2 * (game._rules.state_bytes + 4 * game.observation_size + game.num_actions)
    checks.fits_in_memory(f"{checks.show(number)} games at once", number * bytes_each)
    return number
