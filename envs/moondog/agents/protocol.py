"""The base classes of agents."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State


class BatchAgent(ABC):
    """An agent that decides in many games at once. Every other kind of agent is turned into one.

    Pass a subclass, which is then built as `(game, seed)` when it is first asked, or pass an instance of it.

    Attributes:
        game: The game that it plays.
        seed: A seed for any generator of its own. `Positions.rng_keys` serve better, since each game has its own.
        name: What results call it. By default that is the name of its class.
        weight_hashes: The SHA-256 of each file of weights that it plays with, by the file's name. Results keep them.
        games_at_once: How many games a match plays side by side. A slow agent should lower it, so that the work is
            shared evenly among processes.
        isolates_games: Whether nothing that it sees in one game can affect its choice in another. Unless that is
            promised, a match keeps games of the same deal apart, since each shows facts that are hidden in the other.
        cpu_only: Whether positions that lie on a GPU must be copied to the CPU for it.
        fallbacks: How many decisions it could not make, and left to chance. Results report it.
    """

    name = ""
    weight_hashes: Mapping[str, str] = {}
    games_at_once = 512
    isolates_games = False
    cpu_only = False
    fallbacks = 0

    def __init__(self, game: Game, seed: int = 0) -> None:
        self.game = game
        self.seed = seed

    @abstractmethod
    def act(self, positions: Positions) -> Any:
        """Returns a legal action for each row, as integers [n].

        Args:
            positions: The agent's own copies of the games in which it must decide. Each is determinized for the seat
                that decides, and has a new random key in `positions.rng_keys`.
        """

    def action_probs(self, positions: Positions) -> Any:
        """Returns how likely `act` is to take each action, as floats [n, actions], or None if that is not known.

        Datasets record it, for offline learning. It is asked after the game, so it must not depend on any memory.

        Args:
            positions: As for `act`, on the CPU.
        """
        return None

    def fresh(self) -> Self:
        """Returns a copy that shares no memory of any game with this one. Every match and environment takes its own.

        The copy is deep unless the agent `isolates_games`. Override it to share something large, such as a network.
        """
        return copy.copy(self) if self.isolates_games else copy.deepcopy(self)

    def warm_up(self) -> None:  # noqa: B027 (optional)
        """Loads or compiles whatever the first decision would, so that a match times the agent fairly."""


class Decision(NamedTuple):
    """The answer of an agent that thinks elsewhere.

    Attributes:
        action: A legal action.
        seconds: How long the thinking took, without any time spent in a queue.
    """

    action: int
    seconds: float


class Agent(ABC):
    """An agent for one seat of one game, which may remember what it has seen. Pass a subclass wherever one is wanted.

    Args:
        game: The game that it plays.
        seat: Its seat.
        seed: A seed for any generator of its own, which differs from game to game.
    """

    def __init__(self, game: Game, seat: int, seed: int) -> None:
        self.game = game
        self.seat = seat
        self.seed = seed

    @abstractmethod
    def act(self, state: State) -> int | Future[Decision]:
        """Returns a legal action.

        An agent that waits for a server may return a `concurrent.futures.Future` of a `Decision` instead. The other
        games go on meanwhile. An exception in the future stops play, and is raised as it is.

        Args:
            state: The agent's own copy, in which all that it may not know has been redrawn.
        """

    def notice(self, event: Event) -> None:  # noqa: B027 (optional)
        """Is called with each event that this seat may see, in order."""


class AgentError(RuntimeError):
    """An agent raised an exception. The message names the agent and the seed of the game."""
