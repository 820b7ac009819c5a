"""The three ways to write an agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]
"""Takes observations [n, size] and masks [n, actions]; returns actions [n] or logits [n, actions]."""


class Agent(ABC):
    """The base of search, recurrent and language-model agents. One is built for each seat of each game."""

    def __init__(self, game: Game, seat: int, seed: int) -> None:
        self.game = game
        self.seat = seat
        self.seed = seed

    @abstractmethod
    def act(self, state: State) -> int:
        """A legal action. `state` is the agent's own copy, with all that it may not know redrawn."""

    def notice(self, event: Event) -> None:  # noqa: B027 (optional)
        """Called with each event that this seat may see, in order."""


class BatchAgent(ABC):
    """The base of agents that decide for many games at once, such as a search with a network."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game = game
        self.seed = seed

    @abstractmethod
    def act(self, positions: Positions) -> Any:
        """A legal action for each row. `positions` are the agent's own, each determinized for whoever decides."""


class AgentError(RuntimeError):
    """An agent raised an exception. The message names the agent and the seed of the game."""
