"""`Positions`: any states of one game in one array, on the CPU or a GPU."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from moondog import checks, locks
from moondog.checks import IllegalAction
from moondog.compiler import RuleError, Unit, mix
from moondog.compiler.records import fields
from moondog.engine import choosers, position_kernels as kernels, selections
from moondog.engine.base_game import BaseGame
from moondog.engine.chance import Purpose
from moondog.engine.devices import POSITIONS, Device, Values, observation_type
from moondog.engine.header import MAX_ACTIONS, Header
from moondog.engine.heuristics import DEFAULT_STYLE
from moondog.engine.seals import sealed, unsealed
from moondog.engine.state import State

if TYPE_CHECKING:
    from moondog import Game


class Positions:
    """Any states of one game in one array, made by `Game.new_positions` and `Game.stack`.

    A row's result equals that of the same call on its `State`. Below, `n` is `len(positions)`. Results are NumPy
    arrays on the CPU, and torch tensors on a GPU. Every call is compiled, releases the GIL, and is safe among threads.
    """

    # Kernels run without the GIL, so each use of the states holds the lock. No lock is made or taken under it.

    def __init__(self, device: Device, states: Values) -> None:
        if not isinstance(device, Device):
            raise TypeError("Positions are made by game.new_positions(count) or game.stack(states)")
        self._device = device
        self._states = states
        self._lock = locks.new_lock()
        self._refusals = device.zeros((0 if device.waits else len(states), 2), np.int64)

    @classmethod
    def _blank(cls, device: Device, what: str, count: object, least: int, extra_bytes: int = 0) -> "Positions":
        """They must be dealt before any other use. Each game must have room for `extra_bytes` beside its state."""
        number = checks.integer(what, count, least)
        size = device.game._rules.state_bytes
        device.check_room(f"{checks.show(number)} games at once", number * (size + extra_bytes))
        return cls(device, device.zeros((number, size), np.uint8))

    @classmethod
    def _stacked(cls, device: Device, states: Iterable["State | Positions"]) -> "Positions":
        if isinstance(states, Positions) or not isinstance(states, Iterable):
            raise ValueError(f"stack takes a list of states or positions, not {checks.show(states)}")
        return cls._from_buffer(device, bytearray().join(_bytes_of(device.game, each) for each in states))

    @classmethod
    def _from_bytes(cls, device: Device, data: bytes) -> "Positions":
        if not isinstance(data, bytes):
            raise ValueError(f"positions are read from the bytes that to_bytes gave, not from {checks.show(data)}")
        return cls._from_buffer(device, bytearray(unsealed(device.game, data)))

    @classmethod
    def _from_buffer(cls, device: Device, data: bytearray) -> "Positions":
        states = np.frombuffer(data, np.uint8).reshape(-1, device.game._rules.state_bytes)
        return cls(device, device.put(states))

    @property
    def game(self) -> "Game":
        """The game that every row is a state of."""
        return cast("Game", self._device.game)

    @property
    def device(self) -> str:
        """Where the rows lie: "cpu" or "cuda:N"."""
        return self._device.name

    def __len__(self) -> int:
        return len(self._states)

    def state(self, i: int) -> State:
        """Returns a copy of row `i`."""
        row = self._index(i)
        with self._lock:
            return State._from_bytes(self.game, self._device.fetch(self._states[row]))

    def __getitem__(self, indices: Any) -> "Positions":
        """Returns a copy of the rows that a slice, a boolean mask or an array of numbers picks. Rows may repeat.

        Raises:
            IndexError: A row is out of range, or a mask has the wrong length.
        """
        rows = selections.rows(self._device, self._states, "indices", indices)
        with self._lock:
            states = self._device.gather(self._states, rows)
        return Positions(self._device, states)

    def __setitem__(self, indices: Any, positions: "Positions") -> None:
        """Overwrites the rows that `indices` picks. Where a row is named twice, the later wins.

        Raises:
            ValueError: `positions` are of another game, device or length.
        """
        rows = selections.rows(self._device, self._states, "indices", indices)
        states = self._copy_to_set(len(rows), positions)
        with self._lock:
            self._device.scatter(self._states, rows, states)

    def _copy_to_set(self, count: int, positions: object) -> Values:
        """A copy of the states of other positions, which must be fit to overwrite so many rows."""
        if not isinstance(positions, Positions):
            raise ValueError(f"rows are set from Positions, as game.stack gives, not from {checks.show(positions)}")
        _check_game(self.game, positions.game)
        if (len(positions), positions.device) != (count, self.device):
            raise ValueError(f"{count} rows on {self.device} cannot be set from {positions!r}")
        return positions._copy()

    def step(self, actions: Any) -> None:
        """Takes one action in each row, in place.

        Args:
            actions: Integers [n]. -1 leaves a row alone, and is the only action of a finished game.

        Raises:
            IllegalAction: An action is not legal, and no game has moved. On a GPU, that row alone stays as it was, and
                `check` raises the error.
        """
        self._step(None, self._device.actions(actions, len(self)), may_skip=True)

    def check(self) -> None:
        """Waits for a GPU, and raises any `IllegalAction` or fault of the rules since the last check."""
        device = self._device
        with self._lock:
            faults = self._flags("fault")
            if faults.any():
                raise self.state(int(device.rows_where(faults)[0]))._fault()
            if self._refusals.any():
                refusals = device.fetch(self._refusals).copy()
                self._refusals[:] = 0
                raise _refused(self.game, refusals)

    @property
    def player(self) -> Values:
        """The seat that decides in each game, or -1 once it is over: int64 [n]."""
        return self._read(kernels.read_players, np.int64)

    @property
    def is_over(self) -> Values:
        """Whether each game has ended: bool [n]."""
        return self._flags("over")

    @property
    def truncated(self) -> Values:
        """Whether a limit on its length cut each game off, with a result or without: bool [n]."""
        return self._flags("truncated")

    @property
    def rng_keys(self) -> Values:
        """The seed that each row was last dealt or determinized with: int64 [n], of 63 bits each.

        An agent gets a new key with every decision. If it draws all its randomness from that, with `moondog.rng`, its
        play in one game does not depend on which other games are in the call.
        """
        return self._read(kernels.read_rng_keys, np.int64)

    def observe(self, players: Any = None, dtype: Any = "float32") -> Values:
        """Returns an observation of each game, [n, game.observation_size].

        Args:
            players: One seat, or a seat for each row. By default it is whoever decides, and a finished game is all 0.
            dtype: "float32", or "uint8" for the bytes behind the floats.
        """
        kind = observation_type(self.game, dtype)
        return self._observe(None, self._seats(players), kind)

    def action_mask(self) -> Values:
        """Returns the legal actions of whoever decides: bool [n, game.num_actions]. A finished game has none."""
        return self._action_mask(None)

    def scores(self) -> Values:
        """Returns each seat's score, hidden parts included: int64 [n, players]."""
        return self._read(kernels.read_scores, np.int64, self.game.players)

    def returns(self) -> Values:
        """Returns the game's payoff to each seat, which is 0 until the end: float64 [n, players]."""
        return self._read(kernels.read_returns, np.float64, self.game.players)

    def keys(self) -> Values:
        """Returns a hash of each position, for transposition tables: uint64 [n]. See `State.key`."""
        return self._read(kernels.read_keys, np.uint64)

    def heuristic_values(self, style: str = DEFAULT_STYLE) -> Values:
        """Returns the heuristic's rating of each action, in points of score: float32 [n, game.num_actions].

        An illegal action has -inf. Only the differences within a row mean anything.

        Raises:
            ValueError: The game has no heuristic, or none of this style.
        """
        return self._ratings(choosers.heuristic(self.game.definition, style))

    def _ratings(self, heuristic: choosers.Chooser) -> Values:
        weights = self._device.settings_of(heuristic)
        ratings = self._device.zeros((len(self), MAX_ACTIONS), np.float32)
        self._run(choosers.rate_each, weights, ratings, units=heuristic.rating_units)
        return ratings[:, : self.game.num_actions]

    def determinize(self, players: Any = None, seed: Any = None) -> "Positions":
        """Returns new positions in which future chance, and all that a seat may not know, is redrawn.

        Args:
            players: One seat, or a seat for each row. By default it is whoever decides.
            seed: One seed gives each row a stream of its own. An array [n] gives each row its seed, so that rows can
                have common random numbers. None draws a seed at random.
        """
        seats = self._seats(players)
        if seed is None or (checks.as_integer(seed) is not None and np.shape(seed) == ()):
            return self._determinize(None, seats, self._device.nothing, mix(checks.seed(seed), Purpose.REDRAW))
        seeds = selections.one_each(self._device, len(self), "seed", seed)
        if (seeds < 0).any():
            raise ValueError(f"a seed must be a whole number of at least 0, not {int(seeds.min())}")
        return self._determinize(None, seats, seeds)

    def playouts(self, agent: str = "random", seed: int | None = 0) -> Values:
        """Plays one game to its end from a copy of each row, which is determinized for whoever decides.

        Args:
            agent: Who plays every seat: "random", "heuristic" or "heuristic:STYLE".
            seed: It decides the hidden facts, the chance and the agent's choices.

        Returns:
            Each seat's payoff, float32 [n, players].
        """
        chooser = choosers.named(self.game.definition, agent)
        key = checks.seed(seed)
        ends = Positions(self._device, self._copy())
        returns = self._device.empty((len(self), self.game.players), np.float32)
        settings = self._device.settings_of(chooser)
        ends._run(choosers.play_out, settings, key, returns, units=chooser.choosing_units)
        ends.check()
        return returns

    def run(self, kernel: Callable[..., Any], *arguments: Any, units: Sequence[Unit]) -> None:
        """Runs a compiled kernel of your own on every row, on the CPU. `moondog.compiled` says how to write one.

        Args:
            kernel: A row kernel `(row, rules, states, *arguments)`. It may return True to report a fault in its row.
            arguments: Numbers, records and contiguous arrays. Compiled code trusts that they are long enough.
            units: The kernel's own unit first, then any that provide the hooks that it calls.

        Raises:
            ValueError: The positions are on a GPU.
            RuleError: The kernel does not compile, or has reported a fault.
        """
        if not self._device.waits:
            raise ValueError(f"your own kernels run on the CPU, so move these positions from {self.device} with stack")
        self._run(kernel, *arguments, units=tuple(units))

    def to_bytes(self) -> bytes:
        """Returns the rows for `Game.positions_from_bytes`, as in a checkpoint. Only this release can read them."""
        return sealed(self.game, _bytes_of(self.game, self))

    # The methods that take `rows` trust them. They are int64 row numbers on the device, or None for all rows.
    # Their other arrays have one entry for each of those rows.

    def _step(self, rows: Values, actions: Values, may_skip: bool = False) -> None:
        with self._lock:
            self._check_legal(rows, actions, may_skip)
            self._run_on(rows, kernels.step, actions, self._refusals)

    def _first_illegal(self, rows: Values, actions: Values, may_skip: bool = False) -> int | None:
        """An index into `actions`. A GPU never finds one, since that would wait for it."""
        device = self._device
        if not device.waits:
            return None
        chosen = device.nothing if rows is None else rows
        with self._lock:
            index = device.run(kernels.find_illegal, len(actions), self._states, chosen, actions, may_skip)
        return None if index < 0 else index

    def _check_legal(self, rows: Values, actions: Values, may_skip: bool = False) -> None:
        index = self._first_illegal(rows, actions, may_skip)
        if index is not None:
            row = index if rows is None else rows[index]
            raise self.state(row)._refusal(actions[index], f"game {row}: ")

    def _observe(self, rows: Values, seats: Values, dtype: type = np.float32) -> Values:
        device = self._device
        with self._lock:
            return device.observe(
                self._states, self._count(rows), device.nothing if rows is None else rows, seats, dtype
            )

    def _action_mask(self, rows: Values) -> Values:
        masks = self._device.zeros((self._count(rows), self._device.game.num_actions), np.bool_)
        self._run_on(rows, kernels.mark_legal, masks)
        return masks

    def _determinize(self, rows: Values, seats: Values, seeds: Values, key: int = 0) -> "Positions":
        copies = self._device.empty((self._count(rows), self._states.shape[1]), np.uint8)
        self._run_on(rows, kernels.determinize, seats, seeds, key, copies)
        return Positions(self._device, copies)

    def _choose(self, rows: Values, chooser: choosers.Chooser, keys: Values, key: int = 0) -> Values:
        device = self._device
        actions = device.empty((self._count(rows),), np.int64)
        settings = device.settings_of(chooser)
        self._run_on(rows, choosers.choose_each, settings, keys, key, actions, units=chooser.choosing_units)
        return actions

    def _deal(self, key: int, chosen: Values = None) -> None:
        self._run(kernels.deal, ~self._device.zeros((len(self),), np.bool_) if chosen is None else chosen, key)

    def _count(self, rows: Values) -> int:
        return len(self._states if rows is None else rows)

    def _run_on(self, rows: Values, kernel: Callable[..., Any], *given: Any, units: Any = POSITIONS) -> None:
        """Runs a kernel `(index, rules, states, rows, *given)`."""
        if rows is None:
            self._run(kernel, self._device.nothing, *given, units=units)
            return
        with self._lock:
            index = self._device.run(kernel, len(rows), self._states, rows, *given, units=units)
            if index >= 0:
                raise self._trouble(rows[index])

    def _run(self, kernel: Callable[..., Any], *given: Any, units: Any = POSITIONS) -> None:
        """Runs a kernel `(row, rules, states, *given)`."""
        with self._lock:
            row = self._device.run(kernel, len(self), self._states, *given, units=units)
            if row >= 0:
                raise self._trouble(row)

    def _trouble(self, row: int) -> RuleError:
        state = self.state(row)
        if state._record.fault:
            return state._fault()
        return RuleError("an action was not legal: a heuristic's rating is NaN, or another thread is stepping the game")

    def _read(self, kernel: Callable[..., Any], dtype: type, *columns: int) -> Values:
        values = self._device.empty((len(self), *columns), dtype)
        self._run(kernel, values)
        return values

    def _flags(self, name: str) -> Values:
        with self._lock:
            return self._states[:, fields(Header)[name][0]] != 0

    @functools.cached_property
    def _headers(self) -> dict[str, NDArray[Any]]:
        """A live view of each field of the rows' headers, on the CPU."""
        states = self._states
        return {
            name: np.ndarray(len(states), np.dtype(ctype), states, offset, states.strides[:1])
            for name, (offset, ctype) in fields(Header).items()
            if name in ("seed", "player", "over", "truncated", "ranked", "decisions")
        }

    def _live_state(self, row: int) -> State:
        """A state whose steps change this row, on the CPU."""
        return State(self.game, self.game.definition.state.from_buffer(self._states[row]))

    def _copy(self) -> Values:
        copy = self._device.empty(tuple(self._states.shape), np.uint8)
        with self._lock:
            copy[:] = self._states
        return copy

    def _index(self, i: object) -> int:
        return checks.integer("the index of a game", i, 0, len(self) - 1)

    def _seats(self, players: Any) -> Values:
        """None becomes an empty array. A finished game may have -1, as `player` gives it."""
        device = self._device
        seats = device.nothing if players is None else selections.one_each(device, len(self), "players", players)
        if len(seats) and (seats.min() < 0 or seats.max() >= self.game.players):
            is_nobody = (seats == kernels.NOBODY) & self.is_over
            wrong = (seats >= self.game.players) | ((seats < 0) & ~is_nobody)
            for row in device.rows_where(wrong)[:1]:
                checks.integer(f"game {int(row)}: player", int(seats[row]), 0, self.game.players - 1)
        return seats

    def __iter__(self) -> Iterator[State]:
        return map(self.state, range(len(self)))

    def __copy__(self) -> "Positions":
        return Positions(self._device, self._copy())

    def __deepcopy__(self, memo: object) -> "Positions":
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Positions._from_bytes, (self._device, self.to_bytes())

    def __repr__(self) -> str:
        return f"<Positions of {len(self):,} games of {self.game.id}, on {self.device}>"


def first_key(seed: int) -> int:
    """Row `i` of new positions, and of a new batch, is dealt from `mix` of this and `i`."""
    return mix(seed, Purpose.BATCH)


def _check_game(game: BaseGame, other: BaseGame) -> None:
    if not game.shares_states_with(other):
        raise ValueError(f"a position of {other!r} cannot join those of {game!r}")


def _bytes_of(game: BaseGame, given: object) -> bytes:
    if not isinstance(given, State | Positions):
        raise ValueError(f"stack takes a list of states or positions, and {checks.show(given)} is neither")
    _check_game(game, given.game)
    return bytes(given._record) if isinstance(given, State) else given._device.fetch(given._copy()).tobytes()


def _refused(game: BaseGame, refusals: NDArray[np.int64]) -> IllegalAction:
    row = int(refusals[:, 0].nonzero()[0][0])
    action = int(refusals[row, 1])
    total = int(refusals[:, 0].sum())
    name = f" ({game.action_names[action]})" if 0 <= action < game.num_actions else ""
    others = f"; {total:,} actions in all have been refused since the last check" if total > 1 else ""
    return IllegalAction(f"game {row}: action {action}{name} was not legal, so that game did not move{others}")
