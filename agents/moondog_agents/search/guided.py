"""The `guided` agent: `mcts`, with the shipped network's policy as most of its priors at the root."""

import numpy as np

from moondog.engine.game import Game
from moondog.engine.header import MAX_ACTIONS
from moondog.engine.rows import Integers, Rows
from moondog.seats.actors import Actor, softmax
from moondog_agents.ppo.stored import shipped_network
from moondog_agents.search import Search

# Fitted in matches against `ppo`. The same values serve both games.
POLICY_WEIGHT = 1.3  # of the log of an action's chance, in utility summed over simulations
TRUST_IN_RATINGS = 0.2
LEAST_CHANCE = 0.01  # a trained policy is far surer than it is right


class Guided(Actor):
    games_at_once = Search.games_at_once

    def __init__(self, game: Game, simulations: str = "") -> None:
        super().__init__(game)
        self.search = Search(game, simulations)
        self.search.trust = TRUST_IN_RATINGS
        self.network = shipped_network(game)
        self.weight = POLICY_WEIGHT

    def warm_up(self) -> None:
        self.search.warm_up()

    def choose(self, games: Rows, rows: Integers, luck: Integers) -> Integers:
        observations, masks = games.view(rows)
        chances = softmax(self.network(observations, masks), masks)
        advice, actions = np.zeros((len(rows), MAX_ACTIONS), np.float32), np.empty(len(rows), np.int64)
        advice[:, : self.game.num_actions] = self.weight * np.log(chances + LEAST_CHANCE)
        program, plan = self.search._compiled
        games.run(program.choose_advised, rows, plan, advice, luck, actions)
        return actions
