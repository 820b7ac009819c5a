"""Keeps games as replays, with what each network thought of its choices."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State
from moondog.replays.replay import Replay
from moondog.seats.actors import Actor, PolicyActor
from moondog_agents import folders
from moondog_agents.arena.deals import Played

HUMAN = "human"


def replay_of(game: Game, seed: int, actions: Iterable[int], seated: Sequence[Actor | None]) -> Replay:
    """None stands for a person."""

    def weigh(state: State) -> NDArray[np.float32] | None:
        actor = seated[state._record.player]
        return actor.probabilities(Positions.of(state), 0) if isinstance(actor, PolicyActor) else None

    return Replay._record(game, seed, actions, [HUMAN if actor is None else actor.name for actor in seated], weigh)


class Shelf:
    """A folder of replays, numbered on from those that it holds, so that none is overwritten."""

    def __init__(self, folder: str | os.PathLike[str], game: Game) -> None:
        self._folder, self._game = Path(folder), game
        if not folders.can_write_in(self._folder):
            raise ValueError(f"replays cannot be written in {self._folder}, which is not a writable folder")
        numbers = (re.fullmatch(rf"{game.name}-(\d+)", path.stem) for path in self._folder.glob("*.json"))
        self._last = max((int(found[1]) for found in numbers if found), default=0)

    def holds(self, path: Path) -> bool:
        return path.parent.resolve() == self._folder.resolve()

    def add(self, replay: Replay) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        while True:
            self._last += 1
            path = self._folder / f"{self._game.name}-{self._last:04}.json"
            try:
                path.touch(exist_ok=False)  # another process may be filling the same folder
            except FileExistsError:
                continue
            try:
                replay.save(path)
            except BaseException:
                path.unlink()
                raise
            return path

    def add_all(self, actors: Sequence[Actor], played: Played) -> None:
        for record in played.records:
            self.add(replay_of(self._game, record.seed, record.actions, [actors[index] for index in record.seating]))
