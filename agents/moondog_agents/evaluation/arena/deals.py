"""The unit of work in the arena: some deals, each played in every rotation of a line-up.

A deal is a game's seed, which fixes its setup and its chance events. Giving every agent every seat of the same deal,
as in duplicate bridge, takes most of that variance out of a comparison.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moondog import BatchAgent, Game
from moondog.agents import SeatedGames
from moondog.rng import Purpose, mix

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class GameRecord:
    """One finished game. Stepping `game.new_state(seed)` through `actions` plays it again.

    Attributes:
        seed: The seed of its deal.
        seating: The index of the agent in each seat.
        actions: Every action that was taken, in order.
        scores: The final score of each seat.
        returns: The payoff of each seat.
        truncated: Whether it was cut short, and did not end by the rules.
    """

    seed: int
    seating: list[int]
    actions: list[int]
    scores: list[int]
    returns: list[float]
    truncated: bool

    def win_share(self, seat: int) -> float:
        """Returns a seat's share of the win, from 0 to 1. Ties are split.

        In version 0 of a game, a truncated game is a tie between all.

        Args:
            seat: From 0 to the number of players less one.
        """
        best = max(self.returns)
        return (self.returns[seat] == best) / self.returns.count(best)

    def won_outright(self, seat: int) -> bool:
        """Returns whether a seat won alone, in a game that ended by the rules.

        Args:
            seat: From 0 to the number of players less one.
        """
        return self.win_share(seat) == 1 and not self.truncated


@dataclass(frozen=True)
class Deal:
    """A seed, and who plays it.

    Attributes:
        seed: The seed of its games.
        line_up: The index of the agent in each seat of its first game, or with `sides` on each side.
        rotated: Whether every rotation of the line-up is played, or only the first.
        streams: For each agent, the number of its random stream. Without these, that is its index.
        sides: The side of each seat, if one agent is to have all the seats of a side.
    """

    seed: int
    line_up: tuple[int, ...]
    rotated: bool = True
    streams: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()

    @property
    def seatings(self) -> list[tuple[int, ...]]:
        """The seating of each of its games. A line-up of one agent has only one."""
        turns = len(self.line_up) if self.rotated and len(set(self.line_up)) > 1 else 1
        rotations = [self.line_up[-turn:] + self.line_up[:-turn] for turn in range(turns)]
        return [tuple(rotation[side] for side in self.sides) for rotation in rotations] if self.sides else rotations


@dataclass(frozen=True)
class Played:
    """The games of some deals, and what they cost.

    Attributes:
        records: The games, with the rotations of a deal together.
        seconds: The time that each agent spent deciding.
        decisions: How many decisions each agent made.
        fallbacks: How many of those were made at random, since a language model named no choice.
    """

    records: list[GameRecord]
    seconds: list[float]
    decisions: list[int]
    fallbacks: list[int]

    def ms_per_decision(self, agent: int) -> float:
        return 1000 * self.seconds[agent] / max(1, self.decisions[agent])

    @classmethod
    def joined(cls, parts: Sequence["Played"]) -> "Played":
        """Returns the parts' games in order, with each agent's costs added up."""
        return cls(
            records=[record for part in parts for record in part.records],
            seconds=_totals(part.seconds for part in parts),
            decisions=_totals(part.decisions for part in parts),
            fallbacks=_totals(part.fallbacks for part in parts),
        )


def _totals(rows: Iterable[Sequence[Any]]) -> list[Any]:
    return [sum(column) for column in zip(*rows, strict=True)]


class Pool(NamedTuple):
    """Other processes, which have been given a game and its agents.

    Attributes:
        submit: Starts a unit of work. It returns a function that waits for the result.
        size: Returns how many units the pool can play at once now.
    """

    submit: Callable[[Sequence[Deal]], Callable[[], Played]]
    size: Callable[[], int]


def deal_seed(seed: int, number: int) -> int:
    return mix(mix(seed, Purpose.MATCH), number)


def circular_orders(players: int) -> list[tuple[int, ...]]:
    """Returns every order round a table. Rotations keep an agent's neighbours, who can matter as much as its seat."""
    return [(0, *others) for others in itertools.permutations(range(1, players))]


def play_deals(game: Game, agents: Sequence[BatchAgent], deals: Sequence[Deal]) -> Played:
    """Plays every rotation of these deals, all side by side."""
    seeds = np.array([deal.seed for deal in deals for _ in deal.seatings], np.int64)
    seating = np.array([seats for deal in deals for seats in deal.seatings], np.int64)
    streams = np.array([_streams(deal, seats) for deal in deals for seats in deal.seatings], np.int64)
    owners, seating_of_copies = _isolated(agents, seeds, seating)
    games = SeatedGames(game, [agents[owner].fresh() for owner in owners], len(seeds))
    seconds = [0.0] * len(agents)
    decisions = [0] * len(agents)
    taken: list[tuple[Integers, Integers]] = []

    def on_choice(copy: int, rows: Integers, actions: Integers, elapsed: float) -> None:
        seconds[owners[copy]] += elapsed
        decisions[owners[copy]] += len(rows)
        taken.append((rows, actions))

    all_rows = np.arange(len(seeds))
    games.deal(all_rows, seeds, seating_of_copies, streams)
    for agent in games.agents:
        agent.warm_up()
    games.play(all_rows, on_choice)

    records = []
    for row, (actions, end) in enumerate(zip(_actions_by_game(taken), games.positions, strict=True)):
        record = GameRecord(
            seed=int(seeds[row]),
            seating=seating[row].tolist(),
            actions=actions.tolist(),
            scores=end.scores().tolist(),
            returns=end.returns().tolist(),
            truncated=end.truncated,
        )
        records.append(record)
    fallbacks = [0] * len(agents)
    for owner, agent in zip(owners, games.agents, strict=True):
        fallbacks[owner] += agent.fallbacks
    return Played(records, seconds, decisions, fallbacks)


def _actions_by_game(taken: Sequence[tuple[Integers, Integers]]) -> list[Integers]:
    """Sorts batches of (rows, actions) into the actions of each row, in the order in which they were taken."""
    rows = np.concatenate([batch_rows for batch_rows, _ in taken])
    actions = np.concatenate([batch_actions for _, batch_actions in taken])
    ends = np.cumsum(np.bincount(rows))
    return np.split(actions[np.argsort(rows, kind="stable")], ends[:-1])


def _isolated(agents: Sequence[BatchAgent], seeds: Integers, seating: Integers) -> tuple[list[int], Integers]:
    """Seats copies of the agents so that none plays two games of one deal, since each shows facts hidden in the other.

    It gives the agent that each copy is of, and the seating by copies. An agent that isolates games needs only one.
    """
    times_seen: Counter[int] = Counter()
    wanted = []  # for each seat of each game: its agent, and which copy of that agent
    for seed, seats in zip(seeds.tolist(), seating.tolist(), strict=True):
        wanted += [(agent, 0 if agents[agent].isolates_games else times_seen[seed]) for agent in seats]
        times_seen[seed] += 1
    copies, copy_in_seat = np.unique(wanted, axis=0, return_inverse=True)
    return copies[:, 0].tolist(), copy_in_seat.reshape(seating.shape)


def _streams(deal: Deal, seating: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(deal.streams[agent] for agent in seating) if deal.streams else seating
