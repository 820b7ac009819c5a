"""The choice at the root: a race between the heuristic's best few actions.

With a few hundred simulations, luck would drown the differences between actions. So each lap runs
every candidate in the same determinized game, and a candidate drops out once it is too far behind to
catch up. The heuristic's ratings, and any advice, are the head starts.
"""

import math

from moondog.compiler import Unit, beyond, copy_bytes, local, mix, rule
from moondog.compiler.records import Array, Record, sized
from moondog.engine import choosers
from moondog.engine.driver import Rules, determinize, pack_of
from moondog.engine.header import Header, nth_legal
from moondog.engine.heuristics import Ratings, rate
from moondog.engine.kernels import Ints, States
from moondog_agents.search.tree import Plan, new_node, node_at, simulate, style_of

MAX_CANDIDATES = 64


class _Race(Record):
    """The candidates, the leader first."""

    count: int
    nodes: Array[int] = sized(MAX_CANDIDATES + 1)
    actions: Array[int] = sized(MAX_CANDIDATES + 1)
    standings: Array[float] = sized(MAX_CANDIDATES + 1)


@rule
def _promote(race: _Race, place: int) -> None:
    while place > 0 and race.standings[place] > race.standings[place - 1]:
        ahead = place - 1
        race.nodes[place], race.nodes[ahead] = race.nodes[ahead], race.nodes[place]
        race.actions[place], race.actions[ahead] = race.actions[ahead], race.actions[place]
        race.standings[place], race.standings[ahead] = race.standings[ahead], race.standings[place]
        place = ahead


@rule
def _line_up(rules: Rules, plan: Plan, world: Header, advice: Ratings, race: _Race) -> None:
    ratings = local(Ratings)
    rate(world, pack_of(rules, world), style_of(plan), ratings)
    for nth in range(world.legal_count):
        action = nth_legal(world, nth)
        race.actions[race.count] = action
        race.standings[race.count] = plan.root_rating_weight * ratings.of[action] + advice.of[action]
        _promote(race, race.count)
        race.count = min(race.count + 1, plan.candidates)
    plan.nodes_used = 0
    for place in range(race.count):
        race.nodes[place] = new_node(plan, world.player, race.actions[place])


@rule
def _drop_stragglers(plan: Plan, race: _Race, simulations_left: int) -> None:
    """The gap that luck can close grows with the root of the laps that are left."""
    while race.count > 1:
        laps_left = simulations_left // race.count
        if race.standings[0] - race.standings[race.count - 1] < plan.temper.luck_per_lap * math.sqrt(laps_left):
            return
        race.count -= 1


@rule
def _deal_world(rules: Rules, state: Header, world: Header, key: int) -> None:
    copy_bytes(world, state, rules.state_bytes)
    determinize(rules, world, state.player, key)


@rule
def _run_race(rules: Rules, state: Header, plan: Plan, advice: Ratings, luck: int) -> int:
    """`state` itself is only ever copied and determinized."""
    race, world, scratch = local(_Race), beyond(Header, plan, plan.world), beyond(Header, plan, plan.scratch)
    _deal_world(rules, state, world, luck)
    _line_up(rules, plan, world, advice, race)
    left = plan.simulations
    _drop_stragglers(plan, race, left)
    while race.count > 1:
        key = mix(luck, left)
        _deal_world(rules, state, world, key)
        for place in range(race.count):
            node = node_at(plan, race.nodes[place])
            before = node.total
            copy_bytes(scratch, world, rules.state_bytes)
            simulate(rules, plan, scratch, race.nodes[place], key)
            race.standings[place] += node.total - before
        left -= race.count
        for place in range(1, race.count):
            _promote(race, place)
        _drop_stragglers(plan, race, left)
    return race.actions[0]


def _choose(rules: Rules, state: Header, plan: Plan, luck: int) -> int:
    return _run_race(rules, state, plan, local(Ratings), luck)


unit = Unit("mcts", {choosers.choose: _choose})


@unit.kernel(by_row=True)
def choose_advised(
    index: int, rules: Rules, states: States, rows: Ints, plan: Plan, advice: Array[Ratings], luck: Ints, actions: Ints
) -> None:
    """Advice is in utility, summed over simulations."""
    actions[index] = _run_race(rules, states[rows[index]], plan, advice[index], luck[index])
