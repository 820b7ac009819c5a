"""Launches PTX through NVIDIA's driver, which compiles it for the GPU at hand and keeps a cache of its own."""

import contextvars
import ctypes
import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

from moondog import checks
from moondog.checks import DeviceError

DRIVER = "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
_RELEASE = Path("/proc/driver/nvidia/version")
MOST_THREADS = 256  # in a block; a larger one may not have the registers for the rules
MOST_BLOCKS = 2**31 - 1

_block_size = contextvars.ContextVar("block_size", default=64)


@contextmanager
def cuda_block_size(threads: int) -> Iterator[None]:
    """Within this context, the calling thread launches GPU kernels in blocks of 1 to 256 threads, and not of 64.

    It changes no result. `make gpu` times each kernel with several sizes.
    """
    token = _block_size.set(checks.integer("threads", threads, 1, MOST_THREADS))
    try:
        yield
    finally:
        _block_size.reset(token)


@functools.cache
def driver() -> Any:
    try:
        return ctypes.CDLL(DRIVER)
    except OSError:
        raise DeviceError(f"device='cuda' needs an NVIDIA GPU and its driver, but {DRIVER} is missing") from None


def _call(name: str, *arguments: Any) -> None:
    if status := getattr(driver(), name)(*arguments):
        driver().cuGetErrorString(status, byref(reason := c_char_p(b"an unknown error")))
        raise DeviceError(f"the CUDA driver refused {name}: {(reason.value or b'').decode()} (error {status})")


@functools.cache
def _context(gpu: int) -> c_void_p:
    """The primary one, which torch uses too."""
    _call("cuInit", 0)
    _call("cuDeviceGet", byref(device := c_int()), gpu)
    _call("cuDevicePrimaryCtxRetain", byref(context := c_void_p()), device)
    return context


@contextmanager
def _using(gpu: int) -> Iterator[None]:
    _call("cuCtxPushCurrent_v2", _context(gpu))
    try:
        yield
    finally:
        _call("cuCtxPopCurrent_v2", byref(c_void_p()))


def driver_version() -> tuple[int, str]:
    """The version of CUDA that the driver supports, and the driver's own release where the system tells it."""
    _call("cuDriverGetVersion", byref(supported := c_int()))
    return supported.value, _RELEASE.read_text("utf-8") if _RELEASE.exists() else ""


class Function:
    """An entry of some PTX, loaded on one GPU for the life of the process."""

    def __init__(self, ptx: bytes, entry: str, gpu: int) -> None:
        self._gpu = gpu
        self._handle = c_void_p()
        with _using(gpu):
            _call("cuModuleLoadData", byref(module := c_void_p()), ptx)
            _call("cuModuleGetFunction", byref(self._handle), module, entry.encode())

    def launch(self, stream: int, count: int, words: Sequence[int]) -> None:
        """Queues it for `count` rows, and does not wait."""
        values = (c_int64 * (1 + len(words)))(count, *words)
        start = ctypes.addressof(values)
        places = (c_void_p * len(values))(*range(start, start + ctypes.sizeof(values), ctypes.sizeof(c_int64)))
        threads = _block_size.get()
        blocks = min(-(-count // threads), MOST_BLOCKS)
        with _using(self._gpu):
            _call("cuLaunchKernel", self._handle, blocks, 1, 1, threads, 1, 1, 0, c_void_p(stream), places, None)
