"""The folders that long runs keep their files in."""

import itertools
import os
from pathlib import Path

RESULTS = "results.json"


def new_folder(parent: Path, name: str) -> Path:
    return next(folder for number in itertools.count(1) if not (folder := parent / f"{name}-{number}").exists())


def check_unused(folder: Path, *files: str) -> None:
    """Refuses a folder in which a new run would overwrite its results or any of these files."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder for a run")
    if any((folder / name).exists() for name in (RESULTS, *files)):
        raise ValueError(f"{folder} already holds a run: go on with --resume, or choose another --out")


def can_write_in(folder: Path) -> bool:
    """It need not exist yet."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK)
