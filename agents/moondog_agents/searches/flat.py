"""The search of `guided-v2`: flat Monte Carlo, in which every candidate gets the same few deep rollouts.

A network's value has errors as large as the differences between good actions. Along a deep rollout those errors average
out, so the budget goes first to depth, then to more candidates, and last to more rollouts. There is a single round,
since each further one would call the network as often again. Below, `n` is the number of roots.
"""

import numpy as np
from numpy.typing import NDArray

from moondog import Positions
from moondog_agents.searches.network_search import NetworkSearch, policy_probs
from moondog_agents.searches.rollouts import Integers, Values, play_each

ADVANTAGE_SPREAD = 0.07  # the standard deviation that is expected of two candidates' true difference in value


class FlatSearch(NetworkSearch):
    """Takes the candidate whose prior and mean value have the highest sum."""

    games_at_once = 64  # a call of the network costs about as much as 50 more rows in it

    def act(self, positions: Positions) -> Integers:
        """Returns the best candidate of each root, [n]."""
        if not len(positions):
            return np.empty(0, np.int64)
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

        scores = shrunk_advantages(values, is_played) + self._priors(probs, candidates)
        best = np.where(candidates.active, scores, -np.inf).argmax(axis=1)
        return candidates.actions[np.arange(len(positions)), best]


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
