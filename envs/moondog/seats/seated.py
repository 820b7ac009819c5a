"""`Seated`: many games with agents in some or all of their seats."""

import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from moondog.engine import kernels
from moondog.engine.chance import Purpose
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.kernels import CALLER, Chooser
from moondog.engine.positions import Integers, Positions, mix_each
from moondog.engine.records import size_of
from moondog.seats.actors import Actor, ClassActor, CompiledActor

Watcher = Callable[[int, Integers, Integers, float], None]
"""Told of each round of choices: the actor's index, the rows, their actions, and the seconds taken."""


class Seated:
    """An agent's luck comes from the game's seed, its seat and its index, so no game affects another."""

    def __init__(self, game: Game, actors: Sequence[Actor], count: int) -> None:
        self.games = Positions(game, count)
        self.actors = list(actors)
        self.seating = np.full((count, game.players), CALLER, np.int64)  # an actor's index for each seat
        self._keys = np.zeros_like(self.seating)
        self._listening = any(isinstance(actor, ClassActor) for actor in actors)
        self._choosers: np.ndarray | None = None

    def replace_actors(self, actors: Sequence[Actor], wanted: Iterable[int]) -> Integers:
        """`actors` begins with today's. Keeps those that are wanted or seated, and gives each one's new index."""
        taken = self.seating != CALLER
        kept = sorted({*wanted, *np.unique(self.seating[taken]).tolist()})
        moved = np.searchsorted(kept, np.arange(len(actors)))
        self.seating[taken] = moved[self.seating[taken]]
        self.actors, self._choosers = [actors[index] for index in kept], None
        self._listening = any(isinstance(actor, ClassActor) for actor in self.actors)
        return moved

    def deal(self, rows: Integers, seeds: Integers, seating: Integers, places: Integers | None = None) -> None:
        """`places` stand in for the actors' indices in their luck, where those may shift."""
        self.seating[rows] = seating
        by_seat = mix_each(mix_each(seeds, Purpose.AGENT)[:, None], np.arange(self.games.game.players))
        self._keys[rows] = mix_each(by_seat, seating if places is None else places)
        self.games.deal(rows, seeds)
        if self._listening:
            for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
                for seat, actor in self._listeners(row):
                    actor.sit_down(self.games, row, seat, int(self._keys[row, seat]))
                events: list[Event] = []
                self.games.game.new_state(seed, events)
                self._tell(row, events)

    def step(self, rows: Integers, actions: Integers) -> None:
        """The actions must have been checked."""
        if not self._listening:
            self.games.step(rows, actions)
            return
        for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
            events: list[Event] = []
            self.games.live_state(row).step(action, events)
            self._tell(row, events)

    def play_on(self, rows: Integers, watcher: Watcher | None = None) -> None:
        """Lets the agents play until each of these games is over or waits for the caller."""
        games = self.games
        unwatched = watcher is None and not self._listening
        while len(rows):
            if unwatched:
                rules, choosers = games.game._rules, self._compiled_choosers()
                kernels.play_compiled.run(rules, games.bytes, rows, self.seating, choosers, self._keys)
                if all(isinstance(actor, CompiledActor) for actor in self.actors):
                    return
            to_act = np.where(games.over[rows], CALLER, self.seating[rows, games.player[rows]])
            for index in np.unique(to_act[to_act != CALLER]).tolist():
                self._take_turns(index, rows[to_act == index], watcher)
            rows = rows[to_act != CALLER]

    def _take_turns(self, index: int, rows: Integers, watcher: Watcher | None) -> None:
        luck = mix_each(self._keys[rows, self.games.player[rows]], self.games.decisions[rows])
        start = time.perf_counter()
        actions = self.actors[index].choose(self.games, rows, luck)
        if watcher is not None:
            watcher(index, rows, actions, time.perf_counter() - start)
        self.step(rows, actions)

    def _compiled_choosers(self) -> np.ndarray:
        if self._choosers is None:
            each = [actor.chooser if isinstance(actor, CompiledActor) else Chooser() for actor in self.actors]
            self._choosers = np.frombuffer(b"".join(map(bytes, each)), np.uint8).reshape(-1, size_of(Chooser))
        return self._choosers

    def _listeners(self, row: int) -> list[tuple[int, ClassActor]]:
        seated = [(seat, self.actors[index]) for seat, index in enumerate(self.seating[row]) if index != CALLER]
        return [(seat, actor) for seat, actor in seated if isinstance(actor, ClassActor)]

    def _tell(self, row: int, events: list[Event]) -> None:
        for seat, actor in self._listeners(row):
            actor.notice(self.games, row, seat, events)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_choosers": None}  # addresses, which a copy must look up again
