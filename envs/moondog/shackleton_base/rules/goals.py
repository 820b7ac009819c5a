"""Claiming Corporation goals."""

from moondog.kit import allow, report, rule
from moondog.shackleton_base.model import causes
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import GOAL_LEVELS, IN_PLAY
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Part, State, board_source, own_agency
from moondog.shackleton_base.model.terms import NONE
from moondog.shackleton_base.rules import corporations
from moondog.shackleton_base.rules.economy import gain_vp


@rule
def free_goal_slots(state: State, pack: Pack, board: int, level: int) -> int:
    free = pack.sheets[state.boards[board].corporation].goals[level].slots[state.players]
    for agency in state.agencies:
        free -= agency.goals[board] == level
    return free


@rule
def goal_vp(state: State, pack: Pack, seat: int, board: int, level: int) -> int:
    printed = pack.sheets[state.boards[board].corporation].goals[level].vp
    return printed + pack.reputation[state.agencies[seat].reputation].goal_bonus


@rule
def list_goals(state: State, pack: Pack) -> None:
    for board in range(IN_PLAY):
        if own_agency(state).goals[board] == NONE:
            corporation = state.boards[board].corporation
            progress = corporations.progress(state, corporation, state.player)
            for level in range(GOAL_LEVELS):
                met = progress >= pack.sheets[corporation].goals[level].needs
                if met and free_goal_slots(state, pack, board, level) > 0:
                    allow(state, Action.CLAIM + GOAL_LEVELS * board + level)


@rule
def claim(state: State, pack: Pack, board: int, level: int) -> None:
    own_agency(state).goals[board] = level
    corporation, vp = state.boards[board].corporation, goal_vp(state, pack, state.player, board, level)
    report(state, Event.CLAIMS, state.player, level + 1, corporation)
    gain_vp(state, state.player, vp, board_source(board, Part.GOAL), causes.A_GOAL_OF + corporation)
