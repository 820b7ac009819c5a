"""Values an action by short rollouts of a network's policy (Tesauro and Galperin, 1996).

The policy plays a few decisions on, and the network's values along the way are averaged into a lambda-return. All
candidates of a root are rolled out in the same determinizations, with common random numbers. The rollouts of all roots
advance together, so they make a few large calls of the network. Below, `n` is the number of roots.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog import Positions, rng
from moondog.kit import MAX_PLAYERS
from moondog_agents.networks.network import MARGIN_UNIT, Floats, Network
from moondog_agents.payoffs import has_partners, payoff_unit

MOST_AT_ONCE = 8192  # rollouts, which bounds the memory that a large budget takes

Integers = NDArray[np.int64]
Values = NDArray[np.float64]
Play = Callable[[Positions, Integers, Integers, Integers], Values]
"""It takes the arguments of `roll_out` from `starts` to `depths`, and gives a return for each rollout."""


class Candidates(NamedTuple):
    """The actions that are tried at each root. Both fields are [n, width]."""

    actions: Integers
    active: NDArray[np.bool_]  # whether each is worth rolling out, and has not been dropped

    def better_half(self, scores: Values) -> "Candidates":
        """An odd count is rounded up. Of equal scores, the earlier is kept."""
        best_first = np.argsort(-np.where(self.active, scores, -np.inf), axis=1, kind="stable")
        ranks = best_first.argsort(axis=1)
        kept = (self.active.sum(axis=1, keepdims=True) + 1) // 2
        return Candidates(self.actions, self.active & (ranks < kept))


def affordable_width(most: int, simulations: int) -> int:
    """The most candidates for which the budget covers one evaluation of each in every round of halving."""
    return max(width for width in range(1, most + 1) if width * int(np.ceil(np.log2(width))) <= simulations)


def plan_rounds(candidates: Candidates, simulations: int, most_depth: int) -> tuple[Integers, Integers]:
    """Returns each root's number of rounds, and the depth of its rollouts.

    Rollouts are cut short where the budget would not cover one a candidate.
    """
    counts = candidates.active.sum(axis=1)
    rounds = np.maximum(np.ceil(np.log2(counts)), 1).astype(np.int64)
    return rounds, np.clip(simulations // (rounds * counts), 1, most_depth)


def play_round(
    roots: Positions,
    candidates: Candidates,
    first_rollouts: Integers,
    rollouts: Integers,
    depths: Integers,
    play: Play,
    shape: tuple[int, ...] = (),
) -> Values:
    """Returns the sum of each active candidate's new returns, [n, width, *shape].

    Args:
        roots: The positions to search. Their random keys decide the rollouts.
        candidates: The actions to try.
        first_rollouts: How many rollouts each root's candidates have had in earlier rounds, [n].
        rollouts: How many they get in this one, [n].
        depths: The most decisions in each root's rollouts, [n].
        play: It plays the rollouts.
        shape: The shape of one return.

    Raises:
        ValueError: A return is not finite.
    """
    # Flatten to one entry for each rollout: its root, its candidate's column, and its number for that candidate.
    active_roots, active_columns = np.nonzero(candidates.active)
    repeats = rollouts[active_roots]
    root_rows = np.repeat(active_roots, repeats)
    columns = np.repeat(active_columns, repeats)
    numbers = first_rollouts[root_rows] + _count_up(repeats)
    returns = play_each(roots, root_rows, candidates.actions[root_rows, columns], numbers, depths, play, shape)
    totals = np.zeros((*candidates.actions.shape, *shape))
    np.add.at(totals, (root_rows, columns), returns)
    return totals


def play_each(
    roots: Positions,
    rows: Integers,
    actions: Integers,
    numbers: Integers,
    depths: Integers,
    play: Play,
    shape: tuple[int, ...] = (),
) -> Values:
    """Returns the return of each rollout in a list, [rollouts, *shape].

    Args:
        roots: The positions to search.
        rows: The root of each rollout.
        actions: The first action of each.
        numbers: The number of each. Those of one root with the same number have common random numbers.
        depths: The most decisions in each root's rollouts, [n].
        play: It plays the rollouts.
        shape: The shape of one return.

    Raises:
        ValueError: A return is not finite.
    """
    keys = rng.mix_each(roots.rng_keys[rows], numbers)
    returns = np.zeros((len(rows), *shape))
    for start in range(0, len(rows), MOST_AT_ONCE):
        chunk = slice(start, start + MOST_AT_ONCE)
        returns[chunk] = play(roots[rows[chunk]], actions[chunk], keys[chunk], depths[rows[chunk]])
    if not np.isfinite(returns).all():
        raise ValueError("the network gives a value that is not a finite number")
    return returns


def roll_out(
    network: Network,
    starts: Positions,
    actions: Integers,
    keys: Integers,
    depths: Integers,
    td_lambda: float,
    logit_scale: float,
) -> Values:
    """Returns the lambda-returns of one rollout from each row, [rows, 2, players].

    They are of each seat's payoff, in units of `payoff_unit`, and of its final score margin: its score less the mean of
    its opponents'. The margin is 0 unless the payoff is the win and the network predicts it.

    Args:
        network: Its policy plays every seat, and its values score the positions.
        starts: A position for each rollout.
        actions: The first action of each.
        keys: The random key of each. It decides the determinization and the policy's later choices.
        depths: The most decisions in each, the first action included.
        td_lambda: The decay of the lambda-return. At 0 only the first value counts, and at 1 only the last.
        logit_scale: It multiplies the policy's logits, as an inverse temperature.

    Raises:
        ValueError: The network gives a logit that is not finite.
    """
    returns = np.zeros((len(starts), 2, starts.game.players))
    worlds = starts.determinize(seed=keys)
    live = np.arange(len(starts))  # which rollout each row of `worlds` is
    weight_left = 1.0  # the share of the return that is still to be given out
    for depth in range(1, depths.max() + 1):
        worlds.step(actions)
        is_over = worlds.is_over
        if is_over.any():
            finished = worlds[is_over]
            returns[live[is_over]] += weight_left * _values(network, finished, finished.returns(), 0.0)
            worlds = worlds[~is_over]
            live = live[~is_over]
        if not len(live):
            break

        logits, values = _evaluate(network, worlds)
        goes_on = depths[live] > depth
        returns[live] += weight_left * np.where(goes_on, 1 - td_lambda, 1)[:, None, None] * values
        weight_left *= td_lambda

        if not goes_on.all():
            worlds = worlds[goes_on]
            live = live[goes_on]
        actions = rng.categorical(rng.mix_each(keys[live], depth), logit_scale * logits[goes_on], worlds.action_mask())
        if (actions < 0).any():
            raise ValueError("the network gives a logit that is not a finite number")
    return returns


def _evaluate(network: Network, worlds: Positions) -> tuple[Floats, Values]:
    """Returns the logits of whoever decides, and the values [rows, 2, players]."""
    players = worlds.game.players
    logits, outputs = network.forward(worlds.observe())
    outputs = outputs.reshape(len(worlds), -1)
    if outputs.shape[1] < players:  # it has only the viewer's value, so the others share its opposite
        if not worlds.game.definition.is_zero_sum or has_partners(worlds.game):
            raise ValueError("in this game a search needs a network with a value for each seat, as `selfplay` gives")
        outputs = outputs[:, :1] * np.array([1.0, *[-1 / (players - 1)] * (players - 1)])
    columns = (np.arange(players) - worlds.player[:, None]) % players  # the network counts seats from the viewer
    payoffs = np.take_along_axis(outputs, columns, axis=1)
    if worlds.game.definition.payoff == "score":  # a value is what is still to be scored
        payoffs = payoffs + worlds.scores()
    if not network.predicts_margins:
        return logits, _values(network, worlds, payoffs, 0.0)
    margins_to_gain = np.take_along_axis(outputs, MAX_PLAYERS + columns, axis=1) / MARGIN_UNIT
    return logits, _values(network, worlds, payoffs, _centred(margins_to_gain))


def _values(network: Network, worlds: Positions, payoffs: NDArray[Any], margins_to_gain: Any) -> Values:
    game = worlds.game
    if game.definition.is_zero_sum:
        payoffs = _centred(payoffs)
    if game.definition.payoff == "score":
        return np.stack([payoffs / payoff_unit(game), np.zeros_like(payoffs)], axis=1)
    players = game.players
    margins = _centred(worlds.scores()) * players / (players - 1) + margins_to_gain
    return np.stack([payoffs, margins * network.predicts_margins], axis=1)


def _centred(values: NDArray[Any]) -> Any:
    """Each row less its mean. True values sum to 0 over the seats, so this removes some error."""
    return values - values.mean(axis=1, keepdims=True)


def _count_up(lengths: Integers) -> Integers:
    """For the lengths [2, 3], it gives [0, 1, 0, 1, 2]."""
    starts = np.cumsum(lengths) - lengths
    return np.arange(lengths.sum()) - np.repeat(starts, lengths)
