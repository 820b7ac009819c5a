"""One game with a person in one seat and agents in the others."""

from collections.abc import Sequence

import numpy as np

from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.replays.replay import Replay
from moondog.seats.actors import Actor
from moondog.seats.seated import CALLER, Seated
from moondog_agents.arena.recording import replay_of


class Table:
    """The agents' luck follows from the seed and the step, so a resumed game goes on as an unbroken one would."""

    def __init__(self, game: Game, seed: int, seat: int, rivals: Sequence[Actor], taken: Sequence[int] = ()) -> None:
        self.seat, self._seed = seat, seed
        self.seated: list[Actor | None] = [*rivals[:seat], None, *rivals[seat:]]
        self._news: list[Event] = []
        self._actions: list[int] = []
        self._agents = Seated(game, rivals, 1, self._news.extend)
        games = self._agents.games
        self.state, self._row = games.live_state(0), games.all
        games.deal(self._row, np.array([seed]))
        self._agents.sit(self._row, np.insert(np.arange(len(rivals)), seat, CALLER)[None])
        for action in taken:
            self.take(action)

    def take(self, action: int) -> None:
        if self.state.current_player == self.seat:
            self._news.clear()
        self._actions.append(action)
        self._agents.step(self._row, np.array([action]))

    def let_rivals_play(self) -> None:
        self._agents.play_on(self._row, lambda index, rows, actions, seconds: self._actions.append(int(actions[0])))

    def news(self) -> list[Event]:
        """What the person may know of all that has happened since their last action."""
        return [event for event in self._news if event.visible_to(self.seat)]

    def replay(self) -> Replay:
        return replay_of(self.state.game, self._seed, self._actions, self.seated)
