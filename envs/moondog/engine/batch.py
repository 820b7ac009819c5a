"""`Batch`: positions that restart, with every seat of every game stepped in one call."""

import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from moondog import checks
from moondog.engine import host_kernels, position_kernels as kernels, selections
from moondog.engine.base_game import BaseGame
from moondog.engine.devices import Values, must_widen, observation_type
from moondog.engine.driver import ALL_BLOCKS
from moondog.engine.header import MAX_PLAYERS
from moondog.engine.placement import device_for
from moondog.engine.positions import Positions, first_key
from moondog.engine.state import State
from moondog.engine.threads import MAX_THREADS, Crew

if TYPE_CHECKING:
    from moondog import Game


class BatchStep(NamedTuple):
    """The first three fields are for whoever decides next, and the others are for the game just stepped.

    Attributes:
        observation: [n, game.observation_size], of the batch's `dtype`.
        action_mask: bool [n, game.num_actions].
        player: The seat that decides, int64 [n].
        rewards: What each seat has earned in this step, float32 [n, players].
        terminated: Whether the game has been paid its result, even if it was cut off: bool [n].
        truncated: Whether the game was cut off without a result: bool [n]. `Batch.final_positions.truncated` marks both
            kinds of cut-off.
    """

    observation: Values
    action_mask: Values
    player: Values
    rewards: Values
    terminated: Values
    truncated: Values


