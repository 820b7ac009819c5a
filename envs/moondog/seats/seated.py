"""`Seated`: many games with agents in some or all of their seats."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from moondog.engine.chance import Purpose
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.rows import Integers, Rows
from moondog.seats.actors import Actor, ClassActor, CompiledActor
from moondog.seats.waiting import Decision, WaitingActor

Listener = ClassActor | WaitingActor
CALLER = -1  # in a seating: a seat that no agent plays

Watcher = Callable[[int, Integers, Integers, float], None]
"""Told of each round of choices: the actor's index, the rows, their actions, and the seconds taken."""


class Seated:
    """An agent's luck comes from the game's seed, its seat and its index, so no game affects another."""

    def __init__(
        self, game: Game, actors: Sequence[Actor], count: int, witness: Callable[[list[Event]], None] | None = None
    ) -> None:
        """`witness` is told of every event."""
        self.games, self.actors, self._witness = Rows(game, count), list(actors), witness
        self.seating = np.full((count, game.players), CALLER, np.int64)  # an actor's index for each seat
        self._keys = np.zeros_like(self.seating)

    @property
    def _listening(self) -> bool:
        return self._witness is not None or any(isinstance(actor, Listener) for actor in self.actors)

    def replace_actors(self, actors: Sequence[Actor], wanted: Iterable[int]) -> Integers:
        """`actors` begins with today's. Keeps those that are wanted or seated, and gives each one's new index."""
        taken = self.seating != CALLER
        kept = sorted({*wanted, *np.unique(self.seating[taken]).tolist()})
        moved = np.searchsorted(kept, np.arange(len(actors)))
        self.seating[taken] = moved[self.seating[taken]]
        self.actors = [actors[index] for index in kept]
        return moved

    def sit(self, rows: Integers, seating: Integers, places: Integers | None = None) -> None:
        """At games that have just been dealt. In the agents' luck, `places` stand in for indices that may shift."""
        games, self.seating[rows] = self.games, seating
        by_seat = games.mix_each(
            games.mix_each(games.seed[rows], Purpose.AGENT)[:, None], np.arange(games.game.players)
        )
        self._keys[rows] = games.mix_each(by_seat, seating if places is None else places)
        if self._listening:
            for row in rows.tolist():
                for seat, actor in self._listeners(row):
                    actor.sit_down(games, row, seat, int(self._keys[row, seat]), self.seating[row].tolist())
                events: list[Event] = []
                games.game.new_state(int(games.seed[row]), events)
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
        games, unwatched = self.games, watcher is None and not self._listening
        if unwatched and len(self.actors) == 1 and isinstance(only := self.actors[0], CompiledActor):
            only.play(games, rows, 0, self.seating, self._keys)
            return
        thinking: dict[Future[Decision], tuple[int, int]] = {}  # the actor's index and the row
        try:
            while len(rows) or thinking:
                to_act = np.where(games.over[rows], CALLER, self.seating[rows, games.player[rows]])
                for index in sorted(set(to_act.tolist()) - {CALLER}):
                    actor, own = self.actors[index], rows[to_act == index]
                    if isinstance(actor, WaitingActor):
                        for row, luck in zip(own.tolist(), self._luck(own).tolist(), strict=True):
                            thinking[actor.begin(games, row, luck)] = index, row
                        to_act[to_act == index] = CALLER
                    elif unwatched and isinstance(actor, CompiledActor):
                        actor.play(games, own, index, self.seating, self._keys)
                    else:
                        self._take_turns(index, own, watcher)
                rows = rows[to_act != CALLER]
                if thinking and not len(rows):
                    done = wait(thinking, return_when=FIRST_COMPLETED).done
                    rows = np.array([self._carry_out(each.result(), *thinking.pop(each), watcher) for each in done])
        finally:
            for each in thinking:
                each.cancel()

    def choice(self, row: int) -> int:
        """Of the agent who decides in one game. It is not taken."""
        rows = np.array([row], np.int64)
        return int(self.actors[self.seating[row, self.games.player[row]]].choose(self.games, rows, self._luck(rows))[0])

    def _luck(self, rows: Integers) -> Integers:
        return self.games.mix_each(self._keys[rows, self.games.player[rows]], self.games.decisions[rows])

    def _take_turns(self, index: int, rows: Integers, watcher: Watcher | None) -> None:
        luck, start = self._luck(rows), time.perf_counter()
        actions = self.actors[index].choose(self.games, rows, luck)
        if watcher is not None:
            watcher(index, rows, actions, time.perf_counter() - start)
        self.step(rows, actions)

    def _carry_out(self, decision: Decision, index: int, row: int, watcher: Watcher | None) -> int:
        rows, actions = np.array([row]), np.array([decision.action])
        if watcher is not None:
            watcher(index, rows, actions, decision.seconds)
        self.step(rows, actions)
        return row

    def _listeners(self, row: int) -> list[tuple[int, Listener]]:
        seated = [(seat, self.actors[index]) for seat, index in enumerate(self.seating[row]) if index != CALLER]
        return [(seat, actor) for seat, actor in seated if isinstance(actor, Listener)]

    def _tell(self, row: int, events: list[Event]) -> None:
        for seat, actor in self._listeners(row):
            actor.notice(self.games, row, seat, events)
        if self._witness is not None:
            self._witness(events)
