"""A stand-in for a GPU, and comparing what devices give."""

import ctypes

import numpy as np
import pytest
import torch

from moondog.compiler.records import Record
from moondog.compiler.units import slots
from moondog.engine.placement import device_for
from moondog.engine.tensors import Gpu

NEEDS_A_GPU = [pytest.mark.cuda, pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")]


class StandIn(Gpu):
    """All of the GPU's path but the launch: the same kernels get the same words, through the CPU back end."""

    def __init__(self, game):
        super().__init__(game, "cpu")
        self.name = "stand-in"

    _find = staticmethod(torch.device)

    def _launch(self, units, kernel, count, words):
        words = iter(words)
        arguments = [_argument(slot, words) for slot in slots(kernel.function)[1:-1]]
        assert next(words, None) is None
        getattr(self.game._link(*units[:-1]), kernel.function.__name__)(count, *arguments)

    def _describe(self):
        return type(self).__name__

    def _memory(self):
        return 2**33

    def __reduce__(self):
        return StandIn, (self.game,)


def stand_in_for_torch_devices(monkeypatch):
    """Batches and positions that are asked for on a `torch.device` are then made on the stand-in."""

    def find(game, device):
        return StandIn(game) if isinstance(device, torch.device) else device_for(game, device)

    for module in ("batch", "game"):
        monkeypatch.setattr(f"moondog.engine.{module}.device_for", find)


def _argument(slot, words):
    if slot.kind in ("int", "bool"):
        return next(words)
    if slot.kind == "record":
        return slot.stored.from_address(next(words))
    start, length, stride = next(words), next(words), next(words)
    assert issubclass(slot.stored, Record) or stride == ctypes.sizeof(slot.stored)
    return ((ctypes.c_uint8 * stride if issubclass(slot.stored, Record) else slot.stored) * length).from_address(start)


def plain(value):
    """Tensors as NumPy arrays, through tuples."""
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return value.cpu().numpy() if isinstance(value, torch.Tensor) else value


def raw_rows(positions):
    return np.array(plain(positions._states))
