"""Rock, paper, scissors. Player 0 chooses first, in secret."""

from moondog import kit


class State(kit.Header):
    hands: kit.Array[kit.UInt8] = kit.sized(2)


class Observation(kit.Record):
    second: bool


class Action(kit.Actions):
    SHOW = "show {}", ("rock", "paper", "scissors")


def set_up(state: State, pack: kit.Record) -> None:
    pass


def list_legal(state: State, pack: kit.Record) -> None:
    kit.allow_each(state, Action.SHOW, 0b111)


def apply(state: State, pack: kit.Record, action: int) -> None:
    state.hands[state.player] = action
    if state.player == 1:
        state.over = True
        for seat in range(2):
            state.scores[seat] = state.hands[seat] == (state.hands[1 - seat] + 1) % 3
    state.player = 1


def observe(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:
    seen.second = seat == 1


def redraw(state: State, pack: kit.Record, seat: int) -> None:
    if seat == 1 and state.player == 1 and not state.over:
        state.hands[0] = kit.below(state.chance, 3)


GAME = kit.Definition(
    name="roshambo",
    players=(2,),
    state=State,
    observation=Observation,
    actions=Action,
    set_up=set_up,
    list_legal=list_legal,
    apply=apply,
    observe=observe,
    redraw=redraw,
)
