"""One simulation: down the tree, then the heuristic to the end of the game.

A node stands for a sequence of actions, whatever chance and the hidden facts did along the way.
Each simulation sees one determinized game, and chooses among the children that are legal in it.
"""

import math

from moondog.compiler import beyond, clear, local, mix, rule
from moondog.compiler.records import Array, Float64, Int16, Record, UInt8, UInt32, size_of, sized, table
from moondog.engine.chance import fraction
from moondog.engine.driver import Rules, advance, win_payoff
from moondog.engine.header import MAX_PLAYERS, Header, nth_legal
from moondog.engine.heuristics import Ratings, Temper, best_rated

NO_NODE = 0
MAX_DEPTH = 32
LONGEST_ROLLOUT = 2000  # decisions; a pack's games may be very long

DECISIVE_MARGIN = 20.0  # in points of score
RATING_VISITS = 30  # below the root, a rating counts as this many
EXPLORATION = 0.02


class Plan(Record):
    temper: Temper
    simulations: int
    candidates: int  # the most that race at the root
    root_rating_weight: float  # in place of the temper's, at the root
    nodes_used: int
    # How many bytes on from the plan each of these lies.
    style: int
    nodes: int
    world: int  # a State
    scratch: int  # a State


class Node(Record):
    """Nodes refer to each other by their place, in bytes on from the plan."""

    first_child: int
    next_sibling: int
    total: float  # of the utilities to the seat that took the action
    visits: UInt32
    action: Int16
    seat: UInt8


class _Path(Record):
    nodes: Array[int] = sized(MAX_DEPTH)
    utilities: Array[float] = sized(MAX_PLAYERS)
    turns: int  # how often the decider has changed


_NODE_BYTES = size_of(Node)
_SURE_MARGIN = 400  # its tanh is 1 to the last bit
_TANH: Array[float] = table([math.tanh(lead / DECISIVE_MARGIN) for lead in range(_SURE_MARGIN + 1)], Float64)


@rule
def node_at(plan: Plan, place: int) -> Node:
    return beyond(Node, plan, place)


@rule
def style_of(plan: Plan) -> Record:
    return beyond(Record, plan, plan.style)


@rule
def new_node(plan: Plan, seat: int, action: int) -> int:
    place = plan.nodes + plan.nodes_used * _NODE_BYTES
    plan.nodes_used += 1
    node = node_at(plan, place)
    clear(node)
    node.seat, node.action = seat, action
    return place


@rule
def _utility(plan: Plan, state: Header, seat: int) -> float:
    """Between -1 and 1. The margin says far more about a move than the bare result does."""
    if state.truncated and not state.ranked:
        return 0.0
    best_rival = -(1 << 31)
    for other in range(state.players):
        if other != seat:
            best_rival = max(best_rival, state.scores[other])
    lead, winning = state.scores[seat] - best_rival, plan.temper.weight_of_winning
    margin = _TANH[min(lead, _SURE_MARGIN)] if lead >= 0 else -_TANH[min(-lead, _SURE_MARGIN)]
    return (1 - winning) * margin + winning * win_payoff(state, seat)


@rule
def _child(plan: Plan, parent: Node, seat: int, action: int) -> int:
    place = parent.first_child
    while place != NO_NODE and (node_at(plan, place).action != action or node_at(plan, place).seat != seat):
        place = node_at(plan, place).next_sibling
    return place


@rule
def _tally(plan: Plan, parent: Node, seat: int) -> tuple[float, int]:
    """The utility and the visits of all that a seat has tried here."""
    total, visits, place = 0.0, 0, parent.first_child
    while place != NO_NODE:
        child = node_at(plan, place)
        if child.seat == seat:
            total, visits = total + child.total, visits + child.visits
        place = child.next_sibling
    return total, visits


@rule
def _select(rules: Rules, plan: Plan, state: Header, parent: Node) -> int:
    """The action with the best estimate plus a bonus for being little tried.

    An estimate starts from the heuristic's rating and moves towards the mean result as visits come in.
    """
    ratings = local(Ratings)
    top_rating = ratings.of[best_rated(rules, state, style_of(plan), ratings, 0)]
    total, visits = _tally(plan, parent, state.player)
    usual, reach = total / max(visits, 1), EXPLORATION * math.sqrt(visits)
    choice, best = -1, -math.inf
    for nth in range(state.legal_count):
        action = nth_legal(state, nth)
        place, surplus, tries = _child(plan, parent, state.player, action), 0.0, 0
        if place != NO_NODE:
            tries = node_at(plan, place).visits
            surplus = node_at(plan, place).total - tries * usual
        value = (surplus + plan.temper.rating_weight * (ratings.of[action] - top_rating) + reach) / (
            tries + RATING_VISITS
        )
        if value > best:
            choice, best = action, value
    return choice


@rule
def _play(rules: Rules, state: Header, path: _Path, action: int) -> None:
    """Gives each turn its own stretch of the chance stream.

    Otherwise one extra roll would change every later one, and two simulations of the same
    determinized game would share no luck.
    """
    seat = state.player
    advance(rules, state, action)
    if state.player != seat:
        path.turns += 1
        state.chance.drawn = path.turns << 32


@rule
def _rollout_action(rules: Rules, plan: Plan, state: Header, whim: float, key: int, turn: int) -> int:
    """A rival that played exactly as the heuristic does would invite tricks that work on nobody else."""
    ratings, mood = local(Ratings), mix(key, turn)
    choice, best = best_rated(rules, state, style_of(plan), ratings, mix(key, state.decisions)), -math.inf
    if whim > 0:
        for nth in range(state.legal_count):
            action = nth_legal(state, nth)
            rating = ratings.of[action] + whim * fraction(mix(mood, action))
            if rating > best:
                choice, best = action, rating
    return choice


@rule
def simulate(rules: Rules, plan: Plan, state: Header, start: int, key: int) -> None:
    """Plays the action of the node `start`, and all that follows. Adds at most one node."""
    path, depth, place, added = local(_Path), 0, start, False
    while True:
        node = node_at(plan, place)
        path.nodes[depth] = place
        depth += 1
        _play(rules, state, path, node.action)
        if state.over or added or depth == MAX_DEPTH:
            break
        action = _select(rules, plan, state, node)
        place = _child(plan, node, state.player, action)
        if place == NO_NODE:
            place, added = new_node(plan, state.player, action), True
            node_at(plan, place).next_sibling, node.first_child = node.first_child, place
    for _ in range(LONGEST_ROLLOUT):
        if state.over:
            break
        whim = 0.0 if state.player == node_at(plan, start).seat else plan.temper.rival_whim
        _play(rules, state, path, _rollout_action(rules, plan, state, whim, key, path.turns))
    for seat in range(state.players):
        path.utilities[seat] = _utility(plan, state, seat)
    for index in range(depth):
        node = node_at(plan, path.nodes[index])
        node.visits += 1
        node.total += path.utilities[node.seat]
