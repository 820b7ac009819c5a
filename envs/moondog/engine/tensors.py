"""A GPU, whose arrays are torch tensors. All work goes on torch's current stream."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from moondog import checks, locks
from moondog.checks import DeviceError, IllegalAction
from moondog.compiler import Unit, cache, cuda, modules, ptx
from moondog.compiler.records import Record
from moondog.compiler.units import Kernel, slots
from moondog.engine import position_kernels, self_check
from moondog.engine.base_game import BaseGame
from moondog.engine.choosers import Chooser
from moondog.engine.devices import POSITIONS, Device, as_actions, must_widen, whole_numbers
from moondog.engine.memory import Shape

_INTEGERS = (torch.int8, torch.int16, torch.int32, torch.int64, torch.uint8, torch.uint16, torch.uint32)

_proven: set[tuple[tuple[Unit, ...], str]] = set()  # spares each step a look at the cache


@functools.cache
def _torch_type(dtype: Any) -> torch.dtype:
    return torch.from_numpy(np.empty(0, dtype)).dtype


@functools.cache
def _function(units: tuple[Unit, ...], kernel: Kernel, gpu: int) -> cuda.Function:
    return cuda.Function(ptx.fetch(units, kernel), ptx.entry_of(kernel), gpu)


def _find(name: str) -> torch.device:
    cuda.driver()
    if torch.version.cuda is None:
        raise DeviceError(f"device='cuda' needs a build of torch for CUDA, and {torch.__version__} is not one")
    if not torch.cuda.is_available():
        raise DeviceError("device='cuda' needs a GPU, and torch sees none; check nvidia-smi and CUDA_VISIBLE_DEVICES")
    index = int(name.partition(":")[2] or torch.cuda.current_device())
    count = torch.cuda.device_count()
    if index >= count:
        raise DeviceError(f"there is no {name}: the GPUs that torch sees are numbered from 0 to {count - 1}")
    return torch.device("cuda", index)


class Gpu(Device):
    waits = False

    def __init__(self, game: BaseGame, name: str) -> None:
        super().__init__(game)
        self._place = self._find(name)
        self.name = str(self._place)
        self._constants: dict[bytes, torch.Tensor] = {}
        self.nothing = self.empty((0,), np.int64)
        self._rules = self.constant(game._rules)
        scale = game.observation_scale
        self._scale = self.put(np.empty(0, np.float32) if scale is None else scale)
        self._kind = self._describe()
        self._prove(POSITIONS, lambda: self_check.compare_rules(self))

    _find = staticmethod(_find)

    def settings_of(self, chooser: Chooser) -> Any:
        self._prove(chooser.choosing_units, lambda: self_check.compare_chooser(self, chooser))
        return super().settings_of(chooser)

    def _prove(self, units: tuple[Unit, ...], compare: Callable[[], None]) -> None:
        """Compares these units with the CPU, unless the cache knows that they agree on this kind of GPU and driver."""
        linked = (*units, self.game.definition.unit)
        if (linked, self._kind) in _proven:
            return

        def verdict() -> bytes:
            compare()
            return b"They agree."

        with locks.compiling:
            key = [modules.digest(unit, False) for unit in linked], self._kind
            cache.fetch(f"{self.game.id}.{units[-1].name}.self-check", key, verdict)
        _proven.add((linked, self._kind))

    def _describe(self) -> str:
        return f"{torch.cuda.get_device_name(self._place)} with the driver {cuda.driver_version()}"

    def run(self, kernel: Callable[..., Any], count: int, *given: Any, units: tuple[Unit, ...] = POSITIONS) -> int:
        if count:
            arguments = zip(slots(kernel)[1:-1], (self._rules, *given), strict=True)
            words = [word for slot, value in arguments for word in _words(slot, value)]
            self._launch((*units, self.game.definition.unit), units[0].kernel_of(kernel), count, words)
        return -1

    def _launch(self, units: tuple[Unit, ...], kernel: Kernel, count: int, words: Sequence[int]) -> None:
        stream = torch.cuda.current_stream(self._place).cuda_stream
        _function(units, kernel, self._place.index).launch(stream, count, words)

    def empty(self, shape: Shape, dtype: Any) -> torch.Tensor:
        return torch.empty(shape, dtype=_torch_type(dtype), device=self._place)

    def zeros(self, shape: Shape, dtype: Any) -> torch.Tensor:
        return torch.zeros(shape, dtype=_torch_type(dtype), device=self._place)

    def put(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(self._place)

    def fetch(self, values: torch.Tensor) -> NDArray[Any]:
        return values.cpu().numpy()

    def constant(self, record: Record) -> torch.Tensor:
        if (data := bytes(record)) not in self._constants:
            self._constants[data] = self.put(np.frombuffer(data, np.uint8).copy())
        return self._constants[data]

    def actions(self, given: Any, count: int) -> torch.Tensor:
        if not isinstance(given, torch.Tensor):
            return self.put(as_actions(given, count))
        if given.shape != (count,) or given.dtype not in _INTEGERS or given.layout != torch.strided:
            wanted = f"expected {count} actions, one whole number for each game"
            raise IllegalAction(f"{wanted}, not a tensor of {given.dtype} and shape {tuple(given.shape)}")
        return given.to(self._place, torch.int64).contiguous()

    def numbers(self, what: str, given: Any) -> torch.Tensor:
        if not isinstance(given, torch.Tensor):
            return self.put(whole_numbers(what, given))
        if given.dtype not in (*_INTEGERS, torch.bool) or given.layout != torch.strided:
            raise ValueError(f"{what} must be whole numbers, not a tensor of {given.dtype}")
        dtype = torch.bool if given.dtype == torch.bool else torch.int64
        return given.to(self._place, dtype, copy=True).contiguous()

    def rows_where(self, mask: torch.Tensor) -> torch.Tensor:
        return mask.nonzero().flatten()

    def gather(self, states: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return states.view(torch.int64)[rows].view(torch.uint8)

    def scatter(self, states: torch.Tensor, rows: torch.Tensor, new: torch.Tensor) -> None:
        # Threads that race for one row must all write the same state, or they would leave a mixture.
        ascending, order = rows.sort(stable=True)
        latest = order[torch.searchsorted(ascending, rows, right=True) - 1]
        states.view(torch.int64)[rows] = new.view(torch.int64)[latest]

    def observe(
        self, states: torch.Tensor, count: int, rows: torch.Tensor, seats: torch.Tensor, dtype: type
    ) -> torch.Tensor:
        widen = must_widen(self.game, dtype)
        written = self.zeros((count, self.game.observation_size), np.uint8 if widen else dtype)
        self.run(position_kernels.observe_on_zeros, count, states, rows, seats, written)
        return written * self._scale if widen else written

    def check_room(self, what: str, size: int) -> None:
        checks.fits(what, size, self.name, self._memory())

    def _memory(self) -> int:
        total: int = torch.cuda.get_device_properties(self._place).total_memory
        return total

    def __reduce__(self) -> tuple[Any, ...]:
        return Gpu, (self.game, self.name)


def _words(slot: Any, value: Any) -> tuple[int, ...]:
    """An argument as `ptx.entry_of` describes it."""
    if slot.kind in ("int", "bool"):
        return (int(value),)
    if slot.kind == "record":
        return (value.data_ptr(),)
    if issubclass(slot.stored, Record):
        return value.data_ptr(), len(value), value.stride(0) * value.element_size()
    return value.data_ptr(), value.numel(), ctypes.sizeof(slot.stored)
