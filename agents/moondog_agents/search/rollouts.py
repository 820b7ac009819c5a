"""Search with a network alone: its policy plays short rollouts, and its values judge them.

The likeliest few actions race. Each is played in the same determinized games with the same luck, and after each lap
the worse half drops out. A lap of all games at once is a few calls of the network.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog.engine.devices import Host
from moondog.engine.header import MAX_PLAYERS
from moondog.engine.position_kernels import SIT
from moondog.engine.positions import Positions
from moondog.engine.rows import Integers, Rows
from moondog.seats.actors import Actor, softmax
from moondog_agents.networks.network import POINT, Floats, Network

MOST_AT_ONCE = 8192  # rollouts, which bounds the memory that a large budget takes


class Scheme(NamedTuple):
    candidates: int = 8
    least_chance: float = 0.005  # of a candidate, as a share of the favourite's
    depth: int = 6  # decisions in a rollout, at most
    fading: float = 0.8  # each later value on the way counts as in a lambda-return
    sharpness: float = 1.5  # multiplies the logits in a rollout
    prior_weight: float = 0.02  # of the log of an action's chance, in value
    lead_weight: float = 0.05  # of a point of the final lead, if the network predicts it


class RolloutSearch(Actor):
    games_at_once = 16

    def __init__(self, network: Network, simulations: int, scheme: Scheme | None = None) -> None:
        """A simulation is one position that the network judges."""
        super().__init__(network.game)
        self.network, self.simulations, self.scheme = network, simulations, scheme or Scheme()
        self.weight_hashes = network._hashes()

    def choose(self, games: Rows, rows: Integers, luck: Integers) -> Integers:
        roots, chances = self.survey(games, rows)
        # A lap needs a simulation for each candidate.
        most = max(n for n in range(1, self.scheme.candidates + 1) if n * (n - 1).bit_length() <= self.simulations)
        actions, racing = self._line_up(chances, most)
        chances = np.take_along_axis(chances, actions, axis=1)
        head_start = self.scheme.prior_weight * np.log(np.where(racing, chances, 1))
        laps = np.maximum(np.ceil(np.log2(racing.sum(axis=1))), 1).astype(np.int64)
        depths = np.clip(self.simulations // (laps * racing.sum(axis=1)), 1, self.scheme.depth)
        totals, worlds = np.zeros(actions.shape), np.zeros(len(rows), np.int64)
        while (left := racing.sum(axis=1)).max() > 1:
            more = np.maximum(self.simulations // (laps * left * depths), 1) * (left > 1)
            totals += self._lap(roots, actions, racing, luck, worlds, more, depths)
            worlds += more
            standings = np.where(racing, totals / np.maximum(worlds, 1)[:, None] + head_start, -np.inf)
            racing &= np.argsort(-standings, axis=1, kind="stable").argsort(axis=1) < (left[:, None] + 1) // 2
        return actions[racing].astype(np.int64)

    def survey(self, games: Rows, rows: Integers) -> tuple[Positions, Floats]:
        """The rows' positions, and the policy's chance of each action there."""
        host = Host(games.game)
        roots = Positions(host, host.gather(games.bytes, rows))
        return roots, softmax(self.network(roots.observe())[0], roots.action_mask())

    def gains(self, roots: Positions, chances: Floats, luck: Integers) -> NDArray[np.float64]:
        """Each action's worth above the favourite's, from one lap. One that is left out counts as the worst."""
        actions, racing = self._line_up(chances, max(1, min(self.scheme.candidates, self.simulations)))
        left = racing.sum(axis=1)
        depths = np.clip(self.simulations // left, 1, self.scheme.depth)
        worlds = self.simulations // (left * depths) * (left > 1)
        totals = self._lap(roots, actions, racing, luck, np.zeros_like(worlds), worlds, depths)
        own = np.where(racing, totals - totals[:, :1], 0) / np.maximum(worlds, 1)[:, None]
        worst = own.min(axis=1, keepdims=True)
        gains = np.repeat(worst, chances.shape[1], axis=1)
        np.put_along_axis(gains, actions, np.where(racing, own, worst), axis=1)
        return gains

    def _line_up(self, chances: Floats, most: int) -> tuple[Integers, NDArray[np.bool_]]:
        """The likeliest actions, the favourite first, and which of them are likely enough to race."""
        actions = np.argsort(-chances, axis=1, kind="stable")[:, :most]
        theirs = np.take_along_axis(chances, actions, axis=1)
        return actions, theirs > self.scheme.least_chance * theirs[:, :1]

    def _lap(
        self,
        roots: Positions,
        actions: Integers,
        racing: NDArray[np.bool_],
        luck: Integers,
        past: Integers,
        worlds: Integers,
        depths: Integers,
    ) -> NDArray[np.float64]:
        """Each racing action's worth, summed over its root's next few worlds after those that are past."""
        totals, each = np.zeros(actions.shape), np.repeat(worlds, racing.sum(axis=1))
        root, place = np.repeat(np.nonzero(racing), each, axis=1)
        seeds = Rows(roots.game, len(roots), roots._states).mix_each(luck[root], past[root] + _counting(each))
        for start in range(0, len(root), MOST_AT_ONCE):
            some = slice(start, start + MOST_AT_ONCE)
            entry = root[some], place[some]
            np.add.at(totals, entry, self.roll_out(roots[entry[0]], actions[entry], seeds[some], depths[entry[0]]))
        if not np.isfinite(totals).all():
            raise ValueError("the network gives a value that is not a finite number")
        return totals

    def roll_out(self, starts: Positions, actions: Integers, seeds: Integers, depths: Integers) -> NDArray[np.float64]:
        """What each action is worth to the seat that takes it."""
        seats, players, scheme = starts.player, starts.game.players, self.scheme
        worlds = starts.determinize(seed=seeds)
        view, worth, weight = Rows(starts.game, len(worlds), worlds._states), np.zeros(len(worlds)), 1.0
        going, lead_weight = view.all, scheme.lead_weight * self.network._predicts_leads
        for depth in range(1, depths.max() + 1):
            worlds.step(actions)
            if (ended := view.over[going]).any():
                done = going[ended]
                payoffs = _above_the_mean(worlds[done].returns(), seats[done])
                worth[done] += weight * (payoffs + lead_weight * _lead(view.scores[done], seats[done]))
            if not len(going := going[~ended]):
                break
            logits, values = self.network._run(view.observe(going, view.deciders(going)))
            from_decider = values[:, :players] + (
                lead_weight / POINT * values[:, MAX_PLAYERS:][:, :players] if lead_weight else 0
            )
            own = _above_the_mean(from_decider, (seats[going] - view.player[going]) % players)
            own += lead_weight * _lead(view.scores[going], seats[going])
            last = depths[going] == depth
            worth[going] += weight * np.where(last, 1, 1 - scheme.fading) * own
            going, weight, actions = going[~last], weight * scheme.fading, np.full(len(worlds), SIT)
            actions[going] = _drawn(view, going, scheme.sharpness * logits[~last], view.mix_each(seeds[going], depth))
        return worth


def _above_the_mean(values: NDArray[Any], seats: Integers) -> Any:
    """Payoffs and leads sum to zero, so the other seats' values help to say what one seat's is."""
    return values[np.arange(len(values)), seats] - values.mean(axis=1)


def _lead(scores: NDArray[Any], seats: Integers) -> Any:
    return _above_the_mean(scores, seats) * scores.shape[1] / (scores.shape[1] - 1)


def _counting(lengths: Integers) -> Integers:
    """0, 1, ... up to each length in turn."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def _drawn(games: Rows, rows: Integers, logits: Floats, luck: Integers) -> Integers:
    actions = np.empty(len(rows), np.int64)
    if (
        games.game._kernels.pick_by_logits(
            len(rows), games.bytes, rows, np.ascontiguousarray(logits), luck, False, actions
        )
        >= 0
    ):
        raise ValueError("the network gives a logit that is not a finite number")
    return actions
