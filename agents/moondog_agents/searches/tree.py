"""One simulation of `mcts`: selection, expansion, a rollout and the backup.

The tree is open-loop: a node stands for a sequence of actions, whatever chance and the hidden facts did along the way.
Each simulation sees one determinization, and selects among the actions that are legal in it. The heuristic's ratings
steer selection as a progressive bias (Chaslot and others, 2008), and the heuristic plays the rollout. Each node sums
the utility of the seat that took its action, as in max^n (Luckhardt and Irani, 1986), so any number of seats can play.

With a few hundred simulations, the bias is far stronger than the exploration. So below the root the tree branches only
where ratings are nearly tied, or where determinizations differ. Most of the search's gain comes from the root.

Compiled code has no allocator and keeps no addresses. So all memory is one `Workspace`, and an offset is a number of
bytes from its start.
"""

import math

from moondog.compiled import Float64, Rules, advance, best_rated, beyond, fraction, mix, size_of, win_payoff
from moondog.kit import (
    MAX_PLAYERS,
    Array,
    Header,
    Int16,
    Ratings,
    Record,
    Temper,
    UInt8,
    UInt32,
    clear,
    local,
    nth_legal,
    rule,
    sized,
    table,
)

NO_NODE = 0
MAX_DEPTH = 32
LONGEST_ROLLOUT = 2000  # decisions, since a pack's games may be very long

LEAD_SCALE = 20.0  # the lead over the best opponent, in points, whose utility is tanh(1)
DAMPING_VISITS = 30  # added to an action's visits in selection, so that its first few results count for less
EXPLORATION = 0.02


class Workspace(Record):
    """The settings of a search. Its working memory follows in the same block, at these offsets."""

    temper: Temper
    simulations: int
    candidates: int  # the most actions that are simulated at the root
    root_rating_weight: float  # it takes the place of `temper.rating_weight` at the root
    score_unit: float  # the score whose utility is 1, in a game whose payoff is the score; otherwise 0
    nodes_used: int
    style_offset: int  # the heuristic's weights
    nodes_offset: int  # an array of nodes
    world_offset: int  # a state: the determinization of this round
    scratch_offset: int  # a state: the copy of it that a simulation plays in


class Node(Record):
    """An action of one seat. Its children are a linked list, and each link is an offset or NO_NODE."""

    first_child: int
    next_sibling: int
    total_utility: float  # to the seat that took the action
    visits: UInt32
    action: Int16
    seat: UInt8


class _Path(Record):
    """What one simulation has been through."""

    nodes: Array[int] = sized(MAX_DEPTH)
    depth: int
    turns: int  # how often the seat that decides has changed
    utilities: Array[float] = sized(MAX_PLAYERS)


_NODE_BYTES = size_of(Node)
# Compiled rules have no tanh, so it is a lookup table. At this lead it is 1 to the last bit.
_LARGEST_LEAD = 400
_TANH: Array[float] = table([math.tanh(lead / LEAD_SCALE) for lead in range(_LARGEST_LEAD + 1)], Float64)


@rule
def simulate(rules: Rules, workspace: Workspace, state: Header, start: int, key: int) -> None:
    """Plays the action of the node at offset `start` and the rest of the game, in `state`, and records the result."""
    path = local(_Path)
    _descend(rules, workspace, state, start, path)
    _roll_out(rules, workspace, state, node_at(workspace, start).seat, key, path)
    _back_up(workspace, state, path)


@rule
def _descend(rules: Rules, workspace: Workspace, state: Header, start: int, path: _Path) -> None:
    """Selection and expansion: it follows the tree until it has added one node and played that node's action."""
    offset = start
    is_new = False
    while True:
        node = node_at(workspace, offset)
        path.nodes[path.depth] = offset
        path.depth += 1
        _play(rules, state, path, node.action)
        if state.over or is_new or path.depth == MAX_DEPTH:
            return
        action = _select(rules, workspace, state, node)
        offset = _find_child(workspace, node, state.player, action)
        if offset == NO_NODE:
            offset = new_node(workspace, state.player, action)
            node_at(workspace, offset).next_sibling = node.first_child
            node.first_child = offset
            is_new = True


@rule
def _select(rules: Rules, workspace: Workspace, state: Header, parent: Node) -> int:
    """The action with the highest sum of its advantage, its rating and a small bonus, shrunk by its visits.

    The advantage is over the mean of all that this seat has tried here, so it is 0 until two actions have been tried.
    `rating_weight` sets the rating against that evidence. Opponents select in the same way, and get no noise here.
    """
    ratings = local(Ratings)
    top_rating = ratings.of[best_rated(rules, state, style_of(workspace), ratings, 0)]
    seat_utility, seat_visits = _sum_children(workspace, parent, state.player)
    baseline = seat_utility / max(seat_visits, 1)
    exploration = EXPLORATION * math.sqrt(seat_visits)
    best_action = -1
    best_score = -math.inf
    for nth in range(state.legal_count):
        action = nth_legal(state, nth)
        offset = _find_child(workspace, parent, state.player, action)
        visits = 0
        total_advantage = 0.0
        if offset != NO_NODE:
            visits = node_at(workspace, offset).visits
            total_advantage = node_at(workspace, offset).total_utility - visits * baseline
        prior = workspace.temper.rating_weight * (ratings.of[action] - top_rating)
        score = (total_advantage + prior + exploration) / (visits + DAMPING_VISITS)
        if score > best_score:
            best_action = action
            best_score = score
    return best_action


