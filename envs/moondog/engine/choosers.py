"""The compiled ways to choose an action, which run on any device: at random, and by a game's heuristic."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from moondog import checks
from moondog.compiler import Unit, hook, local, mix
from moondog.compiler.records import Array, Record
from moondog.engine import driver
from moondog.engine.definition import Definition
from moondog.engine.driver import Fault, Rules
from moondog.engine.header import Header, is_legal
from moondog.engine.heuristics import DEFAULT_STYLE, Ratings, best_rated, rate
from moondog.engine.kernels import Ints, States
from moondog.engine.position_kernels import SKIP, row_at


@hook
def choose(rules: Rules, state: Header, settings: Record, key: int) -> int:
    """A legal action. `key` holds 63 random bits, and is the only randomness used."""
    raise NotImplementedError


class Chooser(NamedTuple):
    units: Sequence[Unit]
    """They provide `choose`."""
    settings: Record

    @property
    def choosing_units(self) -> tuple[Unit, ...]:
        """Those behind `choose_each`, `play_out` and `play_seats`."""
        return unit, *self.units

    @property
    def rating_units(self) -> tuple[Unit, ...]:
        """Those behind `rate_each`. Only a heuristic has any."""
        return (rating_unit, self.units[-1]) if _BY_RATINGS in self.units else ()


def _any_action(rules: Rules, state: Header, settings: Record, key: int) -> int:
    return driver.random_action(state, key)


def _best_action(rules: Rules, state: Header, style: Record, key: int) -> int:
    return best_rated(rules, state, style, local(Ratings), key)


RANDOM = Chooser((Unit("random", {choose: _any_action}),), Record())
_BY_RATINGS = Unit("heuristic", {choose: _best_action})


def heuristic(definition: Definition[Any, Any, Any], style: str = DEFAULT_STYLE) -> Chooser:
    found = definition.part("heuristic")
    if found is None:
        raise ValueError(f"{definition.id} has no heuristic")
    style = checks.one_of("heuristic style", style, found.styles)
    return Chooser((_BY_RATINGS, found.unit), found.styles[style])


def named(definition: Definition[Any, Any, Any], spec: object) -> Chooser:
    """In a game without a heuristic, `random` stands in."""
    kind, _, style = spec.partition(":") if isinstance(spec, str) else ("", "", "")
    if spec == "random" or (spec == "heuristic" and definition.heuristic is None):
        return RANDOM
    if kind != "heuristic":
        raise ValueError(checks.not_one_of("agent for playouts", spec, ("random", "heuristic", "heuristic:STYLE")))
    return heuristic(definition, style or DEFAULT_STYLE)


unit = Unit("choosers")
_kernel = unit.kernel(by_row=True, parallel=True)


@_kernel
def choose_each(
    index: int, rules: Rules, states: States, rows: Ints, settings: Record, keys: Ints, key: int, actions: Ints
) -> bool:
    """Flags a choice that is not legal. Without any `keys`, each row's comes from `key`."""
    state = states[row_at(rows, index)]
    own_key = keys[index] if len(keys) > 0 else mix(key, index)
    actions[index] = SKIP if state.over else choose(rules, state, settings, own_key)
    return not (state.over or is_legal(state, actions[index]))


@_kernel
def play_out(row: int, rules: Rules, states: States, settings: Record, seed: int, returns: Array[float]) -> bool:
    """Plays a game to its end, in place. Flags a fault."""
    state = states[row]
    key = driver.begin_playout(rules, state, seed, row)
    while not state.over:
        action = choose(rules, state, settings, mix(key, state.decisions))
        if is_legal(state, action):
            driver.advance(rules, state, action)
        else:
            driver.stop(state, Fault.NO_CHOICE)
    for seat in range(rules.players):
        returns[row * rules.players + seat] = driver.payoff(rules, state, seat)
    return state.fault != 0


@_kernel
def play_seats(
    index: int, rules: Rules, states: States, rows: Ints, settings: Record, agent: int, seating: Ints, keys: Ints
) -> bool:
    """Plays a game for as long as a seat of this agent decides. `seating` and `keys` are [all games, players]."""
    state = states[rows[index]]
    first = rows[index] * rules.players
    while not state.over and seating[first + state.player] == agent:
        action = choose(rules, state, settings, mix(keys[first + state.player], state.decisions))
        if not is_legal(state, action):
            return True
        driver.advance(rules, state, action)
    return state.fault != 0


ON_DEVICES = [unit.kernel_of(choose_each), unit.kernel_of(play_out)]

rating_unit = Unit("ratings")


@rating_unit.kernel(by_row=True, parallel=True)
def rate_each(row: int, rules: Rules, states: States, style: Record, ratings: Array[Ratings]) -> None:
    """Fills in zeroed ratings. It is linked with the unit of a heuristic."""
    state = states[row]
    if not state.over:
        rate(state, driver.pack_of(rules, state), style, ratings[row])
    for action in range(rules.actions):
        if not is_legal(state, action):
            ratings[row].of[action] = -math.inf
