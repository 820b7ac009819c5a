"""The choice at the root of `mcts`: a form of successive elimination (Even-Dar, Mannor and Mansour, 2006).

The candidates are the few actions with the highest prior, which is the heuristic's rating plus any bonus. A candidate's
standing is its prior plus the sum of its simulations' utilities. Each round simulates every candidate once, and then
eliminates those that are unlikely to catch up. Where the paper has confidence bounds, this has a tuned threshold that
shrinks with the budget. The search ends when one candidate is left, which may be before the first round.

With a few hundred simulations, chance would drown the differences between actions. So all candidates of a round are
simulated in the same determinization, with common random numbers (Veness, Lanctot and Bowling, 2011).
"""

import math

from moondog.compiled import Rules, States, Unit, beyond, copy_bytes, determinize, mix, pack_of, rate, rng_key_of
from moondog.kit import Array, Header, Ratings, Record, local, nth_legal, rule, sized
from moondog_agents.searches.tree import Workspace, new_node, node_at, simulate, style_of

MAX_CANDIDATES = 64

unit = Unit("mcts")


class _Candidates(Record):
    """The actions that are still in the running, the highest standing first. The last place is spare, for sorting."""

    count: int
    nodes: Array[int] = sized(MAX_CANDIDATES + 1)
    actions: Array[int] = sized(MAX_CANDIDATES + 1)
    standings: Array[float] = sized(MAX_CANDIDATES + 1)


@unit.kernel(by_row=True)
def search_each(
    row: int, rules: Rules, states: States, workspace: Workspace, prior_bonus: Array[Ratings], actions: Array[int]
) -> None:
    """The rows run one after another, so they can share the workspace."""
    state = states[row]
    actions[row] = -1 if state.over else _search(rules, state, workspace, prior_bonus[row], rng_key_of(state))


@rule
def _search(rules: Rules, state: Header, workspace: Workspace, prior_bonus: Ratings, key: int) -> int:
    """The best action. `state` itself is only ever copied."""
    candidates = local(_Candidates)
    world = beyond(Header, workspace, workspace.world_offset)
    scratch = beyond(Header, workspace, workspace.scratch_offset)
    _determinize_into(rules, state, world, key)
    _pick_candidates(rules, workspace, world, prior_bonus, candidates)
    simulations_left = workspace.simulations
    _eliminate(workspace, candidates, simulations_left)
    while candidates.count > 1:
        round_key = mix(key, simulations_left)
        _determinize_into(rules, state, world, round_key)
        for place in range(candidates.count):
            copy_bytes(scratch, world, rules.state_bytes)
            node = node_at(workspace, candidates.nodes[place])
            total_before = node.total_utility
            simulate(rules, workspace, scratch, candidates.nodes[place], round_key)
            candidates.standings[place] += node.total_utility - total_before
        simulations_left -= candidates.count
        for place in range(1, candidates.count):
            _move_up(candidates, place)
        _eliminate(workspace, candidates, simulations_left)
    return candidates.actions[0]


@rule
def _determinize_into(rules: Rules, state: Header, world: Header, key: int) -> None:
    copy_bytes(world, state, rules.state_bytes)
    determinize(rules, world, state.player, key)


@rule
def _pick_candidates(
    rules: Rules, workspace: Workspace, world: Header, prior_bonus: Ratings, candidates: _Candidates
) -> None:
    """Keeps the actions with the highest priors, and starts a new tree with a node for each."""
    ratings = local(Ratings)
    rate(world, pack_of(rules, world), style_of(workspace), ratings)
    for nth in range(world.legal_count):
        action = nth_legal(world, nth)
        last = candidates.count
        candidates.actions[last] = action
        candidates.standings[last] = workspace.root_rating_weight * ratings.of[action] + prior_bonus.of[action]
        _move_up(candidates, last)
        candidates.count = min(last + 1, workspace.candidates)
    workspace.nodes_used = 0
    for place in range(candidates.count):
        candidates.nodes[place] = new_node(workspace, world.player, candidates.actions[place])


@rule
def _eliminate(workspace: Workspace, candidates: _Candidates, simulations_left: int) -> None:
    """Drops the last candidate for as long as the remaining rounds are unlikely to close its gap to the first.

    A sum of noisy utilities strays with the square root of their number. With no round left, only the first remains.
    """
    while candidates.count > 1:
        rounds_left = simulations_left // candidates.count
        gap = candidates.standings[0] - candidates.standings[candidates.count - 1]
        if gap < workspace.temper.elimination_margin * math.sqrt(rounds_left):
            return
        candidates.count -= 1


@rule
def _move_up(candidates: _Candidates, place: int) -> None:
    """One step of an insertion sort: it moves a candidate ahead of those with lower standings."""
    nodes = candidates.nodes
    actions = candidates.actions
    standings = candidates.standings
    while place > 0 and standings[place] > standings[place - 1]:
        ahead = place - 1
        nodes[place], nodes[ahead] = nodes[ahead], nodes[place]
        actions[place], actions[ahead] = actions[ahead], actions[place]
        standings[place], standings[ahead] = standings[ahead], standings[place]
        place = ahead
