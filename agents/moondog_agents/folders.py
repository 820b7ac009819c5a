"""The folders that long runs keep their files in. Every run claims its folder here."""

import itertools
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from moondog import storage
from moondog.storage import read_text, write_atomically

RESULTS = "results.json"
PLAN = "plan.json"
TRANSCRIPTS = "transcripts"
LOCK = ".lock"


@contextmanager
def new_folder(parent: Path, name: str) -> Iterator[Path]:
    """Makes the first free `name-N`. Making it is what takes it, so runs that start together get one each."""
    with _tidied(parent):
        for number in itertools.count(1):
            folder = parent / f"{name}-{number}"
            with suppress(FileExistsError):
                folder.mkdir(parents=True)
                break
        try:
            yield folder
        finally:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def claimed(folder: Path, resume: bool, checkpoint: str, *others: str) -> Iterator[None]:
    """Keeps every other run out. A new run is refused where it would overwrite its results or any of these files."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder for a run")
    with _tidied(folder), ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(folder / LOCK).acquire(blocking=False))
        except filelock.Timeout:
            raise ValueError(f"the run in {folder} is still going in another process") from None
        try:
            if resume:
                check_resumable(folder, checkpoint)
            elif any((folder / name).exists() for name in (RESULTS, checkpoint, *others)):
                raise ValueError(f"{folder} already holds a run: go on with --resume, or choose another --out")
            yield
        finally:
            if not any((folder / name).exists() for name in (RESULTS, checkpoint)):  # no run began here
                with suppress(OSError):
                    (folder / LOCK).unlink()


@contextmanager
def planned(folder: Path, resume: bool, plan: dict[str, Any], *others: str) -> Iterator[None]:
    """Claims the folder of a run whose parts keep their own. `plan` is JSON data that holds all that they depend on."""
    with claimed(folder, resume, PLAN, *others):
        if resume:
            stored = stored_plan(folder)
            storage.check_header(str(folder / PLAN), stored, plan["kind"])
            check_same(folder, stored, plan)
        else:
            write_atomically(folder / PLAN, json.dumps(plan).encode())
        yield


def stored_plan(folder: Path) -> dict[str, Any]:
    check_resumable(folder, PLAN)
    try:
        return dict(json.loads(read_text(folder / PLAN)))
    except (RecursionError, TypeError, ValueError):
        raise ValueError(f"{folder / PLAN} is damaged") from None


def check_same(folder: Path, stored: dict[str, Any], run: dict[str, Any]) -> None:
    """Raises ValueError, naming the first key in which the run differs from its stored description."""
    for key, value in run.items():
        if key not in ("format", "library_version") and stored.get(key) != value:
            raise ValueError(f"the run in {folder} has {key}={stored.get(key)!r:.300}, not {value!r:.300}")


def check_resumable(folder: Path, checkpoint: str) -> None:
    if not (folder / checkpoint).is_file():
        raise ValueError(f"there is no run to resume in {folder}: it has no {checkpoint}")


@contextmanager
def _tidied(folder: Path) -> Iterator[None]:
    """Makes the folder, and takes away again what is still empty at the end."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for path in made:
                path.rmdir()


def can_write_in(folder: Path) -> bool:
    """Returns whether files can be written in the folder, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK)
