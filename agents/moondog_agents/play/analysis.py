"""Estimates of each seat's outlook, for a hint and for the review of a game.

An outlook is the probability of winning, or the expected payoff where agents are ranked by that.

The estimates come from the shipped network where it has a value for each seat, and otherwise from playouts. A
choice is evaluated only in games that are determinized for the seat that makes it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog import Game, Positions, Replay, State
from moondog.agents import masked_softmax
from moondog_agents.networks.network import Network
from moondog_agents.payoffs import payoff_unit, ranking_of
from moondog_agents.searches.halving import HalvingSettings, SequentialHalving
from moondog_agents.searches.rollouts import Integers
from moondog_agents.specs import baseline_version, heuristic_of

HINTS = 4
COSTLIEST = 3  # for each seat
LEAST_LOSS = 0.02

Floats = Any  # a NumPy array


class Effort(NamedTuple):
    """How much is computed. A sample is one determinized game."""

    hint_samples: int  # for each action of a hint
    review_samples: int  # for each action of a decision that is reviewed
    candidates: int  # how many of a seat's decisions are reviewed
    points: int  # on the chart
    point_samples: int  # for each of those


_WITH_A_NETWORK = Effort(96, 12, 60, 400, 1)
_WITH_PLAYOUTS = Effort(96, 40, 5, 40, 32)


class Evaluator:
    def __init__(self, game: Game) -> None:
        network = Network.load("ppo", game) if game.definition.part("policy") else None
        self.game = game
        self.ranked_by = ranking_of(game)
        self._network = network if network is not None and network.seats > 1 else None
        self.effort = _WITH_A_NETWORK if self._network else _WITH_PLAYOUTS
        playouts = f"{'heuristic' if heuristic_of(game) else 'random'} playouts"
        self.name = f"the network ppo-v{baseline_version(game)}" if self._network else playouts

    def action_probs(self, positions: Positions) -> NDArray[np.float32]:
        """Returns how likely each action is to be a good one, [n, actions]."""
        masks = positions.action_mask()
        if self._network is not None:
            return masked_softmax(self._network(positions.observe())[0], masks)
        if heuristic_of(self.game):
            return masked_softmax(positions.heuristic_values(), masks)
        return masked_softmax(np.zeros(masks.shape), masks)

    def outlooks(self, positions: Positions) -> Floats:
        """Returns each seat's outlook, [n, players]."""
        if self._network is None:
            returns = positions.playouts("heuristic").astype(np.float64)
            return returns if self.ranked_by == "payoff" else np.maximum(returns, 0)
        players = self.game.players
        deciders = np.maximum(positions.player, 0)
        values = self._network(positions.observe())[1]
        by_seat = np.take_along_axis(values, (np.arange(players) - deciders[:, None]) % players, axis=1)
        if self.ranked_by == "payoff":
            earned = positions.scores() if self.game.definition.payoff == "score" else 0
            return np.where(positions.is_over[:, None], positions.returns(), earned + by_seat)
        win_probs = np.clip(self._win_prob(by_seat - by_seat.mean(axis=1, keepdims=True)), 0.002, 1)
        return np.where(
            positions.is_over[:, None],
            np.maximum(positions.returns(), 0),
            win_probs / win_probs.sum(axis=1, keepdims=True),
        )

    def after(self, positions: Positions, actions: Integers, samples: int) -> Floats:
        """Returns the decider's outlook after each row's action, [n, samples].

        All rows are tried with common random numbers.
        """
        starts = positions[np.repeat(np.arange(len(positions)), samples)]
        seeds = np.tile(np.arange(samples), len(positions))
        actions = np.repeat(actions, samples)
        if self._network is None:
            ends = starts.determinize(seed=seeds)
            ends.step(actions)
            return self.outlooks(ends)[np.arange(len(ends)), starts.player].reshape(-1, samples)
        search = SequentialHalving(self._network, 1, HalvingSettings(margin_weight=0))
        payoffs = search.roll_out(starts, actions, seeds, np.full(len(starts), search.settings.depth))
        if self.ranked_by == "payoff":
            return payoff_unit(self.game) * payoffs.reshape(-1, samples)
        return np.clip(self._win_prob(payoffs), 0, 1).reshape(-1, samples)

    def _win_prob(self, payoff: Any) -> Any:
        """A win pays 1, and the losers share -1."""
        return (payoff * (self.game.players - 1) + 1) / self.game.players


