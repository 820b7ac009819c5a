"""Large result arrays, in memory that earlier results have finished with.

The system maps a fresh large array page by page as it is first written, which takes longer than
playing the games. A block comes back here only when the last reference to its array is gone, so to
the user every array is new.
"""

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

SMALL = 1 << 17  # bytes; the allocator itself reuses smaller blocks
_CACHE_LINE = 64


class _Lease:
    """Becomes the base of an array, and so lives for as long as the array or any view of it."""

    def __init__(self, spare: "deque[NDArray[np.uint8]]", block: NDArray[np.uint8], shape: tuple[int, ...]) -> None:
        self._spare, self._block = spare, block
        start = block.__array_interface__["data"][0]
        data = (start + -start % _CACHE_LINE, False)
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": np.dtype(np.float32).str, "data": data}

    def __del__(self) -> None:
        self._spare.append(self._block)


class Recycler:
    """Keeps at most two spare blocks."""

    def __init__(self) -> None:
        self._spare: deque[NDArray[np.uint8]] = deque(maxlen=2)

    def floats(self, rows: int, columns: int) -> NDArray[np.float32]:
        """Like `np.empty`."""
        size = 4 * rows * columns + _CACHE_LINE
        if size < SMALL:
            return np.empty((rows, columns), np.float32)
        try:
            block = self._spare.pop()
        except IndexError:
            block = None
        if block is None or not size <= len(block) <= 2 * size:
            block = np.empty(size, np.uint8)
        lease: Any = _Lease(self._spare, block, (rows, columns))
        return np.asarray(lease)
