"""The search of `guided-v1`: sequential halving (Karnin, Koren and Somekh, 2013) over short rollouts.

The candidates are the policy's likeliest few actions, much as in Gumbel AlphaZero (Danihelka and others, 2022), but
without its noise. There is no tree: a candidate is valued as `rollouts` describes. The budget is split evenly over the
rounds, and after each round the worse half of the candidates is dropped. Below, `n` is the number of roots.
"""

import numpy as np

from moondog import Positions
from moondog_agents.networks.network import Floats
from moondog_agents.searches.network_search import NetworkSearch, policy_probs
from moondog_agents.searches.rollouts import Integers, Values, affordable_width, plan_rounds, play_round


class SequentialHalving(NetworkSearch):
    """Spends the budget in rounds, on fewer candidates each time."""

    def act(self, positions: Positions) -> Integers:
        """Returns the candidate that survives every round, for each root: [n]."""
        if not len(positions):
            return np.empty(0, np.int64)
        probs = policy_probs(self.network, positions)
        candidates = self._candidates(probs, affordable_width(self.settings.candidates, self.simulations))
        priors = self._priors(probs, candidates)

        rounds, depths = plan_rounds(candidates, self.simulations, self.settings.depth)
        active_counts = candidates.active.sum(axis=1)
        total_values = np.zeros(candidates.actions.shape)
        rollouts_done = np.zeros(len(positions), np.int64)  # by each candidate that is still active
        while active_counts.max() > 1:
            rollouts = np.maximum(self.simulations // (rounds * active_counts * depths), 1)
            rollouts[active_counts == 1] = 0  # that root has its answer
            total_values += play_round(positions, candidates, rollouts_done, rollouts, depths, self.roll_out)
            rollouts_done += rollouts
            scores = total_values / np.maximum(rollouts_done, 1)[:, None] + priors
            candidates = candidates.better_half(scores)
            active_counts = candidates.active.sum(axis=1)
        return candidates.actions[candidates.active]

    def advantages(self, positions: Positions, probs: Floats) -> Values:
        """Spends the whole budget on one round, and returns each action's value less the likeliest's: [n, actions].

        An action that is no candidate gets the advantage of the worst candidate.

        Args:
            positions: The roots.
            probs: The policy's probability of each action there, [n, actions].
        """
        candidates = self._candidates(probs, max(1, min(self.settings.candidates, self.simulations)))
        active_counts = candidates.active.sum(axis=1)
        depths = np.clip(self.simulations // active_counts, 1, self.settings.depth)
        rollouts = self.simulations // (active_counts * depths)
        rollouts[active_counts == 1] = 0
        total_values = play_round(positions, candidates, np.zeros_like(rollouts), rollouts, depths, self.roll_out)
        total_advantages = np.where(candidates.active, total_values - total_values[:, :1], 0)
        candidate_advantages = total_advantages / np.maximum(rollouts, 1)[:, None]
        worst = candidate_advantages.min(axis=1, keepdims=True)
        advantages = np.repeat(worst, probs.shape[1], axis=1)
        np.put_along_axis(advantages, candidates.actions, np.where(candidates.active, candidate_advantages, worst), 1)
        return advantages
