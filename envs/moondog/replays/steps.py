"""What a replay keeps of each decision."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from moondog.engine.events import Event
from moondog.engine.state import State

TOP_CHOICES = 5
TAKEN_BACK = "A later choice was undone, back to here. Its player may have seen dice or cards to come."


@dataclass(frozen=True)
class Choice:
    """An action that a network weighed."""

    action: str
    text: str
    probability: float


@dataclass(frozen=True)
class Step:
    """One decision of a recorded game."""

    player: int
    action: str
    """Its name in `game.action_names`."""
    text: str
    """What `describe` said of it."""
    choices: list[Choice]
    events: list[Event]
    scores: list[int]
    """Afterwards."""

    @classmethod
    def take(cls, state: State, action: int, probabilities: NDArray[np.float32] | None = None) -> Self:
        """Takes an action in `state`, and records it. `probabilities` are a network's, one for each action."""
        text = state.describe(action)
        player = state._record.player
        names = state.game.action_names
        choices = []
        if probabilities is not None:
            for each in sorted(state.legal_actions(), key=lambda each: -probabilities[each])[:TOP_CHOICES]:
                choices.append(Choice(names[each], state.describe(each), round(float(probabilities[each]), 4)))
        events: list[Event] = []
        state.step(action, events)
        return cls(player, names[action], text, choices, events, state.scores().tolist())

    @property
    def consequences(self) -> list[Event]:
        """The events, without the one that only repeats the action."""
        return self.events[1:]
