"""Corporation tokens. Two of one kind give the same, so a choice is of kind, not of corner."""

from moondog.kit import NOBODY, allow, allow_each, lowest_bit, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import BOARD_TOKENS, FIRST_TOKEN, IN_PLAY, TOKEN_KINDS, TOKENS_OF
from moondog.shackleton_base.model.crater import CORNERS, CORNERS_OF
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import State, Step, schedule, task_in_hand
from moondog.shackleton_base.rules.economy import gain_stock

ALL_CORNERS = (1 << CORNERS) - 1


@rule
def kinds_on(state: State, corners: int) -> int:
    kinds = 0
    for kind in range(TOKEN_KINDS):
        kinds |= (state.tokens[kind] & corners != 0) << kind
    return kinds


@rule
def occupied_corners(state: State) -> int:
    corners = 0
    for each in state.tokens:
        corners |= each
    return corners


@rule
def list_around(state: State, sector: int) -> None:
    allow_each(state, Action.ACTIVATE, kinds_on(state, CORNERS_OF[sector] & ~state.turn.corners_used))


@rule
def list_anywhere(state: State, kinds: int = (1 << TOKEN_KINDS) - 1) -> None:
    allow_each(state, Action.ACTIVATE, kinds_on(state, ALL_CORNERS) & kinds)


@rule
def activate(state: State, kind: int) -> None:
    if state.turn.at_crater and task_in_hand(state).step == Step.TOKEN_AROUND:
        _use_up(state, kind, task_in_hand(state).detail)
    gain_stock(state, state.player, FIRST_TOKEN + kind, 1, Cause.A_TOKEN)


@rule
def _use_up(state: State, kind: int, sector: int) -> None:
    """Of like tokens, a Scientist takes one that the next sector of the row has no use for."""
    corners = state.tokens[kind] & CORNERS_OF[sector] & ~state.turn.corners_used
    following = state.agenda[state.depth - 2]
    if following.step == Step.TOKEN_AROUND and corners & ~CORNERS_OF[following.detail] != 0:
        corners &= ~CORNERS_OF[following.detail]
    state.turn.corners_used |= 1 << lowest_bit(corners)


@rule
def free_corners(state: State, pack: Pack) -> int:
    """Where the Engineer's new token may go."""
    corners = ALL_CORNERS if pack.switches.any_free_corner else CORNERS_OF[state.turn.sector]
    return corners & ~occupied_corners(state)


@rule
def list_engineer_bonus(state: State, pack: Pack) -> None:
    present = kinds_on(state, CORNERS_OF[state.turn.sector])
    allow_each(state, Action.ACTIVATE, present)
    if free_corners(state, pack) != 0:
        for index in range(IN_PLAY):
            board = state.boards[index]
            if board.tokens_placed < BOARD_TOKENS and present & TOKENS_OF[board.corporation] == 0:
                allow(state, Action.PLACE_TOKEN + index)


@rule
def pick_up(state: State, board: int) -> None:
    schedule(state, Step.CORNER, state.player, 1, board)


@rule
def put_token(state: State, kind: int, corner: int) -> None:
    state.tokens[kind] |= 1 << corner
    report(state, Event.TOKEN_PLACED, NOBODY, FIRST_TOKEN + kind, corner)


@rule
def place(state: State, corner: int) -> None:
    board = state.boards[task_in_hand(state).detail]
    kind = board.tokens[board.tokens_placed]
    board.tokens_placed += 1
    put_token(state, kind, corner)
    activate(state, kind)
