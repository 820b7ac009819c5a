"""The games that a long run has finished, kept on disk so that it can resume.

The file is JSON Lines: a description of the run, then one line for each unit of work.
"""

import dataclasses
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from moondog.engine.files import write_atomically
from moondog_agents import folders
from moondog_agents.arena.deals import Deal, GameRecord, Played
from moondog_agents.arena.results import FORMAT

FILE = "games.jsonl"
LOCK = ".lock"


class Journal:
    def __init__(self, folder: Path, run: dict[str, Any], resume: bool) -> None:
        """`run` is JSON data that holds all that the games depend on."""
        self._path, self._run, self._resume = folder / FILE, run, resume

    @contextmanager
    def open(self, deals: Sequence[Deal]) -> Iterator[list[Played]]:
        """Keeps other processes out, and gives the units of work that are done: those of the first deals."""
        folder = self._path.parent
        self._check_folder()
        folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / LOCK)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise ValueError(f"the run in {folder} is still going in another process") from None
        try:
            self._check_folder()  # again, now that nobody else can change it
            if not self._resume:
                write_atomically(self._path, _line(self._run))
            yield self._read(deals)
        finally:
            lock.release()

    def _check_folder(self) -> None:
        if not self._resume:
            folders.check_unused(self._path.parent, FILE)
        elif not self._path.is_file():
            raise ValueError(f"there is no run to resume in {self._path.parent}: it has no {FILE}")

    def _read(self, deals: Sequence[Deal]) -> list[Played]:
        *lines, unfinished = self._path.read_bytes().split(b"\n")
        try:
            run = dict(json.loads(lines[0]))
            parts = [_read_part(json.loads(line)) for line in lines[1:]] if run["format"] <= FORMAT else []
        except (IndexError, KeyError, RecursionError, TypeError, ValueError):
            raise ValueError(f"{self._path} is damaged") from None
        self._check_same(run)
        stored = [(record.seed, record.seating) for part in parts for record in part.records]
        due = [(deal.seed, list(seating)) for deal in deals for seating in deal.seatings]
        if stored != due[: len(stored)] or len(stored) % len(deals[0].seatings):
            raise ValueError(f"{self._path} is damaged: its games are not those of this run")
        if unfinished:  # the process died while writing it
            write_atomically(self._path, b"".join(line + b"\n" for line in lines))
        return parts

    def add(self, part: Played) -> None:
        with self._path.open("ab") as file:
            file.write(_line(dataclasses.asdict(part)))
            file.flush()
            os.fsync(file.fileno())

    def _check_same(self, stored: dict[str, Any]) -> None:
        if stored["format"] > FORMAT:
            raise ValueError(f"{self._path} has format {stored['format']}, newer than this Moondog reads")
        for key, value in self._run.items():
            if key not in ("format", "library_version") and stored.get(key) != value:
                raise ValueError(f"the run in {self._path.parent} has {key}={stored.get(key)!r}, not {value!r}")


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data).encode() + b"\n"


def _read_part(data: dict[str, Any]) -> Played:
    return Played([GameRecord(**record) for record in data["records"]], data["seconds"], data["decisions"])
