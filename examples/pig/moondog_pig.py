"""Pig, the public-domain dice game. Roll or hold; a 1 loses the turn's total. The first to bank 100 wins."""

from moondog import kit

GOAL = 100


class State(kit.Header):
    banked: kit.Array[kit.Int32] = kit.sized(2)
    turn_total: kit.Int32


class Observation(kit.Record):
    own_bank: float
    rival_bank: float
    turn_total: float
    own_turn: float


class Action(kit.Actions):
    ROLL = "roll"
    HOLD = "hold"


class Event(kit.Events):
    ROLLS = "{seat} rolls a {number}"
    BANKS = "{seat} banks {amount} and has {total}"


def set_up(state: State, pack: kit.Record) -> None:
    """All zeros are the start: empty banks, and seat 0 to roll."""


def list_legal(state: State, pack: kit.Record) -> None:
    kit.allow(state, Action.ROLL)
    if state.turn_total > 0:
        kit.allow(state, Action.HOLD)


def apply(state: State, pack: kit.Record, action: int) -> None:
    seat = state.player
    if action == Action.ROLL:
        die = 1 + kit.below(state.chance, 6)
        kit.report(state, Event.ROLLS, seat, die)
        if die > 1:
            state.turn_total += die
            return
    else:
        state.banked[seat] += state.turn_total
        kit.report(state, Event.BANKS, seat, state.turn_total, state.banked[seat])
        state.scores[seat] = state.banked[seat]
        state.over = state.banked[seat] >= GOAL
    state.turn_total = 0
    state.player = 1 - seat


def observe(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:
    seen.own_bank = kit.level(state.banked[seat], GOAL)
    seen.rival_bank = kit.level(state.banked[1 - seat], GOAL)
    seen.turn_total = kit.level(state.turn_total, GOAL)
    seen.own_turn = state.player == seat


PIG = kit.Definition(
    name="pig",
    players=(2,),
    state=State,
    observation=Observation,
    actions=Action,
    events=Event,
    set_up=set_up,
    list_legal=list_legal,
    apply=apply,
    observe=observe,
)
