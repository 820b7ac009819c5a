"""The `guided` agents, which search with a network.

Version 2 is the search in `flat`, with the same settings in every game. The earlier versions stay because stored
results name them.

Version 0 is `mcts`, with the network's policy as most of its prior at the root. Version 1 is sequential halving with
the network alone. Where a game's `Temper` has a `playout_share`, version 1 gives that share of its budget to `mcts`
instead, and spends the rest on one round of the network's rollouts, whose advantages join the prior.
"""

import numpy as np
from numpy.typing import NDArray

from moondog import BatchAgent, Positions, kit
from moondog_agents.networks.network import Network
from moondog_agents.searches.flat import FlatSearch
from moondog_agents.searches.halving import SequentialHalving
from moondog_agents.searches.mcts import TreeSearch
from moondog_agents.searches.network_search import SearchSettings, policy_probs
from moondog_agents.specs import heuristic_of

PROB_FLOOR = 0.01  # added to each probability, since a trained policy is far surer than it is right
ADVANTAGE_WEIGHT = 0.1  # times the network's budget of simulations, it is the bonus for one unit of advantage
# Version 2's rollouts nearly always take the likeliest action, which lowers their noise. Its prior is weak and its
# candidates may be very unlikely, for the same reason as `PROB_FLOOR`.
SETTINGS_OF_V2 = SearchSettings(least_prob_ratio=0.002, depth=32, td_lambda=0.96, logit_scale=50, prior_weight=0.004)
PLAYOUTS_PER_SIMULATION = 0.4  # of version 2, where it has any


class GuidedTreeSearch(BatchAgent):
    """`mcts`, with a bonus from a network in each action's prior at the root.

    Args:
        network: Its policy gives the bonus.
        tree: The search that the bonus is given to.
        policy_weight: The bonus for one unit of an action's log-probability.
        rollouts: If it is given, it plays one round without any halving, and its advantages are added to the bonus.
    """

    isolates_games = True
    cpu_only = True

    def __init__(
        self, network: Network, tree: TreeSearch, policy_weight: float, rollouts: SequentialHalving | None = None
    ) -> None:
        super().__init__(network.game)
        self.network = network
        self.tree = tree
        self.policy_weight = policy_weight
        self.rollouts = rollouts
        self.weight_hashes = network.weight_hashes
        self.games_at_once = (rollouts or tree).games_at_once

    def act(self, positions: Positions) -> NDArray[np.int64]:
        """Returns the best action of each row, [n]."""
        probs = policy_probs(self.network, positions)
        bonus = self.policy_weight * np.log(probs + PROB_FLOOR)
        if self.rollouts is not None:
            advantages = self.rollouts.advantages(positions, probs)
            bonus = bonus + ADVANTAGE_WEIGHT * self.rollouts.simulations * advantages
        return self.tree.search(positions, bonus)

    def warm_up(self) -> None:
        """Compiles the tree search, or loads it from the cache."""
        self.tree.warm_up()
        if self.rollouts is not None:
            self.rollouts.warm_up()


def guided_v0(network: Network, simulations: int) -> BatchAgent:
    """Returns version 0, which needs only the network's policy, at the temperature that it was stored with.

    The two constants here were fitted in matches against `ppo`.
    """
    return GuidedTreeSearch(network, TreeSearch(network.game, simulations, root_trust=0.2), policy_weight=1.3)


def guided_v1(network: Network, simulations: int) -> BatchAgent:
    """Returns version 1. A simulation is either a position that the network evaluates or a playout of `mcts`.

    Raises:
        ValueError: The network has a value only for the seat that decides.
    """
    network = _for_rollouts(network, version=1)
    game = network.game
    heuristic = heuristic_of(game)
    temper = heuristic.temper if heuristic else kit.Temper()
    playouts = int(simulations * temper.playout_share) if game.players >= temper.least_players_for_playouts else 0
    halving = SequentialHalving(network, simulations - playouts)
    if playouts == 0:
        return halving
    tree = TreeSearch(game, playouts, root_trust=temper.trust_beside_network)
    # One weight serves all player counts, and version 0's leans on the policy too much for four.
    return GuidedTreeSearch(network, tree, policy_weight=0.6, rollouts=halving)


def guided_v2(network: Network, simulations: int) -> BatchAgent:
    """Returns version 2. A simulation is a position that the network evaluates.

    With several opponents, a rollout is mostly the network's guesses about them, and those who play otherwise make it
    wrong. So there the heuristic's playouts give a second opinion, and the policy's prior weighs more.

    Raises:
        ValueError: The network has a value only for the seat that decides.
    """
    network = _for_rollouts(network, version=2)
    game = network.game
    playouts = int(PLAYOUTS_PER_SIMULATION * simulations)
    if game.players == 2 or playouts == 0 or heuristic_of(game) is None:
        return FlatSearch(network, simulations, SETTINGS_OF_V2)
    tree = TreeSearch(game, playouts, root_trust=0.3)
    return FlatSearch(network, simulations, SETTINGS_OF_V2._replace(prior_weight=0.01), tree)


def _for_rollouts(network: Network, version: int) -> Network:
    if network.seats == 1:
        advice = "as `moondog selfplay` gives; guided-v0 does not"
        raise ValueError(f"guided-v{version} needs a value for each seat, {advice}")
    return network.with_temperature(1)  # a lower one would hide the second-best actions, which a search is for
