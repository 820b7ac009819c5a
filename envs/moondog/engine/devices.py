"""Where a game's arrays lie and its kernels run. `Host` is the CPU, and `tensors` has the GPU."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.checks import IllegalAction
from moondog.compiler import Unit
from moondog.compiler.records import Record
from moondog.engine import host_kernels, position_kernels
from moondog.engine.base_game import BaseGame
from moondog.engine.choosers import Chooser
from moondog.engine.memory import Recycler, Shape

Integers = NDArray[np.int64]

Values = Any
"""A NumPy array on the CPU, and a torch tensor on a GPU."""

POSITIONS = (position_kernels.unit,)


class Device(ABC):
    """It serves one game. Types are given as NumPy's."""

    name: str
    waits: bool
    """Whether a kernel has run by the time it returns, so that a mistake can be raised at once."""
    nothing: Values
    """An empty array of int64, which a kernel takes in place of rows, seats or seeds that are not given."""

    def __init__(self, game: BaseGame) -> None:
        self.game = game

    @abstractmethod
    def run(self, kernel: Callable[..., Any], count: int, *given: Any, units: tuple[Unit, ...] = POSITIONS) -> int:
        """Runs a row kernel `(row, rules, *given)`. Gives the first flagged row if the device waits, or else -1."""

    @abstractmethod
    def empty(self, shape: Shape, dtype: Any) -> Values: ...

    @abstractmethod
    def zeros(self, shape: Shape, dtype: Any) -> Values: ...

    @abstractmethod
    def put(self, array: NDArray[Any]) -> Values:
        """It may share the array's memory, as may `fetch`."""

    @abstractmethod
    def fetch(self, values: Values) -> NDArray[Any]: ...

    @abstractmethod
    def constant(self, record: Record) -> Any:
        """A record that never changes, as a kernel's argument."""

    def settings_of(self, chooser: Chooser) -> Any:
        """The argument that a chooser's kernels take. A GPU first proves that it chooses as the CPU does."""
        return self.constant(chooser.settings)

    @abstractmethod
    def actions(self, given: Any, count: int) -> Values:
        """One int64 for each game, not yet known to be legal."""

    @abstractmethod
    def numbers(self, what: str, given: Any) -> Values:
        """A private copy of whole numbers as int64, or of booleans."""

    @abstractmethod
    def rows_where(self, mask: Values) -> Values: ...

    @abstractmethod
    def gather(self, states: Values, rows: Values) -> Values: ...

    @abstractmethod
    def scatter(self, states: Values, rows: Values, new: Values) -> None:
        """Where a row is named twice, the later wins."""

    @abstractmethod
    def observe(self, states: Values, count: int, rows: Values, seats: Values, dtype: type) -> Values: ...

    @abstractmethod
    def check_room(self, what: str, size: int) -> None:
        """Refuses so many bytes if they cannot fit."""


class Host(Device):
    name = "cpu"
    waits = True
    nothing = np.empty(0, np.int64)

    def __init__(self, game: BaseGame) -> None:
        super().__init__(game)
        self._recycler = Recycler()

    def run(self, kernel: Callable[..., Any], count: int, *given: Any, units: tuple[Unit, ...] = POSITIONS) -> int:
        flagged: int = getattr(self.game._link(*units), kernel.__name__)(count, self.game._rules, *given)
        return flagged

    def empty(self, shape: Shape, dtype: Any) -> Values:
        return self._recycler.empty(shape, dtype)

    def zeros(self, shape: Shape, dtype: Any) -> Values:
        array = self.empty(shape, dtype)
        array.fill(0)
        return array

    def put(self, array: NDArray[Any]) -> Values:
        return array

    def fetch(self, values: Values) -> NDArray[Any]:
        return np.asarray(values)

    def constant(self, record: Record) -> Any:
        return record

    def actions(self, given: Any, count: int) -> Values:
        return as_actions(given, count)

    def numbers(self, what: str, given: Any) -> Values:
        return whole_numbers(what, given)

    def rows_where(self, mask: Values) -> Values:
        return np.flatnonzero(mask).astype(np.int64)

    def gather(self, states: Values, rows: Values) -> Values:
        # In its default mode `take` would copy twice.
        return states.take(rows, 0, self.empty((len(rows), states.shape[1]), np.uint8), "clip")

    def scatter(self, states: Values, rows: Values, new: Values) -> None:
        states[rows] = new

    def observe(self, states: Values, count: int, rows: Values, seats: Values, dtype: type) -> Values:
        observations = self.empty((count, self.game.observation_size), dtype)
        arguments = states, rows, seats, must_widen(self.game, dtype), observations
        self.run(host_kernels.observe, count, *arguments, units=(host_kernels.unit,))
        return observations

    def check_room(self, what: str, size: int) -> None:
        checks.fits_in_memory(what, size)

    def __reduce__(self) -> tuple[Any, ...]:
        return Host, (self.game,)


def observation_type(game: BaseGame, dtype: Any) -> type:
    """From a name, or the type as NumPy or torch has it."""
    name = getattr(dtype, "__name__", None) or str(dtype).removeprefix("torch.")
    if checks.one_of("dtype", name, ("float32", "uint8")) == "float32":
        return np.float32
    if not game._rules.byte_features:
        raise ValueError(f"{game.id} observes in floats, so it has no dtype='uint8'")
    return np.uint8


def must_widen(game: BaseGame, dtype: type) -> bool:
    return dtype is np.float32 and game._rules.byte_features > 0


def whole_numbers(what: str, given: Any) -> NDArray[Any]:
    try:
        array = np.asarray(given).copy()
    except (TypeError, ValueError, RuntimeError):
        array = np.array(None)
    if array.dtype.kind == "b":
        return array
    if array.size and (array.dtype.kind not in "iu" or (array.dtype == np.uint64 and array.max() >= 2**63)):
        raise ValueError(f"{what} must be whole numbers below 2**63, not {checks.show(given)}")
    return array.astype(np.int64, copy=False)


def as_actions(actions: Any, count: int) -> Integers:
    """A private copy of one whole number for each game, which no other thread can change once it is checked."""
    wanted = f"expected {count} actions, one whole number for each game"
    try:
        given = np.asarray(actions)
    except (TypeError, ValueError, RuntimeError):  # the last is torch's, for a tensor with a gradient
        raise IllegalAction(f"{wanted}, not {checks.show(actions)}") from None
    if given.shape != (count,):
        raise IllegalAction(f"{wanted}, not an array of shape {given.shape}")
    if given.dtype.kind not in "iu":
        raise IllegalAction(f"{wanted}, not an array of {given.dtype}")
    if given.dtype == np.uint64 and count and given.max() >= 2**63:
        raise IllegalAction(f"game {given.argmax()}: action {given.max()} is outside the action space")
    return given.astype(np.int64)
