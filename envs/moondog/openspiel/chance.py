"""Turns the chance inside one step, or inside the deal, into OpenSpiel's chance nodes. There are three kinds.

- Each draw of the rules is a node with its exact outcomes, if the step has few enough of those.
- A step with more, such as a shuffle, has four nodes that pick a seed for all of its draws.
- Where some facts are hidden from every seat alike, a state must not hold them, or a search would learn them by
  cloning. So the step is tried in a sample of worlds, and has one node with the results that differ.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from moondog.compiler import mix
from moondog.engine.chance import LONGEST_SCRIPT, Script
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.positions import Positions
from moondog.engine.state import State
from moondog.kit.knowledge import World

MOST_OUTCOMES = 256  # of one node
SEED_NODES = 4
WORLDS = 64
MOST_NODES = 32 + SEED_NODES  # in one step, since an exact node has at least two outcomes

Outcomes = list[tuple[int, float]]


@dataclass(frozen=True)
class Pending:
    """A step or a deal that waits for chance. It depends on nothing that the history does not show.

    Attributes:
        start: The position, or None for the deal.
        action: The action that has been chosen there.
        luck: A hash of the history.
        draws: The outcomes of the exact nodes so far.
        seed_nodes: How many nodes of a seed are still to come.
    """

    start: State | None
    action: int
    luck: int
    draws: tuple[int, ...] = ()
    seed_nodes: int = 0


class Node(NamedTuple):
    """A chance node. `is_sampled` says that its outcomes are the numbers of worlds."""

    pending: Pending
    outcomes: Outcomes
    is_sampled: bool = False

    def __deepcopy__(self, memo: object) -> "Node":
        return self  # it never changes, and OpenSpiel copies a state deeply to clone it


def begin(game: Game, start: State | None, action: int, luck: int) -> Node | World:
    """Returns the first chance node of an action or of the deal. If there is none, it returns the result."""
    pending = Pending(start, action, luck)
    if start is None:
        return _seed_node(replace(pending, seed_nodes=SEED_NODES)) if len(game.packs) > 1 else _exact(game, pending)
    worlds = _unseen_worlds(start, luck)
    if worlds is None:
        return _exact(game, pending)
    worlds.step(np.full(WORLDS, action))
    results = list(zip(*(_known(worlds, seat) for seat in range(game.players)), strict=True))
    outcomes = [(results.index(result), count / WORLDS) for result, count in Counter(results).items()]
    return Node(pending, outcomes, is_sampled=True) if len(outcomes) > 1 else _in_world(pending, 0)


def go_on(game: Game, node: Node, outcome: int) -> Node | World:
    """Returns what follows one of a node's outcomes."""
    pending = node.pending
    if node.is_sampled:
        return _in_world(pending, outcome)
    if not pending.seed_nodes:
        return _exact(game, replace(pending, draws=(*pending.draws, outcome)))
    pending = replace(pending, luck=mix(pending.luck, outcome), seed_nodes=pending.seed_nodes - 1)
    if pending.seed_nodes:
        return _seed_node(pending)
    if pending.start is None and not pending.draws:  # a mixture draws its pack from the seed too
        events: list[Event] = []
        return World(game.new_state(pending.luck, events), events)
    world, _ = _scripted(game, pending)
    return world


def _exact(game: Game, pending: Pending) -> Node | World:
    """Plays the step with the draws so far, to learn whether another follows."""
    world, script = _scripted(game, pending)
    if script.length == len(pending.draws):
        return world
    counts = list(script.counts)[: min(script.length, LONGEST_SCRIPT)]
    if max(counts) > MOST_OUTCOMES or math.prod(counts) > MOST_OUTCOMES**SEED_NODES:
        return _seed_node(replace(pending, seed_nodes=SEED_NODES))
    return Node(pending, _uniform(counts[len(pending.draws)]))


def _seed_node(pending: Pending) -> Node:
    return Node(pending, _uniform(MOST_OUTCOMES))


def _uniform(count: int) -> Outcomes:
    return [(outcome, 1 / count) for outcome in range(count)]


def _scripted(game: Game, pending: Pending) -> tuple[World, Script]:
    script = Script()
    script.key = pending.luck
    script.dictated = len(pending.draws)
    for index, outcome in enumerate(pending.draws):
        script.outcomes[index] = outcome
    if pending.start is None:
        state = State(game, game.definition.state())
        state._record.players = game.players
        kernel = game._kernels.finish_deal
    else:
        state = pending.start.clone()
        kernel = game._kernels.step
    events: list[Event] = []
    if not state._logged(kernel, pending.action, events, script):
        raise state._fault()
    state._record.seed = -1 - pending.luck  # no seed deals this game
    return World(state, events), script


def _unseen_worlds(start: State, luck: int) -> Positions | None:
    """Returns positions in which all that is hidden is redrawn, or None if nothing is, or if some seat knows of it."""
    game = start.game
    if not game.definition.has_hidden_facts:
        return None
    seeds = [_world_seed(luck, number) for number in range(WORLDS)]
    worlds = game.stack([start])[np.zeros(WORLDS, np.int64)].determinize(seed=seeds)
    if (worlds.keys() == start.key()).all():
        return None
    for seat in range(game.players):
        if seat != start.current_player and set(_known(worlds, seat)) != {start.determinize(seat, 0).key()}:
            return None
    return worlds


def _known(worlds: Positions, seat: int) -> Any:
    """A hash of all that a seat knows in each world."""
    return worlds.determinize(seat, np.zeros(len(worlds), np.int64)).keys().tolist()


def _world_seed(luck: int, number: int) -> int:
    return (luck + number) % 2**63


def _in_world(pending: Pending, number: int) -> World:
    assert pending.start is not None
    world = pending.start.determinize(pending.start._record.player, _world_seed(pending.luck, number))
    return World.after(world, pending.action)
