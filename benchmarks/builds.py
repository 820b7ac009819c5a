"""The same batch, compiled for this processor and for the portable levels of x86-64.

A compiler tunes its code by the processor's name, and has been wrong by a factor of four. A process compiles for one
target, so each build has a process of its own, and they take turns.
"""

import functools
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

from llvmlite import binding

import moondog
from benchmarks import ours
from benchmarks.sampling import Subject, Work, measure, ratio, total

NATIVE = "native"
LEVELS = {"x86-64-v2": "sse4.2", "x86-64-v3": "avx2"}  # each with the newest extension that it needs
MODES = (ours.BATCH, ours.BYTES, ours.PLAYOUTS)
PIECES = 20  # of work for each request, so that waking the process does not count


def _compile_for(target: str) -> None:
    os.environ.pop("NUMBA_CPU_NAME", None)
    os.environ.pop("NUMBA_CPU_FEATURES", None)
    if target != NATIVE:
        os.environ["NUMBA_CPU_NAME"] = target


@functools.cache
def _own_work(name: str) -> dict[str, Iterator[Work]]:
    return {subject.mode: subject.work for subject in ours.subjects(name)}


def _work_a_little(name: str, mode: str) -> Work:
    return total([next(_own_work(name)[mode]) for _ in range(PIECES)])


def _work_of(process: ProcessPoolExecutor, name: str, mode: str) -> Iterator[Work]:
    while True:
        yield process.submit(_work_a_little, name, mode).result()


def native_speedups(names: Sequence[str], rounds: int, seconds: float) -> dict[str, dict[str, list[float]]]:
    """For each game, the median, least and greatest ratio of the native build's speed to each portable one's."""
    features = binding.get_host_cpu_features()
    levels = [level for level, needed in LEVELS.items() if features.get(needed)]
    subjects = []
    with ExitStack() as stack:
        for target in (NATIVE, *levels):
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _compile_for, (target,))
            stack.enter_context(process)
            for game in map(moondog.load, names):
                sizes = game.observation_size, game.num_actions
                subjects += [Subject(target, game.id, mode, *sizes, _work_of(process, game.id, mode)) for mode in MODES]
        rates = {(each.library, each.game, each.mode): each.rates for each in measure(subjects, rounds, seconds)}
    return {
        name: {
            f"{mode}, native / {level}": ratio(rates[NATIVE, name, mode], rates[level, name, mode])
            for mode in MODES
            for level in levels
        }
        for name in names
    }


def slower_natives(speedups: dict[str, list[float]]) -> list[str]:
    """A line for each measure in which the native build lost in every round."""
    return [
        f"SLOWER THAN A PORTABLE BUILD: {label} is {median:.2f}"
        for label, (median, _, greatest) in speedups.items()
        if greatest < 1
    ]
