"""What the searches by a network's rollouts share: their settings, their candidates and the value of a rollout.

Below, `n` is the number of roots.
"""

from typing import NamedTuple

import numpy as np

from moondog import BatchAgent, Positions, rng
from moondog.agents import masked_softmax
from moondog_agents.networks.network import Floats, Network
from moondog_agents.searches.rollouts import Candidates, Integers, Values, roll_out

MAX_SIMULATIONS = 1_000_000


class SearchSettings(NamedTuple):
    """The settings of a `NetworkSearch`. A value is in units of `payoff_unit`, which is 1 for a win.

    The defaults are those of `guided-v1`.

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


class NetworkSearch(BatchAgent):
    """Searches all positions together, with a network that gives a value for each seat. A subclass spends the budget.

    Args:
        network: Its policy picks the candidates and plays the rollouts, and its values score them. Those are taken to
            be what is yet to be earned, as self-play learns it under the default `reward`.
        simulations: The most positions that the network evaluates for one decision, besides the root.
        settings: They say which actions are tried, and how a rollout is played and valued.
    """

    games_at_once = 16
    isolates_games = True
    cpu_only = True

    def __init__(self, network: Network, simulations: int, settings: SearchSettings | None = None) -> None:
        super().__init__(network.game)
        self.network = network
        self.simulations = simulations
        self.settings = settings or SearchSettings()
        self.weight_hashes = network.weight_hashes

    def warm_up(self) -> None:
        """Compiles the kernels that it uses, or loads them from the cache."""
        rng.mix_each(self.game.new_positions(1, seed=0).rng_keys, 0)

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
        """The likeliest actions, the likeliest first."""
        actions = np.argsort(-probs, axis=1, kind="stable")[:, :width]
        top_probs = np.take_along_axis(probs, actions, axis=1)
        return Candidates(actions, top_probs > self.settings.least_prob_ratio * top_probs[:, :1])

    def _priors(self, probs: Floats, candidates: Candidates) -> Values:
        """What the policy's opinion adds to each candidate's value, [n, width]."""
        candidate_probs = np.take_along_axis(probs, candidates.actions, axis=1)
        priors: Values = self.settings.prior_weight * np.log(np.where(candidates.active, candidate_probs, 1))
        return priors


def policy_probs(network: Network, positions: Positions) -> Floats:
    """Returns the policy's probability of each action in games that are not over, [n, actions].

    Raises:
        ValueError: The network gives a logit that is not finite.
    """
    logits, _ = network(positions.observe())
    probs = masked_softmax(logits, positions.action_mask())
    if np.isnan(probs).any():
        raise ValueError("the network gives a logit that is not a finite number")
    return probs
