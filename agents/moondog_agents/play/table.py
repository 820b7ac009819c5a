"""One game with people in some seats and agents in the others."""

import dataclasses
from collections.abc import Sequence

from moondog import BatchAgent, Event, Game, Replay, State, checks
from moondog.agents import CALLER, SeatedGames
from moondog.replays import Step
from moondog_agents.evaluation.arena.recording import action_probs

HUMAN = "human"


class Table:
    """A game in progress at which people play.

    The agents' random keys follow from the seed and the step, so a resumed game goes on as an unbroken one would.

    Args:
        game: What is played.
        seed: The seed of the deal.
        seated: The agent in each seat. None stands for a person.
        steps: The steps that have been taken already.
        undone: For each move that was taken back, how many steps were kept.
    """

    def __init__(
        self,
        game: Game,
        seed: int,
        seated: Sequence[BatchAgent | None],
        steps: Sequence[Step] = (),
        undone: Sequence[int] = (),
    ) -> None:
        self.game = game
        self.seated = list(seated)
        self.steps = list(steps)
        self.undone = list(undone)
        self.deal: list[Event] = []
        self._redoable: list[list[Step]] = []  # what each undo since the last move has taken back
        self._seed = game.new_state(seed, self.deal).rng_key  # a longer seed is cut down to 63 bits
        self._catch_up()

    @classmethod
    def resumed(cls, replay: Replay, seated: Sequence[BatchAgent | None]) -> "Table":
        """Raises ValueError if a rival's weights are no longer those that the game was begun with."""
        table = cls(replay.loaded_game, replay.seed, seated, replay.steps, replay.undone)
        for name, then, now in zip(replay.agents, replay.weights, table._weights(), strict=False):
            if then != now:
                raise ValueError(
                    f"the weights of {checks.printable(name)} have changed since this game began; "
                    "put the old ones back, or review the game and play on from its end as a new one"
                )
        return table

    def _weights(self) -> list[list[str]]:
        return [[] if agent is None else sorted(agent.weight_hashes.values()) for agent in self.seated]

    def _catch_up(self) -> None:
        """It plays from the deal, since an agent may remember what it has seen."""
        rivals = [agent.fresh() for agent in self.seated if agent is not None]
        indices = iter(range(len(rivals)))
        seating = [CALLER if agent is None else next(indices) for agent in self.seated]
        self._games = SeatedGames(self.game, rivals, 1)
        self._games.deal([0], [self._seed], [seating])
        for step in self.steps:
            self._games.step([0], [self.game.action_names.index(step.action)])

    @property
    def state(self) -> State:
        """A copy of the position."""
        return self._games.positions.state(0)

    @property
    def names(self) -> list[str]:
        return [HUMAN if agent is None else agent.name for agent in self.seated]

    @property
    def people(self) -> list[int]:
        return [seat for seat, agent in enumerate(self.seated) if agent is None]

    @property
    def is_rivals_turn(self) -> bool:
        return not self.state.is_over and self.state.current_player not in self.people

    def take(self, action: int) -> None:
        state = self.state
        agent = None if state.current_player is None else self.seated[state.current_player]
        step = Step.take(state, action, action_probs(agent, state))
        self._redoable.clear()
        self.steps.append(step)  # first, so that an agent who fails on hearing of it costs no move
        self._games.step([0], [action])

    def let_a_rival_play(self) -> None:
        self.take(self._games.choose(0))

    def let_rivals_play(self) -> None:
        while self.is_rivals_turn:
            self.let_a_rival_play()

    def last_step_of(self, seat: int) -> int | None:
        return next((index for index in reversed(range(len(self.steps))) if self.steps[index].player == seat), None)

    def take_back(self, kept: int) -> None:
        """Goes back to the position after so many steps. The record says so, since the same dice will come again."""
        self._redoable += filter(None, [self.steps[kept:]])
        del self.steps[kept:]
        self.undone = [*(min(earlier, kept) for earlier in self.undone), kept]
        self._catch_up()

    @property
    def can_redo(self) -> bool:
        return bool(self._redoable)

    def redo(self) -> None:
        """Plays again all that the last undo took back."""
        self.steps += self._redoable.pop()
        self._catch_up()

    def others_moves_after(self, seat: int) -> int:
        """How many moves of other people an undo by this seat would take back."""
        last = self.last_step_of(seat)
        return 0 if last is None else sum(step.player in self.people for step in self.steps[last + 1 :])

    def news(self, seat: int) -> list[Event]:
        """Returns what the seat may know of all that has happened from its last action on."""
        last = self.last_step_of(seat)
        logs = [step.events for step in self.steps[last:]]
        if last is None:
            logs.insert(0, self.deal)
        return [event for log in logs for event in log if event.visible_to(seat)]

    def replay(self) -> Replay:
        replay = Replay.from_steps(self.state, self.names, self.deal, self.steps, self.undone)
        weights = self._weights()
        return dataclasses.replace(replay, weights=weights) if any(weights) else replay


def verdict(returns: Sequence[float], seat: int, payoff: str) -> str:
    """How a finished game went for a person."""
    if payoff == "score":
        return f"Your payoff is {returns[seat]:,.0f}."
    return "You won." if returns[seat] > 0 else "You lost." if any(returns) else "A tie."
