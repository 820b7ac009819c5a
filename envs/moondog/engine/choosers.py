"""The compiled ways to choose an action that run on any device: at random, and by a game's heuristic."""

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
from moondog.engine.position_kernels import SIT


@hook
def choose(rules: Rules, state: Header, settings: Record, luck: int) -> int:
    """A legal action. `luck` holds 63 random bits, and is the only chance used."""
    raise NotImplementedError


class Chooser(NamedTuple):
    units: Sequence[Unit]
    """They provide `choose`."""
    settings: Record


def _any_action(rules: Rules, state: Header, settings: Record, luck: int) -> int:
    return driver.random_action(state, luck)


def _best_action(rules: Rules, state: Header, style: Record, luck: int) -> int:
    return best_rated(rules, state, style, local(Ratings), luck)


RANDOM = Chooser((Unit("random", {choose: _any_action}),), Record())
_BY_RATINGS = Unit("heuristic", {choose: _best_action})


def heuristic(definition: Definition[Any, Any, Any], style: str = "") -> Chooser:
    found = definition.part("heuristic")
    style = checks.one_of("heuristic style", style or DEFAULT_STYLE, found.styles if found else ())
    return Chooser((_BY_RATINGS, found.unit), found.styles[style])


def named(definition: Definition[Any, Any, Any], spec: object) -> Chooser:
    """In a game without a heuristic, `random` stands in."""
    kind, _, style = spec.partition(":") if isinstance(spec, str) else ("", "", "")
    if spec == "random" or (spec == "heuristic" and definition.heuristic is None):
        return RANDOM
    if kind != "heuristic":
        raise ValueError(checks.not_one_of("agent for playouts", spec, ("random", "heuristic", "heuristic:STYLE")))
    return heuristic(definition, style)


unit = Unit("choosers")


@unit.kernel(by_row=True, parallel=True)
def choose_each(row: int, rules: Rules, states: States, settings: Record, key: int, actions: Ints) -> bool:
    """Flags a choice that is not legal."""
    state = states[row]
    actions[row] = SIT if state.over else choose(rules, state, settings, mix(key, row))
    return not (state.over or is_legal(state, actions[row]))


@unit.kernel(by_row=True, parallel=True)
def play_out(row: int, rules: Rules, states: States, settings: Record, seed: int, returns: Array[float]) -> bool:
    """In place. Flags a fault."""
    state = states[row]
    key = driver.begin_playout(rules, state, seed, row)
    while not state.over:
        action = choose(rules, state, settings, mix(key, state.decisions))
        if is_legal(state, action):
            driver.advance(rules, state, action)
        else:
            driver.stop(state, Fault.NO_CHOICE)
    for seat in range(rules.players):
        returns[row * rules.players + seat] = driver.win_payoff(state, seat)
    return state.fault != 0


rating_unit = Unit("ratings")


@rating_unit.kernel(by_row=True, parallel=True)
def rate_each(row: int, rules: Rules, states: States, style: Record, ratings: Array[Ratings]) -> None:
    """Fills in zeroed ratings. It is linked with the units of a heuristic's `Chooser`."""
    if not states[row].over:
        rate(states[row], driver.pack_of(rules, states[row]), style, ratings[row])
