"""The judges behind hints and reviews. They estimate each seat's outlook.

An outlook is the probability of winning, or the expected payoff where agents are ranked by that. A choice is evaluated
only in games that are determinized for the seat that makes it.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog import Game, Positions, compiled, kit
from moondog.agents import masked_softmax
from moondog_agents.networks.network import Network
from moondog_agents.payoffs import payoff_unit, ranking_of
from moondog_agents.searches.halving import SequentialHalving
from moondog_agents.searches.network_search import SearchSettings
from moondog_agents.searches.rollouts import Integers
from moondog_agents.specs import heuristic_of, shipped_policies

Floats = Any  # a NumPy array

_unit = compiled.Unit("judges")


class Effort(NamedTuple):
    """How much is computed. A sample is one determinized game."""

    hint_samples: int  # for each action of a hint
    review_samples: int  # for each action of a decision that is reviewed
    candidates: int  # how many of a seat's decisions are reviewed
    points: int  # on the chart
    point_samples: int  # for each of those


class Trials(NamedTuple):
    """How some actions turned out for the seat that took them. Both fields are [actions, samples]."""

    outlooks: Floats
    leads: Floats | None  # the final score less the best rival's, where that is known and decides the game


class Judge(ABC):
    name: str
    effort: Effort
    has_preferences = True  # whether `action_probs` tells actions apart; if not, more of them must be tried

    def __init__(self, game: Game) -> None:
        self.game = game
        self.ranked_by = ranking_of(game)

    @abstractmethod
    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        """Returns how likely each action is to be a good one, [n, actions]."""

    @abstractmethod
    def outlooks(self, positions: Positions) -> Floats:
        """Returns each seat's outlook, [n, players]."""

    def after(self, positions: Positions, actions: Integers, samples: int) -> Trials:
        """Tries each row's action so many times. All rows have common random numbers."""
        starts = positions[np.repeat(np.arange(len(positions)), samples)]
        outlooks, leads = self._try(starts, np.repeat(actions, samples), np.tile(np.arange(samples), len(positions)))
        return Trials(outlooks.reshape(-1, samples), None if leads is None else leads.reshape(-1, samples))

    @abstractmethod
    def _try(self, starts: Positions, actions: Integers, seeds: Integers) -> Trials:
        """Tries each row's action once."""


def judge_for(game: Game) -> Judge:
    """A network misjudges a pack that it has not trained on, while a heuristic reads its numbers from the pack."""
    if shipped_policies(game):
        network = Network.load("ppo", game)
        if network.seats > 1 and all(map(network.was_trained_on, game.packs)):
            return NetworkJudge(network)
    return PlayoutJudge(game)


class NetworkJudge(Judge):
    """It goes by a network's values, and lets the network play on for a few decisions after a choice."""

    effort = Effort(96, 12, 60, 400, 1)

    def __init__(self, network: Network) -> None:
        super().__init__(network.game)
        self.name = f"the network ppo-v{max(shipped_policies(network.game))}"
        self._network = network

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        return masked_softmax(self._network(positions.observe())[0], positions.action_mask())

    def outlooks(self, positions: Positions) -> Floats:
        players = self.game.players
        deciders = np.maximum(positions.player, 0)
        values = self._network(positions.observe())[1]
        by_seat = np.take_along_axis(values, (np.arange(players) - deciders[:, None]) % players, axis=1)
        is_over = positions.is_over[:, None]
        if self.ranked_by == "payoff":
            earned = positions.scores() if self.game.definition.payoff == "score" else 0
            return np.where(is_over, positions.returns(), earned + by_seat)
        win_probs = np.clip(self._win_prob(by_seat - by_seat.mean(axis=1, keepdims=True)), 0.002, 1)
        return np.where(is_over, np.maximum(positions.returns(), 0), win_probs / win_probs.sum(axis=1, keepdims=True))

    def _try(self, starts: Positions, actions: Integers, seeds: Integers) -> Trials:
        search = SequentialHalving(self._network, 1, SearchSettings(margin_weight=0))
        payoffs = search.roll_out(starts, actions, seeds, np.full(len(starts), search.settings.depth))
        if self.ranked_by == "payoff":
            return Trials(payoff_unit(self.game) * payoffs, None)
        return Trials(np.clip(self._win_prob(payoffs), 0, 1), None)

    def _win_prob(self, payoff: Any) -> Any:
        """A win pays 1, and the losers share -1."""
        return (payoff * (self.game.players - 1) + 1) / self.game.players


@_unit.kernel(by_row=True, parallel=True)
def _play_out(row: int, rules: compiled.Rules, states: compiled.States, style: kit.Record) -> None:
    """The heuristic plays every seat, in place."""
    state = states[row]
    ratings = kit.local(kit.Ratings)
    while not state.over:
        kit.clear(ratings)
        key = compiled.mix(compiled.rng_key_of(state), state.decisions)
        compiled.advance(rules, state, compiled.best_rated(rules, state, style, ratings, key))


class PlayoutJudge(Judge):
    """It plays games to their end, by the heuristic or else at random."""

    effort = Effort(192, 40, 8, 40, 32)

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._heuristic = heuristic_of(game)
        self.has_preferences = self._heuristic is not None
        self.name = "playing the game out " + ("by rules of thumb" if self._heuristic else "at random")

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        masks = positions.action_mask()
        return masked_softmax(positions.heuristic_values() if self._heuristic else np.zeros(masks.shape), masks)

    def outlooks(self, positions: Positions) -> Floats:
        return self._of_returns(positions.playouts("heuristic"))

    def _try(self, starts: Positions, actions: Integers, seeds: Integers) -> Trials:
        own = np.arange(len(starts)), starts.player
        ends = starts.determinize(seed=seeds)
        ends.step(actions)
        if self._heuristic is None:  # its score may mean anything, so only the payoff counts
            return Trials(self.outlooks(ends)[own], None)
        ends.run(_play_out, self._heuristic.styles[kit.DEFAULT_STYLE], units=(_unit, self._heuristic.unit))
        outlooks = self._of_returns(ends.returns())[own]
        if self.ranked_by == "payoff":
            return Trials(outlooks, None)
        scores = ends.scores().astype(np.float64)
        own_scores = scores[own]
        scores[own] = -math.inf
        return Trials(outlooks, own_scores - scores.max(axis=1))

    def _of_returns(self, returns: Floats) -> Floats:
        return (returns if self.ranked_by == "payoff" else np.maximum(returns, 0)).astype(np.float64)
