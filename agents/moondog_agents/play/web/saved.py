"""The folder of saved games. Each is a replay, which is written before its move is answered."""

import functools
import json
import re
import tempfile
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from moondog import Replay, checks
from moondog.kit import outcome
from moondog.replays import MAX_MEGABYTES
from moondog.storage import read_text
from moondog_agents import folders
from moondog_agents.evaluation.arena.recording import ReplayFolder
from moondog_agents.play.judges import Judge, judge_for
from moondog_agents.play.table import HUMAN, Table, verdict
from moondog_agents.play.web.offers import Offers

_ID = re.compile(r"[a-z][a-z0-9_]*-[0-9]{1,9}")
_LISTED = 40
_KEPT_OPEN = 16


class NoSuchGame(ValueError):
    pass


def _stamp(path: Path) -> tuple[int, ...]:
    found = path.stat()
    return found.st_ino, found.st_mtime_ns, found.st_size


class SavedGame:
    def __init__(self, path: Path, offers: Offers) -> None:
        self.path = path
        self._offers = offers
        self.stamp = _stamp(path)
        self.replay = Replay.load(path)

    @functools.cached_property
    def table(self) -> Table:
        replay = self.replay
        if replay.divergence is not None:
            raise ValueError(f"this game cannot go on. {replay.divergence}")
        return Table.resumed(replay, self._offers.seat(replay.loaded_game, replay.agents))

    @functools.cached_property
    def judge(self) -> Judge:
        return judge_for(self.table.game)

    def knower(self, seat: int | None) -> int | None:
        """Whose knowledge a review keeps to. While a person's game can go on, that is a person's seat."""
        people = [person for person, name in enumerate(self.replay.agents) if name == HUMAN]
        if self.replay.is_over or not people or self.replay.divergence is not None:
            return None
        return seat if seat in people else people[0]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Saves whatever was played, however that ends."""
        try:
            yield
        finally:
            self.stamp = ()  # if the disk refuses, the next request goes by what is on it
            self.replay = self.table.replay()
            self.replay.save(self.path)
            self.stamp = _stamp(self.path)


class SavedGames:
    def __init__(self, folder: Path, offers: Offers) -> None:
        if not folders.can_write_in(folder):
            raise ValueError(f"games cannot be saved in {folder}, which is not a writable folder")
        self._folder = folder
        self._offers = offers
        self._open: OrderedDict[str, SavedGame] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, replay: Replay) -> str:
        return ReplayFolder(self._folder, replay.loaded_game).add(replay).stem

    def add_upload(self, data: bytes) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload.json")
            path.write_bytes(data)
            try:
                return self.add(Replay.load(path))
            except ValueError as error:
                raise ValueError(str(error).replace(str(path), "the file")) from None

    @contextmanager
    def opened(self, id: str) -> Iterator[SavedGame]:
        """One request has a game at a time, even among several servers. A file that has changed is read again."""
        path = self._path(id)
        with filelock.FileLock(self._folder / ".locks" / id):
            with self._lock:
                saved = self._open.pop(id, None)
            if saved is None or saved.stamp != _stamp(path):
                saved = SavedGame(path, self._offers)
            with self._lock:
                self._open[id] = saved
                if len(self._open) > _KEPT_OPEN:
                    self._open.popitem(last=False)
            yield saved

    def delete(self, id: str) -> None:
        """It need not be readable."""
        path = self._path(id)
        with filelock.FileLock(self._folder / ".locks" / id):
            path.unlink(missing_ok=True)

    def _path(self, id: str) -> Path:
        path = self._folder / f"{id}.json"
        if not (_ID.fullmatch(id) and len(id) < 100 and path.is_file()):
            raise NoSuchGame(f"there is no saved game {checks.show(id)}")
        return path

    def to_data(self, skip: int) -> dict[str, Any]:
        """A page of them, the latest first, and where the next page starts."""
        stamps = {
            path: _stamp(path) for path in self._folder.glob("*.json") if _ID.fullmatch(path.stem) and path.is_file()
        }
        page = sorted(stamps, key=lambda path: (-stamps[path][1], path))[skip : skip + _LISTED]
        listed = [{"id": path.stem, "saved": stamps[path][1] // 10**6, **_summary(path, stamps[path])} for path in page]
        return {"saved": listed, "older": skip + _LISTED if skip + _LISTED < len(stamps) else None}


@functools.lru_cache(maxsize=2 * _LISTED)
def _summary(path: Path, stamp: tuple[int, ...]) -> dict[str, Any]:
    """The checks of a whole replay wait until it is opened."""
    try:
        data = json.loads(read_text(path, MAX_MEGABYTES))
        agents = list(map(str, data["agents"]))
        game = f"{data['game']}-v{data['game_version']}"
        going = not data["is_over"] and HUMAN in agents
        # Until the end, the number of the rivals' steps may tell which of their actions were forced.
        steps = sum(not going or agents[step["player"]] == HUMAN for step in data["steps"])
        return {"game": game, "agents": agents, "steps": steps, "going": going, "result": _result(data, agents)}
    except (LookupError, RecursionError, TypeError, ValueError):
        return {"damaged": True}


def _result(data: dict[str, Any], agents: list[str]) -> str:
    """It is empty until the game is over, since scores may be hidden until then."""
    if not data["is_over"]:
        return ""
    payoff = data.get("payoff", "win")
    scores = " to ".join(map(str, data["steps"][-1]["scores"]))
    if agents.count(HUMAN) == 1:
        return f"{verdict(data['returns'], agents.index(HUMAN), payoff)} Scores: {scores}."
    return f"{outcome(data)} Scores: {scores}."
