"""The `noisy` agent, which fills the wide gap in strength between `random` and `heuristic`."""

import numpy as np
from numpy.typing import NDArray

from moondog import BatchAgent, Game, Positions, rng
from moondog.agents import HeuristicAgent, RandomAgent


class NoisyHeuristic(BatchAgent):
    """Chooses as `random` does in `percent` of its decisions, and as `heuristic` does in the others."""

    isolates_games = True
    cpu_only = True

    def __init__(self, game: Game, percent: int) -> None:
        super().__init__(game)
        self.percent = percent
        self._heuristic = HeuristicAgent(game)
        self._random = RandomAgent(game)

    def act(self, positions: Positions) -> NDArray[np.int64]:
        """Returns an action for each row, [n]."""
        is_random = rng.mix_each(positions.rng_keys, -1) % 100 < self.percent
        actions: NDArray[np.int64] = self._heuristic.act(positions)
        actions[is_random] = self._random.act(positions)[is_random]
        return actions

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        """Returns the mixture of the two agents' probabilities, [n, actions]."""
        share = np.float32(self.percent / 100)
        return share * self._random.action_probs(positions) + (1 - share) * self._heuristic.action_probs(positions)

    def warm_up(self) -> None:
        """Compiles both agents, or loads them from the cache."""
        self.act(self.game.new_positions(1, seed=0))