@rule
def _roll_out(rules: Rules, workspace: Workspace, state: Header, searcher: int, key: int, path: _Path) -> None:
    """The heuristic plays every seat. Opponents that played it exactly would invite tricks that work on nobody else."""
    for _ in range(LONGEST_ROLLOUT):
        if state.over:
            return
        noise = 0.0 if state.player == searcher else workspace.temper.opponent_noise
        _play(rules, state, path, _rollout_action(rules, workspace, state, noise, key, path.turns))


@rule
def _rollout_action(rules: Rules, workspace: Workspace, state: Header, noise: float, key: int, turn: int) -> int:
    """The best action once up to `noise` is added to each rating. An action keeps its noise for a whole turn."""
    ratings = local(Ratings)
    best_action = best_rated(rules, state, style_of(workspace), ratings, mix(key, state.decisions))
    if noise > 0:
        turn_key = mix(key, turn)
        best_rating = -math.inf
        for nth in range(state.legal_count):
            action = nth_legal(state, nth)
            rating = ratings.of[action] + noise * fraction(mix(turn_key, action))
            if rating > best_rating:
                best_action = action
                best_rating = rating
    return best_action


@rule
def _play(rules: Rules, state: Header, path: _Path, action: int) -> None:
    """Takes an action, and starts each turn at its own place in the stream of chance.

    Otherwise one extra roll would shift every later one, and two simulations of the same determinization would soon
    have no random numbers in common. A turn begins here with the first decision of another seat, so anything that is
    drawn before that decision still belongs to the last turn.
    """
    seat = state.player
    advance(rules, state, action)
    if state.player != seat:
        path.turns += 1
        state.chance.drawn = path.turns << 32


@rule
def _back_up(workspace: Workspace, state: Header, path: _Path) -> None:
    for seat in range(state.players):
        path.utilities[seat] = _utility(workspace, state, seat)
    for index in range(path.depth):
        node = node_at(workspace, path.nodes[index])
        node.visits += 1
        node.total_utility += path.utilities[node.seat]


@rule
def _utility(workspace: Workspace, state: Header, seat: int) -> float:
    """A blend of the result and the lead over the best opponent, from -1 to 1. The lead is far less noisy.

    A rollout that has stopped at `LONGEST_ROLLOUT` has no result, so it is valued by its lead alone. Where the payoff
    is the score, the utility is in proportion to that, and owes nothing to the other seats'.
    """
    if workspace.score_unit > 0:
        return state.scores[seat] / workspace.score_unit
    if state.truncated and not state.ranked:  # it was cut off without a result
        return 0.0
    best_opponent = -(1 << 31)
    for other in range(state.players):
        if other != seat:
            best_opponent = max(best_opponent, state.scores[other])
    lead = state.scores[seat] - best_opponent
    squashed = _TANH[min(lead, _LARGEST_LEAD)] if lead >= 0 else -_TANH[min(-lead, _LARGEST_LEAD)]
    win_weight = workspace.temper.win_weight
    return (1 - win_weight) * squashed + win_weight * win_payoff(state, seat)


@rule
def node_at(workspace: Workspace, offset: int) -> Node:
    return beyond(Node, workspace, offset)


@rule
def style_of(workspace: Workspace) -> Record:
    return beyond(Record, workspace, workspace.style_offset)


@rule
def new_node(workspace: Workspace, seat: int, action: int) -> int:
    """The offset of a node that has no visits and no links yet."""
    offset = workspace.nodes_offset + workspace.nodes_used * _NODE_BYTES
    workspace.nodes_used += 1
    node = node_at(workspace, offset)
    clear(node)
    node.seat = seat
    node.action = action
    return offset


@rule
def _find_child(workspace: Workspace, parent: Node, seat: int, action: int) -> int:
    """Its offset, or NO_NODE. Chance may decide who moves next, so a child is known by its seat too."""
    offset = parent.first_child
    while offset != NO_NODE:
        child = node_at(workspace, offset)
        if child.action == action and child.seat == seat:
            break
        offset = child.next_sibling
    return offset


@rule
def _sum_children(workspace: Workspace, parent: Node, seat: int) -> tuple[float, int]:
    """The total utility and the visits of all that a seat has tried here."""
    utility = 0.0
    visits = 0
    offset = parent.first_child
    while offset != NO_NODE:
        child = node_at(workspace, offset)
        if child.seat == seat:
            utility += child.total_utility
            visits += child.visits
        offset = child.next_sibling
    return utility, visits
