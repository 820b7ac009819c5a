"""Asks a compiled agent for its choices. A row is flagged if its game has a fault, or the choice is not legal."""

from moondog.compiler import Unit, mix
from moondog.compiler.records import Record
from moondog.engine.choosers import choose
from moondog.engine.driver import Rules, advance
from moondog.engine.header import is_legal
from moondog.engine.kernels import Ints, States

unit = Unit("seats")


@unit.kernel(by_row=True)
def choose_rows(
    index: int, rules: Rules, states: States, rows: Ints, settings: Record, luck: Ints, actions: Ints
) -> bool:
    state = states[rows[index]]
    actions[index] = -1 if state.over else choose(rules, state, settings, luck[index])
    return not is_legal(state, actions[index])


@unit.kernel(by_row=True)
def play_rows(
    index: int, rules: Rules, states: States, rows: Ints, settings: Record, actor: int, seating: Ints, keys: Ints
) -> bool:
    """Plays a game for as long as this actor is to decide. `seating` and `keys` cover all games."""
    state, first = states[rows[index]], rows[index] * rules.players
    while not state.over and seating[first + state.player] == actor:
        action = choose(rules, state, settings, mix(keys[first + state.player], state.decisions))
        if not is_legal(state, action):
            return True
        advance(rules, state, action)
    return state.fault != 0
