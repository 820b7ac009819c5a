"""Large result arrays, in memory that earlier results have finished with.

The system maps a fresh large array page by page as it is first written, which takes longer than
playing the games. A block comes back here only when the last reference to its array is gone, so to
the user every array is new.
"""

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, ...]

SMALL = 1 << 17  # bytes; the allocator itself reuses smaller blocks
SPARE_BLOCKS = 6  # a search lets go of two or three arrays of states and an observation at once
_CACHE_LINE = 64
_HEADROOM = 8  # a block has an eighth to spare, since the next layer of a search is often a little larger


class _Block(NamedTuple):
    memory: NDArray[np.uint8]
    start: int  # the first address in it at which a cache line begins


class _Lease:
    """Becomes the base of an array, and so lives for as long as the array or any view of it."""

    def __init__(self, spare: deque[_Block], block: _Block, shape: Shape, dtype: np.dtype[Any]) -> None:
        self._spare = spare
        self._block = block
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": dtype.str, "data": (block.start, False)}

    def __del__(self) -> None:
        self._spare.append(self._block)


class Recycler:
    """Keeps a few spare blocks, and drops the oldest."""

    def __init__(self) -> None:
        self._spare: deque[_Block] = deque(maxlen=SPARE_BLOCKS)

    def empty(self, shape: Shape, dtype: Any) -> NDArray[Any]:
        """Like `np.empty`."""
        dtype = np.dtype(dtype)
        size = math.prod(shape) * dtype.itemsize + _CACHE_LINE
        if size < SMALL:
            return np.empty(shape, dtype)
        lease: Any = _Lease(self._spare, self._block(size), shape, dtype)
        return np.asarray(lease)

    def _block(self, size: int) -> _Block:
        """The latest that fits, which is the likeliest to be in the cache."""
        passed = []
        try:
            while not size <= len((block := self._spare.pop()).memory) <= 2 * size:
                passed.append(block)
        except IndexError:
            memory = np.empty(size + size // _HEADROOM, np.uint8)
            block = _Block(memory, memory.ctypes.data + -memory.ctypes.data % _CACHE_LINE)
        self._spare.extend(reversed(passed))
        return block
