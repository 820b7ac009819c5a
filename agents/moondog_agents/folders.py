"""The folders that long runs keep their files in."""

import itertools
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
