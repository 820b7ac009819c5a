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

from moondog import BatchAgent, storage
from moondog.storage import write_atomically, writing
from moondog_agents import folders, migrations
from moondog_agents.evaluation.arena.deals import Deal, GameRecord, Played
from moondog_agents.evaluation.arena.recording import ReplayFolder

FILE = "games.jsonl"


class Journal:
    def __init__(self, folder: Path, run: dict[str, Any], resume: bool) -> None:
        """The folder must be claimed. `run` is JSON data that holds all that the games depend on."""
        self.folder = folder
        self._path = folder / FILE
        self._run = run
        self._resume = resume

    def open(self, deals: Sequence[Deal], replays: ReplayFolder | None) -> list[Played]:
        """Begins the file, or reads it if the run is resumed. Returns the finished units, in order."""
        if not self._resume:
            earlier = {} if replays is None else {replays.name: replays.last}
            write_atomically(self._path, _line(self._run | {"earlier_replays": earlier}))
            return []
        parts, earlier_replays = self._read(deals)
        if replays is not None:
            replays.go_on_after(earlier_replays.get(replays.name, 0))
        return parts

    def _read(self, deals: Sequence[Deal]) -> tuple[list[Played], dict[str, int]]:
        *lines, unfinished = self._path.read_bytes().split(b"\n")
        with self._reading():
            run = dict(json.loads(lines[0]))
        storage.check_header(str(self._path), run, self._run["kind"])
        with self._reading():
            run, units = migrations.journal(run, [json.loads(line) for line in lines[1:]], self._run)
            parts = [_read_part(unit) for unit in units]
            earlier_replays = {name: int(last) for name, last in dict(run["earlier_replays"]).items()}
        folders.check_same(self.folder, run, self._run)
        # Who sat next to whom is not compared: a match that was begun in one order goes on in all of them.
        stored = [(record.seed, sorted(record.seating)) for part in parts for record in part.records]
        due = [(deal.seed, sorted(seating)) for deal in deals for seating in deal.seatings]
        if stored != due[: len(stored)] or len(stored) % len(deals[0].seatings):
            raise ValueError(f"{self._path} is damaged: its games are not those of this run")
        if unfinished:  # the process died while writing it
            write_atomically(self._path, b"".join(line + b"\n" for line in lines))
        return parts, earlier_replays

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (IndexError, KeyError, RecursionError, TypeError, ValueError):
            raise ValueError(f"{self._path} is damaged") from None

    def add(self, part: Played) -> None:
        """Appends a finished unit of work, and waits until it is on the disk."""
        with writing(self._path), self._path.open("ab") as file:
            file.write(_line(dataclasses.asdict(part)))
            file.flush()
            os.fsync(file.fileno())


def entered(agents: Sequence[BatchAgent]) -> dict[str, Any]:
    """Returns who plays, for the description of a run. A file may be trained further and keep its name."""
    weights = [sorted(agent.weight_hashes.values()) for agent in agents]
    unsaved = [index for index, agent in enumerate(agents) if migrations.UNSAVED in agent.weight_hashes]
    return {"agents": [agent.name for agent in agents], "weights": weights, "unsaved": unsaved}


@contextmanager
def journalled(
    out: str | os.PathLike[str] | None, resume: bool, run: dict[str, Any], *files: str
) -> Iterator[Journal | None]:
    """Claims the folder `out`, if there is one, for a run that will also write these files."""
    if out is None:
        if resume:
            raise ValueError("resume needs out, the folder of the run")
        yield None
        return
    with folders.claimed(Path(out), resume, FILE, folders.TRANSCRIPTS, *files):
        yield Journal(Path(out), run, resume)


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data).encode() + b"\n"


def _read_part(data: dict[str, Any]) -> Played:
    records = [GameRecord(**record) for record in data["records"]]
    return Played(records, data["seconds"], data["decisions"], data["fallbacks"])