class Batch:
    """Many games that are stepped in one call, made by `Game.new_batch`. A game that ends restarts in the same call.

    The games do not depend on `threads` or the device, nor does any game depend on the size. Results are NumPy arrays
    on the CPU and torch tensors on a GPU, and none is ever reused. Before the first `reset`, the methods that read or
    step the games raise RuntimeError.
    """

    def __init__(
        self,
        game: BaseGame,
        size: int,
        seed: int | None = None,
        threads: int = 1,
        *,
        device: Any = "cpu",
        dtype: Any = "float32",
    ) -> None:
        threads = checks.integer("threads", threads, 1, MAX_THREADS)
        self._seed = checks.seed(seed)
        self._dtype = observation_type(game, dtype)
        place = device_for(game, device)
        if threads > 1 and not place.waits:
            raise ValueError(f"threads are for the CPU; on {place.name} every game has a thread of its own")
        # The caller holds one step while the next is written.
        step_bytes = np.dtype(self._dtype).itemsize * game.observation_size + game.num_actions
        keeps_blocks = place.waits and game._rules.blocks.count > 0
        kept_bytes = game.players * game._rules.observation_bytes if keeps_blocks else 0
        extra_bytes = game._rules.state_bytes + kept_bytes + 2 * step_bytes
        self._games = Positions._blank(place, "the size of a batch", size, 1, extra_bytes)
        self._finals = place.zeros(tuple(self._games._states.shape), np.uint8)
        # The CPU keeps each seat's blocks from one step to the next.
        self._kept = np.zeros((len(self), kept_bytes), np.uint8)
        self._stale = np.zeros((len(self), MAX_PLAYERS), np.uint8)
        self._crew = Crew(len(self), threads)
        self._ended: Values = None  # None until the first reset

    @property
    def game(self) -> "Game":
        """The game that is played."""
        return self._games.game

    @property
    def device(self) -> str:
        """Where the games lie: "cpu" or "cuda:N"."""
        return self._games.device

    @property
    def positions(self) -> Positions:
        """A copy of the games in progress."""
        return copy.copy(self._running())

    @property
    def final_positions(self) -> Positions:
        """A copy of the games as the last step left them, before any that it ended was dealt again."""
        games = self._running()
        device = games._device
        states = device.empty(tuple(games._states.shape), np.uint8)
        with games._lock:
            games._run(kernels.copy_before_restart, self._finals, self._ended, states)
        return Positions(device, states)

    def __len__(self) -> int:
        return len(self._games)

    def reset(self, seed: int | None = None, rows: Any = None) -> BatchStep:
        """Deals new games, and returns the first step of all games, whose rewards and flags are 0.

        Args:
            seed: Without one, the first reset takes the batch's own seed, and a later one deals the games that follow.
            rows: A slice, a boolean mask or an array of numbers that picks the games to deal. By default it is all.
        """
        games = self._games
        device = games._device
        key = kernels.NEXT if seed is None else first_key(checks.seed(seed))
        chosen = device.zeros((len(self),), np.bool_)
        chosen[slice(None) if rows is None else selections.rows(device, self._running()._states, "rows", rows)] = True
        with games._lock:
            self._stale.fill(ALL_BLOCKS)
            is_first = self._ended is None
            games._deal(first_key(self._seed) if is_first and seed is None else key, chosen)
            self._ended = ~chosen if is_first else self._ended & ~chosen
            return self._first_step()

    def resume(self, positions: Positions) -> BatchStep:
        """Goes on from copies of these positions, in place of a `reset`. It returns what `reset` does.

        Raises:
            ValueError: They are of another game, device or length, or one of them is over.
        """
        if isinstance(positions, Positions) and positions.is_over.any():
            raise ValueError("a batch cannot go on from a game that is over")
        games = self._games
        states = games._copy_to_set(len(self), positions)
        with games._lock:
            self._stale.fill(ALL_BLOCKS)
            games._states[:] = states
            self._ended = games._device.zeros((len(self),), np.bool_)
            return self._first_step()

    def _first_step(self) -> BatchStep:
        games = self._games
        device = games._device
        return BatchStep(
            observation=games.observe(dtype=self._dtype),
            action_mask=games.action_mask(),
            player=games.player,
            rewards=device.zeros((len(self), self.game.players), np.float32),
            terminated=device.zeros((len(self),), np.bool_),
            truncated=device.zeros((len(self),), np.bool_),
        )

    def step(self, actions: Any) -> BatchStep:
        """Takes one action in each game, and restarts the games that end.

        Args:
            actions: Integers [n].

        Raises:
            IllegalAction: An action is not legal, and no game has moved. On a GPU, that game alone stays as it was, and
                `check` raises the error.
        """
        games = self._running()
        device = games._device
        size = len(self)
        inputs = games._states, self._finals, device.actions(actions, size), games._refusals
        outcome = (
            device.empty((size,), np.int64),
            device.empty((size, self.game.players), np.float32),
            device.empty((size,), np.bool_),
            device.empty((size,), np.bool_),
        )
        with games._lock:
            if device.waits:
                step = self._step_in_one_visit(inputs, outcome)
            else:
                device.run(kernels.step_and_restart, size, *inputs, *outcome)
                step = BatchStep(games.observe(dtype=self._dtype), games.action_mask(), *outcome)
            self._ended = step.terminated | step.truncated
        return step

    def _step_in_one_visit(self, inputs: tuple[Values, ...], outcome: tuple[Values, ...]) -> BatchStep:
        game = self.game
        device = self._games._device
        self._games._check_legal(None, inputs[2])
        observations = device.empty((len(self), game.observation_size), self._dtype)
        masks = device.empty((len(self), game.num_actions), np.bool_)
        step = BatchStep(observations, masks, *outcome)
        kernel = game._link(host_kernels.unit).step_batch
        common = game._rules, must_widen(game, self._dtype)
        faulty_row = self._crew.run(kernel, common, (*inputs, self._kept, self._stale, *step))
        if faulty_row >= 0:
            raise self._games.state(faulty_row)._fault()
        return step

    def check(self) -> None:
        """Waits for a GPU, and raises any `IllegalAction` or fault of the rules since the last check."""
        self._games.check()

    def observe_all(self) -> Values:
        """Returns every seat's observation, [n, players, game.observation_size]."""
        games = self._running()
        game = self.game
        observations = games._device.empty((len(self), game.players, game.observation_size), self._dtype)
        with games._lock:
            for seat in range(game.players):
                observations[:, seat] = games.observe(seat, self._dtype)
        return observations

    def state(self, i: int) -> State:
        """Returns a copy of game `i`."""
        return self._running().state(i)

    def final_state(self, i: int) -> State:
        """Returns a copy of the game that the last step ended in row `i`.

        Raises:
            ValueError: The last step did not end that game.
        """
        games = self._running()
        row = games._index(i)
        with games._lock:
            if not self._ended[row]:
                raise ValueError(f"the last step did not end game {i}; see its terminated and truncated flags")
            return State._from_bytes(self.game, games._device.fetch(self._finals[row]))

    def _running(self) -> Positions:
        if self._ended is None:
            raise RuntimeError("call reset() on the batch first")
        return self._games

    def __getstate__(self) -> dict[str, Any]:
        # Another thread may step the games while they are copied, so a copy writes its blocks anew.
        return vars(self) | {"_stale": np.full_like(self._stale, ALL_BLOCKS)}

    def __copy__(self) -> "Batch":
        return copy.deepcopy(self)
