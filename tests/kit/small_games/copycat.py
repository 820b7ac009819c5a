"""Ten times, Player 0 points at one of three things. Both players score a point if Player 1 points at the same."""

from moondog import kit

POINT = 1


class State(kit.Header):
    shown: kit.UInt8
    rounds: kit.UInt8


class Observation(kit.Record):
    shown: kit.Array[float] = kit.sized(3)
    rounds: float


class Action(kit.Actions):
    POINT_AT = "point at {}", range(3)


def set_up(state: State, pack: kit.Record) -> None:
    pass


def list_legal(state: State, pack: kit.Record) -> None:
    kit.allow_each(state, Action.POINT_AT, 0b111)


def apply(state: State, pack: kit.Record, action: int) -> None:
    if state.player == 0:
        state.shown = action
    else:
        for seat in range(2):
            state.scores[seat] += POINT * (action == state.shown)
        state.rounds += 1
        state.over = state.rounds == 10
    state.player = 1 - state.player


def observe(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:
    seen.shown[state.shown] = state.player == 1
    seen.rounds = state.rounds / 10


GAME = kit.Definition(
    name="copycat",
    players=(2,),
    state=State,
    observation=Observation,
    actions=Action,
    set_up=set_up,
    list_legal=list_legal,
    apply=apply,
    observe=observe,
    payoff="score",
)
