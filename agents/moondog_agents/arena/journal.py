"""The games that a long run has finished, kept on disk so that it can resume.

The file is JSON Lines: a description of the run, then one line for each unit of work.
"""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

from moondog.engine.files import write_atomically
from moondog_agents import folders
from moondog_agents.arena.deals import GameRecord, Played
from moondog_agents.arena.results import FORMAT

FILE = "games.jsonl"


class Journal:
    def __init__(self, folder: Path, run: dict[str, Any], resume: bool) -> None:
        """`run` is JSON data that holds all that the games depend on."""
        self._path, self._run, self._resume = folder / FILE, run, resume

    def open(self) -> list[Played]:
        """The units of work that are already done."""
        if not self._resume:
            folders.check_unused(self._path.parent, FILE)
            write_atomically(self._path, _line(self._run))
            return []
        if not self._path.is_file():
            raise ValueError(f"there is no run to resume in {self._path.parent}: it has no {FILE}")
        *lines, unfinished = self._path.read_bytes().split(b"\n")
        try:
            run = dict(json.loads(lines[0]))
            parts = [_read_part(json.loads(line)) for line in lines[1:]] if run["format"] <= FORMAT else []
        except (IndexError, KeyError, TypeError, ValueError):
            raise ValueError(f"{self._path} is damaged") from None
        self._check_same(run)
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
