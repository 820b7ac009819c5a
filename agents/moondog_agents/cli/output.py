"""What the commands show: progress, results, and how to go on after an interruption."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from moondog_agents.arena.results import Result
from moondog_agents.arena.workers import Progress


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        again = f"--out {shlex.quote(folder.as_posix())} --resume"
        advice = f"; to go on, repeat the command with {again}" if folder.exists() else ""
        raise KeyboardInterrupt(advice) from None


def show(result: Result, parsed: argparse.Namespace) -> None:
    try:
        print(result)
    finally:  # a closed pipe must not cost the result
        if parsed.json is not None:
            result.save(parsed.json)


@contextmanager
def progress_bar(unit: str = "game") -> Iterator[Progress]:
    """Shows only on a terminal."""
    with tqdm(unit=unit, disable=None, leave=False, delay=0.5) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
