"""Estimated chances of winning: for a hint, and for the review of a game.

They come from the shipped network where it has a value for each seat, and otherwise from playouts. A choice is judged
only in games that are determinized for the seat that makes it.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog.engine import choosers
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.rows import Integers
from moondog.engine.state import State
from moondog.replays.replay import Replay
from moondog.seats.actors import softmax
from moondog_agents.heuristic import heuristic_of
from moondog_agents.networks.network import Network
from moondog_agents.search.rollouts import RolloutSearch, Scheme

HINTS = 4
COSTLIEST = 3  # for each seat
LEAST_LOSS = 0.02

Floats = Any  # a NumPy array


class Effort(NamedTuple):
    hint_worlds: int  # determinized games for each choice
    review_worlds: int
    suspects: int  # of a seat's decisions that are looked into
    points: int  # on the chart
    point_worlds: int


_WITH_A_NETWORK = Effort(96, 12, 60, 400, 1)
_WITH_PLAYOUTS = Effort(96, 40, 5, 40, 32)


class Judge:
    def __init__(self, game: Game) -> None:
        network = Network.load("ppo", game) if game._definition.part("policy") else None
        self.game, self._network = game, network if network is not None and network.seats > 1 else None
        self.effort = _WITH_A_NETWORK if self._network else _WITH_PLAYOUTS
        playouts = f"{'heuristic' if heuristic_of(game) else 'random'} playouts"
        self.name = f"the network ppo-v{min(game.version, 1)}" if self._network else playouts

    def favour(self, positions: Positions) -> NDArray[np.float32]:
        """How likely each action is to be a good one, [n, actions]."""
        masks = positions.action_mask()
        if self._network is not None:
            return softmax(self._network(positions.observe())[0], masks)
        if heuristic_of(self.game):
            return softmax(positions._rate(choosers.heuristic(self.game._definition)), masks)
        return softmax(np.zeros(masks.shape), masks)

    def chances(self, positions: Positions) -> Floats:
        """One estimate for each seat, [n, players]."""
        if self._network is None:
            return np.maximum(positions.playouts("heuristic").astype(np.float64), 0)
        players, deciders = self.game.players, np.maximum(positions.player, 0)
        values = self._network(positions.observe())[1]
        by_seat = np.take_along_axis(values, (np.arange(players) - deciders[:, None]) % players, axis=1)
        chances = np.clip(self._chance(by_seat - by_seat.mean(axis=1, keepdims=True)), 0.002, 1)
        return np.where(
            positions.is_over[:, None], np.maximum(positions.returns(), 0), chances / chances.sum(axis=1, keepdims=True)
        )

    def after(self, positions: Positions, actions: Integers, worlds: int) -> Floats:
        """The decider's chance after each row's action, [n, worlds]. All rows are tried with the same luck."""
        starts, seeds = (
            positions[np.repeat(np.arange(len(positions)), worlds)],
            np.tile(np.arange(worlds), len(positions)),
        )
        actions = np.repeat(actions, worlds)
        if self._network is None:
            ends = starts.determinize(seed=seeds)
            ends.step(actions)
            return self.chances(ends)[np.arange(len(ends)), starts.player].reshape(-1, worlds)
        search = RolloutSearch(self._network, 1, Scheme(lead_weight=0))
        payoffs = search.roll_out(starts, actions, seeds, np.full(len(starts), search.scheme.depth))
        return np.clip(self._chance(payoffs), 0, 1).reshape(-1, worlds)

    def _chance(self, payoff: Any) -> Any:
        """A win pays 1, and the losers share -1."""
        return (payoff * (self.game.players - 1) + 1) / self.game.players


def hint(state: State, judge: Judge) -> list[tuple[int, float]]:
    """The best few actions with the chance of winning after each, the best first."""
    position = judge.game.stack([state]).determinize(seed=0)
    favour, legal = judge.favour(position)[0], state.legal_actions()
    # With nothing to tell the actions apart beforehand, more of them must be tried.
    tried = sorted(legal, key=lambda action: -favour[action])[: HINTS if np.ptp(favour[legal]) else 8 * HINTS]
    chances = judge.after(position[[0] * len(tried)], np.array(tried), judge.effort.hint_worlds).mean(axis=1)
    return sorted(zip(tried, chances.tolist(), strict=True), key=lambda each: -round(each[1], 2))[:HINTS]


def analyse(replay: Replay, knower: int | None = None) -> dict[str, Any] | None:
    """For the chart and its marks, as JSON data. With a `knower`, it draws only on what that seat may know."""
    if not (states := replay._positions):
        return None
    judge = Judge(replay._game)
    positions, effort = judge.game.stack(states), judge.effort
    if knower is not None:
        positions = positions.determinize(knower, seed=0)
    points = np.unique(np.linspace(0, len(states) - 1, effort.points).round().astype(int))
    chances = judge.chances(positions[np.repeat(points, effort.point_worlds)])
    means = chances.reshape(len(points), effort.point_worlds, -1).mean(axis=1).round(3)
    seats = range(judge.game.players) if knower is None else [knower]
    costly = [each for seat in seats for each in _costliest(replay, positions, seat, judge)]
    return {
        "by": judge.name,
        "chances": list(zip(points.tolist(), means.tolist(), strict=True)),
        "costly": sorted(costly, key=lambda each: each["step"]),
    }


def _costliest(replay: Replay, positions: Positions, seat: int, judge: Judge) -> list[dict[str, Any]]:
    """Of the seat's least expected choices, those that clearly do worse than the likeliest other."""
    rows = np.flatnonzero(positions.player[:-1] == seat)
    if not len(rows):
        return []
    taken = np.array([judge.game.action_names.index(replay.steps[row].action) for row in rows])
    favour, each = judge.favour(positions[rows]) + positions[rows].action_mask() * 1e-9, np.arange(len(rows))
    expected = favour[each, taken]
    favour[each, taken] = 0
    suspects = np.argsort(expected - favour.max(axis=1), kind="stable")[: judge.effort.suspects]
    rows, taken, other, worlds = (
        rows[suspects],
        taken[suspects],
        favour.argmax(axis=1)[suspects],
        judge.effort.review_worlds,
    )
    gaps = judge.after(positions[rows], other, worlds) - judge.after(positions[rows], taken, worlds)
    losses = gaps.mean(axis=1)
    clear = np.flatnonzero(losses > np.maximum(LEAST_LOSS, 2 * gaps.std(axis=1, ddof=1) / math.sqrt(worlds)))
    return [
        {
            "step": int(rows[index]) + 1,
            "player": seat,
            "loss": round(float(losses[index]), 3),
            "better": positions.state(rows[index]).describe(other[index]),
        }
        for index in sorted(clear, key=lambda index: -losses[index])[:COSTLIEST]
    ]
