"""The agents that the engine runs in compiled code: `random` and `heuristic`."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.agents.protocol import BatchAgent
from moondog.compiler.records import Record
from moondog.engine import choosers, selections
from moondog.engine.batch import Batch
from moondog.engine.devices import Values
from moondog.engine.game import Game
from moondog.engine.heuristics import DEFAULT_STYLE
from moondog.engine.positions import Positions

_KEY_BITS = 2**63 - 1


class CompiledAgent(BatchAgent):
    """The base of `RandomAgent` and `HeuristicAgent`.

    They read no hidden fact, so Moondog spares them the determinized copy. Environments let them play whole turns
    without coming back to Python, and on a GPU they never wait for it. That goes round `act`, so to change how one
    plays, call it from an agent of your own rather than subclassing it.
    """

    isolates_games = True

    @abstractmethod
    def _chooser(self) -> choosers.Chooser: ...

    def act(self, positions: Positions) -> Values:
        """Returns an action for each row, on the positions' device. A finished game gets -1."""
        return positions._choose(None, self._chooser(), positions.rng_keys)

    def act_with_keys(self, batch: Batch, keys: Values) -> Values:
        """Returns an action for each game of a batch. All its randomness is in `keys`, a whole number for each."""
        games = batch._running()
        own_keys = selections.one_each(games._device, len(games), "keys", keys)
        return games._choose(None, self._chooser(), own_keys & _KEY_BITS)

    def warm_up(self) -> None:
        """Compiles the agent, or loads it from the cache."""
        self.act(self.game.new_positions(0))


class RandomAgent(CompiledAgent):
    """Takes any legal action, each as likely as the next."""

    def _chooser(self) -> choosers.Chooser:
        return choosers.RANDOM

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        """Returns an equal probability for each legal action, [n, actions]."""
        return _uniform(positions.action_mask())


class HeuristicAgent(CompiledAgent):
    """Takes the action that the game's heuristic rates highest, and breaks ties at random.

    Args:
        game: A game that has a heuristic.
        style: The name of one of the heuristic's styles.
        weights: A record of the same type as that style's, to play with in its place.

    Raises:
        ValueError: The game has no heuristic, or the style or the weights are not among its own.
    """

    def __init__(self, game: Game, style: str = DEFAULT_STYLE, weights: Record | None = None) -> None:
        super().__init__(game)
        wanted = type(choosers.heuristic(game.definition, style).settings)
        if weights is not None and not isinstance(weights, wanted):
            raise ValueError(f"weights must be a {wanted.__name__}, not {checks.show(weights)}")
        self.style = style
        self._weights = weights

    def _chooser(self) -> choosers.Chooser:
        chooser = choosers.heuristic(self.game.definition, self.style)
        return chooser if self._weights is None else chooser._replace(settings=self._weights)

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        """Returns an equal probability for each of the actions that tie for the highest rating, [n, actions]."""
        ratings = positions._ratings(self._chooser())
        return _uniform(ratings == ratings.max(axis=1, keepdims=True))


def _uniform(is_chosen: NDArray[np.bool_]) -> NDArray[np.float32]:
    probs: NDArray[np.float32] = is_chosen / is_chosen.sum(axis=1, keepdims=True, dtype=np.float32)
    return probs