def hint(state: State, evaluator: Evaluator) -> list[tuple[int, float]]:
    """Returns the best few actions with the outlook after each, the best first."""
    position = evaluator.game.stack([state]).determinize(seed=0)
    action_probs = evaluator.action_probs(position)[0]
    legal = state.legal_actions()
    # With nothing to tell the actions apart beforehand, more of them must be tried.
    count = HINTS if np.ptp(action_probs[legal]) else 8 * HINTS
    tried = sorted(legal, key=lambda action: -action_probs[action])[:count]
    outlooks = evaluator.after(position[[0] * len(tried)], np.array(tried), evaluator.effort.hint_samples).mean(axis=1)
    hints = zip(tried, outlooks.tolist(), strict=True)
    return sorted(hints, key=lambda pair: -round(pair[1], 2))[:HINTS]


def analyse(replay: Replay, knower: int | None = None) -> dict[str, Any] | None:
    """Returns the chart and its marks as JSON data. With a `knower`, it draws only on what that seat may know."""
    states = replay.positions
    if not states:
        return None
    evaluator = Evaluator(replay.loaded_game)
    positions = evaluator.game.stack(states)
    effort = evaluator.effort
    if knower is not None:
        positions = positions.determinize(knower, seed=0)
    points = np.unique(np.linspace(0, len(states) - 1, effort.points).round().astype(int))
    outlooks = evaluator.outlooks(positions[np.repeat(points, effort.point_samples)])
    means = outlooks.reshape(len(points), effort.point_samples, -1).mean(axis=1).round(3)
    seats = range(evaluator.game.players) if knower is None else [knower]
    costly = [choice for seat in seats for choice in _costliest(replay, positions, seat, evaluator)]
    return {
        "by": evaluator.name,
        "ranked_by": evaluator.ranked_by,
        "chances": list(zip(points.tolist(), means.tolist(), strict=True)),
        "costly": sorted(costly, key=lambda choice: choice["step"]),
    }


def _costliest(replay: Replay, positions: Positions, seat: int, evaluator: Evaluator) -> list[dict[str, Any]]:
    """Returns those of the seat's least expected choices that clearly do worse than the likeliest other."""
    rows = np.flatnonzero(positions.player[:-1] == seat)
    if not len(rows):
        return []
    taken = np.array([evaluator.game.action_names.index(replay.steps[row].action) for row in rows])
    action_probs = evaluator.action_probs(positions[rows]) + positions[rows].action_mask() * 1e-9
    indices = np.arange(len(rows))
    expected = action_probs[indices, taken]
    action_probs[indices, taken] = 0
    candidates = np.argsort(expected - action_probs.max(axis=1), kind="stable")[: evaluator.effort.candidates]
    rows = rows[candidates]
    taken = taken[candidates]
    other = action_probs.argmax(axis=1)[candidates]
    samples = evaluator.effort.review_samples
    gaps = evaluator.after(positions[rows], other, samples) - evaluator.after(positions[rows], taken, samples)
    losses = gaps.mean(axis=1)
    least_loss = LEAST_LOSS * payoff_unit(evaluator.game)
    clear = np.flatnonzero(losses > np.maximum(least_loss, 2 * gaps.std(axis=1, ddof=1) / math.sqrt(samples)))
    return [
        {
            "step": int(rows[index]) + 1,
            "player": seat,
            "loss": round(float(losses[index]), 3),
            "better": positions.state(rows[index]).describe(other[index]),
        }
        for index in sorted(clear, key=lambda index: -losses[index])[:COSTLIEST]
    ]
