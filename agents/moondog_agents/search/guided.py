"""The `guided` agents, which search with a network: the shipped one, or that in a file."""

from pathlib import Path
from typing import Any

import numpy as np

from moondog.engine.game import Game
from moondog.engine.header import MAX_ACTIONS
from moondog.engine.heuristics import Temper
from moondog.engine.rows import Integers, Rows
from moondog.seats.actors import Actor, softmax
from moondog.seats.specs import OtherVersion
from moondog_agents.heuristic import heuristic_of
from moondog_agents.networks.network import Floats, Network
from moondog_agents.search import Search, read_simulations
from moondog_agents.search.rollouts import RolloutSearch
from moondog_agents.specs import check_version

SIMULATIONS = 300  # the default of version 1, which take about as long as those of `mcts`

# Version 0's, fitted in matches against `ppo`. The same values serve both games.
POLICY_WEIGHT = 1.3  # of the log of an action's chance, in utility summed over simulations
TRUST_IN_RATINGS = 0.2
LEAST_CHANCE = 0.01  # a trained policy is far surer than it is right

GAIN_WEIGHT = 0.1  # of an action's gain in value, for each position that the network judges


def first(game: Game, argument: str) -> Actor:
    simulations, _, path = argument.partition(":")
    if not path:
        check_version("guided", 0, game)
    return Guided(game, simulations, Network.load(Path(path), game) if path else None)


def later(game: Game, argument: str) -> Actor:
    simulations, _, path = argument.partition(":")
    if not path:
        check_version("guided", 1, game)
    network = Network.load(Path(path) if path else "ppo", game)
    if network.seats == 1:
        raise OtherVersion("guided-v1 needs a value for each seat, as `moondog selfplay` gives; guided-v0 does not")
    network = network._at(1)  # a low temperature would hide the second thoughts that a search is for
    budget, guide = read_simulations(simulations, SIMULATIONS), heuristic_of(game)
    temper = guide.temper if guide else Temper()
    playouts = int(budget * temper.playout_share) if game.players >= temper.least_players_for_playouts else 0
    rollouts = RolloutSearch(network, budget - playouts)
    return Combined(rollouts, playouts, temper.trust_beside_network) if playouts else rollouts


class Guided(Actor):
    """`mcts`, with a network's policy as most of its priors at the root."""

    games_at_once = Search.games_at_once

    def __init__(self, game: Game, simulations: str = "", network: Network | None = None) -> None:
        super().__init__(game)
        self.search = Search(game, simulations)
        self.search.trust = TRUST_IN_RATINGS
        self.network = network or Network.load("ppo", game)
        self.weight, self.weight_hashes = POLICY_WEIGHT, self.network._hashes()

    def warm_up(self) -> None:
        self.search.warm_up()

    def choose(self, games: Rows, rows: Integers, luck: Integers) -> Integers:
        advice, actions = np.zeros((len(rows), MAX_ACTIONS), np.float32), np.empty(len(rows), np.int64)
        advice[:, : self.game.num_actions] = self.advise(games, rows, luck)
        program, plan = self.search._compiled
        games.run(program.choose_advised, rows, plan, advice, luck, actions)
        return actions

    def advise(self, games: Rows, rows: Integers, luck: Integers) -> Any:
        observations, masks = games.view(rows)
        return self._head_starts(softmax(self.network(observations)[0], masks))

    def _head_starts(self, chances: Floats) -> Any:
        return self.weight * np.log(chances + LEAST_CHANCE)


class Combined(Guided):
    """`mcts`, in which the network's policy and what its rollouts find are the head starts."""

    games_at_once = RolloutSearch.games_at_once

    def __init__(self, rollouts: RolloutSearch, playouts: int, trust: float) -> None:
        super().__init__(rollouts.game, str(playouts), rollouts.network)
        # Version 0's weights lean on the policy too much for a table of four.
        self.rollouts, self.weight, self.search.trust = rollouts, 0.6, trust

    def advise(self, games: Rows, rows: Integers, luck: Integers) -> Any:
        roots, chances = self.rollouts.survey(games, rows)
        gains = self.rollouts.gains(roots, chances, luck)
        return self._head_starts(chances) + GAIN_WEIGHT * self.rollouts.simulations * gains
