"""Spreads a row kernel over threads."""

import functools
import itertools
import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

MAX_THREADS = 256
SHARE = 256  # games; fewer would not repay handing them to a thread
SHARES_PER_THREAD = 8


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits no threads. Threads start on demand."""
    return ThreadPoolExecutor(MAX_THREADS, "moondog")


class Crew:
    def __init__(self, size: int, threads: int) -> None:
        # Each thread takes the next share when it is free, since cores do not all run at one speed.
        count = 1 if threads == 1 else min(size, max(threads, min(size // SHARE, SHARES_PER_THREAD * threads)))
        self._shares = [slice(*ends) for ends in itertools.pairwise(size * i // count for i in range(count + 1))]
        self._helpers = min(threads, count) - 1

    def run(self, kernel: Callable[..., int], common: Sequence[Any], arrays: Sequence[Any]) -> int:
        """Gives the first flagged row, or -1. The arrays have an entry for each row."""
        if len(self._shares) == 1:
            return kernel(len(arrays[0]), *common, *arrays)
        # Without the GIL, an iterator that threads share can give one item to two of them. A deque never does.
        waiting = deque(self._shares)
        flagged: deque[int] = deque()

        def work() -> None:
            while True:
                try:
                    share = waiting.popleft()
                except IndexError:
                    return
                if (row := kernel(share.stop - share.start, *common, *(each[share] for each in arrays))) >= 0:
                    flagged.append(share.start + row)

        others = [_pool(os.getpid()).submit(work) for _ in range(self._helpers)]
        try:
            work()
        finally:
            if others:
                wait(others)
        for other in others:
            other.result()
        return min(flagged, default=-1)
