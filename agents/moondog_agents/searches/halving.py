"""Search with a network alone: sequential halving (Karnin, Koren and Somekh, 2013) over short rollouts.

The candidates are the policy's likeliest few actions, much as in Gumbel AlphaZero (Danihelka and others, 2022), but
without its noise. There is no tree: a candidate is valued as `rollouts` describes. The budget is split evenly over the
rounds, and after each round the worse half of the candidates is dropped. Below, `n` is the number of roots.
"""

from typing import NamedTuple

import numpy as np

from moondog import BatchAgent, Positions, rng
from moondog.agents import masked_softmax
from moondog_agents.networks.network import Floats, Network
from moondog_agents.searches.rollouts import (
    Candidates,
    Integers,
    Values,
    affordable_width,
    plan_rounds,
    play_round,
    roll_out,
)

MAX_SIMULATIONS = 1_000_000


class HalvingSettings(NamedTuple):
    """The settings of `SequentialHalving`. A value is in units of `payoff_unit`, which is 1 for a win.

    Attributes:
        candidates: The most actions that are rolled out.
        least_prob_ratio: A candidate must be more than this many times as likely as the likeliest action.
        depth: The most decisions in a rollout, the candidate's own included.
        td_lambda: The decay of the lambda-return. At 0 only the first value counts, and at 1 only the last.
        logit_scale: It multiplies the policy's logits in a rollout, as an inverse temperature.
        prior_weight: The value of one unit of an action's log-probability, when candidates are ranked.
        margin_weight: The value of one point of the final score margin, if the network predicts that. The margin is a
            seat's score less the mean of its opponents'. It is far less noisy than the payoff, and it is not bounded.
    """

    candidates: int = 8
    least_prob_ratio: float = 0.005
    depth: int = 6
    td_lambda: float = 0.8
    logit_scale: float = 1.5
    prior_weight: float = 0.02
    margin_weight: float = 0.05


class SequentialHalving(BatchAgent):
    """Searches all positions together, with a network that gives a value for each seat.

    Args:
        network: Its policy picks the candidates and plays the rollouts, and its values score them. Those are taken to
            be what is yet to be earned, as self-play learns it under the default `reward`.
        simulations: The most positions that the network evaluates for one decision, besides the root.
        settings: The defaults are those of `guided-v1`.
    """

    games_at_once = 16
    isolates_games = True
    cpu_only = True

    def __init__(self, network: Network, simulations: int, settings: HalvingSettings | None = None) -> None:
        super().__init__(network.game)
        self.network = network
        self.simulations = simulations
        self.settings = settings or HalvingSettings()
        self.weight_hashes = network.weight_hashes

    def act(self, positions: Positions) -> Integers:
        """Returns the candidate that survives every round, for each root: [n]."""
        if not len(positions):
            return np.empty(0, np.int64)
        probs = policy_probs(self.network, positions)
        candidates = self._candidates(probs, affordable_width(self.settings.candidates, self.simulations))
        candidate_probs = np.take_along_axis(probs, candidates.actions, axis=1)
        priors = self.settings.prior_weight * np.log(np.where(candidates.active, candidate_probs, 1))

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

    def warm_up(self) -> None:
        """Compiles the kernels that it uses, or loads them from the cache."""
        rng.mix_each(self.game.new_positions(1, seed=0).rng_keys, 0)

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

    def roll_out(self, starts: Positions, actions: Integers, keys: Integers, depths: Integers) -> Values:
        """Returns the value of one rollout from each row, to the seat that decides there.

        That is the lambda-return of its payoff, plus the weighted one of its margin. The arguments are those of
        `rollouts.roll_out`.
        """
        settings = self.settings
        returns = roll_out(self.network, starts, actions, keys, depths, settings.td_lambda, settings.logit_scale)
        payoffs, margins = returns[np.arange(len(starts)), :, starts.player].T
        values: Values = payoffs + settings.margin_weight * margins
        return values

    def _candidates(self, probs: Floats, width: int) -> Candidates:
        actions = np.argsort(-probs, axis=1, kind="stable")[:, :width]
        top_probs = np.take_along_axis(probs, actions, axis=1)
        return Candidates(actions, top_probs > self.settings.least_prob_ratio * top_probs[:, :1])


def policy_probs(network: Network, positions: Positions) -> Floats:
    """Returns the policy's probability of each action in games that are not over, [n, actions]."""
    logits, _ = network(positions.observe())
    return masked_softmax(logits, positions.action_mask())
