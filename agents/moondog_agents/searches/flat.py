"""The search of `guided-v2`: flat Monte Carlo, in which every candidate gets the same few deep rollouts.

A network's value has errors as large as the differences between good actions. Along a deep rollout those errors average
out, so the budget goes first to depth, then to more candidates, and last to more rollouts. There is a single round,
since each further one would call the network as often again. A short `mcts` may then have the last word among the best
candidates. Below, `n` is the number of roots.
"""

import numpy as np
from numpy.typing import NDArray

from moondog import Positions
from moondog_agents.networks.network import Network
from moondog_agents.searches.mcts import TreeSearch
from moondog_agents.searches.network_search import NetworkSearch, SearchSettings, policy_probs
from moondog_agents.searches.rollouts import Candidates, Integers, Values, play_each

ADVANTAGE_SPREAD = 0.07  # the standard deviation that is expected of two candidates' true difference in value
STANDING_PER_SIMULATION = 0.19  # times the budget, it is what one unit of a rating adds to a standing in `mcts`
_RULED_OUT = -1e9


class FlatSearch(NetworkSearch):
    """Rates each candidate by the sum of its advantage and its prior, and takes the best.

    Args:
        network: As in `NetworkSearch`.
        simulations: As in `NetworkSearch`.
        settings: As in `NetworkSearch`.
        tree: If it is given, its playouts settle close calls among the best candidates.
    """

    games_at_once = 64  # a call of the network costs about as much as 50 more rows in it

    def __init__(
        self, network: Network, simulations: int, settings: SearchSettings | None = None, tree: TreeSearch | None = None
    ) -> None:
        super().__init__(network, simulations, settings)
        self.tree = tree

    def act(self, positions: Positions) -> Integers:
        """Returns the best candidate of each root, [n]."""
        if not len(positions):
            return np.empty(0, np.int64)
        candidates, ratings = self._rated_candidates(positions)
        if self.tree is None:
            best: Integers = candidates.actions[np.arange(len(positions)), ratings.argmax(axis=1)]
            return best
        ratings_by_action = np.full((len(positions), self.game.num_actions), _RULED_OUT)
        np.put_along_axis(ratings_by_action, candidates.actions, ratings, axis=1)
        return self.tree.search(positions, STANDING_PER_SIMULATION * self.simulations * ratings_by_action)

    def warm_up(self) -> None:
        """Compiles the kernels that it uses, or loads them from the cache."""
        super().warm_up()
        if self.tree is not None:
            self.tree.warm_up()

    def _rated_candidates(self, positions: Positions) -> tuple[Candidates, Values]:
        settings = self.settings
        probs = policy_probs(self.network, positions)
        affordable = max(self.simulations // settings.depth, min(self.simulations, 2))
        candidates = self._candidates(probs, min(settings.candidates, affordable))
        counts = candidates.active.sum(axis=1)
        depths = np.minimum(self.simulations // counts, settings.depth)
        rollouts = np.where(counts > 1, self.simulations // (counts * depths), 0)

        is_played = candidates.active[:, :, None] & (np.arange(rollouts.max()) < rollouts[:, None, None])
        rows, columns, numbers = np.nonzero(is_played)
        actions = candidates.actions[rows, columns]
        values = np.zeros(is_played.shape)
        values[is_played] = play_each(positions, rows, actions, numbers, depths, self.roll_out)

        ratings = shrunk_advantages(values, is_played) + self._priors(probs, candidates)
        return candidates, np.where(candidates.active, ratings, _RULED_OUT)


def shrunk_advantages(values: Values, is_played: NDArray[np.bool_]) -> Values:
    """Returns each candidate's mean value less that of all candidates, shrunk by the share of it that may be luck.

    Where the rollouts disagree about the candidates, that leaves the choice to the policy. The factor is that of a
    normal prior's posterior mean. A single rollout shows no disagreement, so it is taken at its word.

    Args:
        values: The value of each rollout of each candidate, [n, width, rollouts]. The last axis pairs the rollouts that
            have common random numbers.
        is_played: Which of them there are. All candidates of a root have equally many, and the other values are 0.
    """
    counts = is_played.any(axis=2).sum(axis=1)[:, None]
    rollouts = is_played.any(axis=1).sum(axis=1)[:, None]
    common_luck = values.sum(axis=1) / np.maximum(counts, 1)
    advantages = np.where(is_played, values - common_luck[:, None, :], 0)
    means = advantages.sum(axis=2) / np.maximum(rollouts, 1)
    residuals = np.where(is_played, advantages - means[:, :, None], 0)
    variance = (residuals**2).sum(axis=(1, 2))[:, None] / np.maximum((counts - 1) * (rollouts - 1), 1)
    variance_of_difference = 2 * variance / np.maximum(rollouts, 1)
    shrunk: Values = means / (1 + variance_of_difference / ADVANTAGE_SPREAD**2)
    return shrunk
