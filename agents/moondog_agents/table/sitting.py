"""One game with people in some seats and agents in the others."""

from collections.abc import Sequence

import numpy as np

from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.replays.replay import Replay
from moondog.replays.steps import Step
from moondog.seats.actors import Actor
from moondog.seats.seated import CALLER, Seated
from moondog_agents.arena.recording import weighed

HUMAN = "human"


class Sitting:
    """The agents' luck follows from the seed and the step, so a resumed game goes on as an unbroken one would."""

    def __init__(
        self,
        game: Game,
        seed: int,
        seated: Sequence[Actor | None],
        steps: Sequence[Step] = (),
        undone: Sequence[int] = (),
    ) -> None:
        """None stands for a person. `steps` have been taken already."""
        self.game, self.seated, self.steps, self.undone = game, list(seated), list(steps), list(undone)
        self.deal: list[Event] = []
        self._seed = game.new_state(seed, self.deal)._record.seed
        self._catch_up()

    def _catch_up(self) -> None:
        """From the deal, since an agent may remember what it has seen."""
        rivals = [actor.fresh() for actor in self.seated if actor is not None]
        self._agents, places = Seated(self.game, rivals, 1), iter(range(len(rivals)))
        games, ids = self._agents.games, {name: action for action, name in enumerate(self.game.action_names)}
        games.deal(games.all, np.array([self._seed]))
        self._agents.sit(games.all, np.array([[CALLER if actor is None else next(places) for actor in self.seated]]))
        for step in self.steps:
            self._agents.step(games.all, np.array([ids[step.action]]))
        self.state = games.live_state(0)

    @property
    def names(self) -> list[str]:
        return [HUMAN if actor is None else actor.name for actor in self.seated]

    @property
    def people(self) -> list[int]:
        return [seat for seat, actor in enumerate(self.seated) if actor is None]

    @property
    def is_rivals_turn(self) -> bool:
        return not self.state.is_over and self.state.current_player not in self.people

    def take(self, action: int) -> None:
        step = Step.take(self.state.clone(), action, weighed(self.seated[self.state._record.player], self.state))
        self.steps.append(step)  # first, so that an agent who fails on hearing of it costs no move
        self._agents.step(self._agents.games.all, np.array([action]))

    def let_a_rival_play(self) -> None:
        self.take(self._agents.choice(0))

    def let_rivals_play(self) -> None:
        while self.is_rivals_turn:
            self.let_a_rival_play()

    def last_step_of(self, seat: int) -> int | None:
        return next((index for index in reversed(range(len(self.steps))) if self.steps[index].player == seat), None)

    def take_back(self, kept: int) -> None:
        """To the position after so many steps. The record says so, since the same dice will come again."""
        del self.steps[kept:]
        self.undone = [*(min(each, kept) for each in self.undone), kept]
        self._catch_up()

    def news(self, seat: int) -> list[Event]:
        """What the seat may know of all that has happened from its last action on."""
        last = self.last_step_of(seat)
        logs = [self.deal] * (last is None) + [step.events for step in self.steps[last:]]
        return [event for log in logs for event in log if event.visible_to(seat)]

    def replay(self) -> Replay:
        return Replay._of(self.state, self.names, self.deal, self.steps, self.undone)
