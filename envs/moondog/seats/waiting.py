"""`WaitingActor`: an agent that thinks elsewhere, so that other games can go on meanwhile."""

from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from moondog.engine.events import Event
from moondog.engine.rows import Integers, Rows
from moondog.seats.actors import Actor


class Decision(NamedTuple):
    action: int
    seconds: float


class WaitingActor(Actor):
    folder: Path | None = None  # of the run, if it has one, to keep what was said in

    @abstractmethod
    def sit_down(self, games: Rows, row: int, seat: int, seed: int, seating: Sequence[int]) -> None: ...

    @abstractmethod
    def notice(self, games: Rows, row: int, seat: int, events: list[Event]) -> None: ...

    @abstractmethod
    def begin(self, games: Rows, row: int, luck: int) -> Future[Decision]:
        """Returns at once. The action will be legal."""

    def choose(self, games: Rows, rows: Integers, luck: Integers) -> Integers:
        begun = [self.begin(games, *each) for each in zip(rows.tolist(), luck.tolist(), strict=True)]
        try:
            return np.array([each.result().action for each in begun], np.int64)
        finally:
            for each in begun:
                each.cancel()
