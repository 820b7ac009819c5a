"""`make`: an agent to ask about single states and batches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.compiler import mix
from moondog.engine.batch import Batch
from moondog.engine.chance import Purpose
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State
from moondog.seats.actors import CompiledActor
from moondog.seats.specs import resolve


class Player:
    """Made by `make`. Its choices depend on its seed, on how often it has been asked, and on what it may see."""

    def __init__(self, agent: Any, game: Game, seed: int | None) -> None:
        if not isinstance(game, Game):
            raise ValueError(f"game must come from moondog.load, not be {checks.show(game)}")
        self._actor = resolve(agent, game)
        self._key = mix(checks.seed(seed), Purpose.AGENT)
        self._asked = 0

    @property
    def name(self) -> str:
        """With its version, as results record it."""
        return self._actor.name

    def act(self, state: State) -> int:
        if not isinstance(state, State):
            raise ValueError(f"act takes a State, not {checks.show(state)}")
        if state.is_over:
            raise ValueError("the game is over, so there is nothing to decide")
        return int(self._choose(Positions.of(state))[0])

    def act_batch(self, batch: Batch) -> NDArray[np.int64]:
        """An action for whoever decides in each game."""
        if not isinstance(batch, Batch):
            raise ValueError(f"act_batch takes a Batch, not {checks.show(batch)}")
        with batch._lock:
            if isinstance(self._actor, CompiledActor):
                return self._choose(batch._running())
            games = batch._running().copy()  # a user's code must not run under the lock
        return self._choose(games)

    def _choose(self, games: Positions) -> NDArray[np.int64]:
        if games.game._definition is not self._actor.game._definition:
            raise ValueError(
                f"{self.name} was made for {self._actor.game._definition.id}, not for {games.game._definition.id}"
            )
        self._asked += 1
        return self._actor.choose(games, games.all, games.mix_each(mix(self._key, self._asked), games.all))

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def make(spec: Any, game: Game, seed: int | None = 0) -> Player:
    """An agent from a spec, a policy or a subclass of `moondog.Agent`."""
    return Player(spec, game, seed)
