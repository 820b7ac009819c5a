"""The interpreter of projects and technologies: when, at what cost, what gain, and for each of what."""

from moondog.kit import allow, bits, count_bits, has, rule
from moondog.shackleton_base.model import causes
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import ACTION_PROJECTS, Ability, Pack, Project
from moondog.shackleton_base.model.counts import IN_PLAY, PROJECTS
from moondog.shackleton_base.model.state import Part, State, board_source, own_agency
from moondog.shackleton_base.model.terms import NONE, Corporation, Per, Structure, When
from moondog.shackleton_base.rules import corporations
from moondog.shackleton_base.rules.economy import can_pay, gain, pay
from moondog.shackleton_base.rules.housing import count_housed, count_laboratories

MOST_COUNTED = 99  # beyond the standard pack's reach; it keeps any other pack's numbers within their fields


@rule
def project_card(state: State, pack: Pack, project: int) -> Project:
    """`project` is `PROJECTS * board + card`."""
    return pack.sheets[state.boards[project // PROJECTS].corporation].projects[project % PROJECTS]


@rule
def project_cause(state: State, project: int) -> int:
    return causes.THE_PROJECT + PROJECTS * state.boards[project // PROJECTS].corporation + project % PROJECTS


@rule
def tally(state: State, seat: int, board: int, per: int) -> int:
    agency = state.agencies[seat]
    match per:
        case Per.ONCE:
            count = 1
        case Per.DOME:
            count = agency.built[Structure.DOME]
        case Per.WORKSHOP:
            count = agency.built[Structure.WORKSHOP]
        case Per.LABORATORY:
            count = count_laboratories(agency)
        case Per.PROJECT:
            count = count_bits(agency.projects)
        case Per.PROGRESS:
            count = corporations.progress(state, state.boards[board].corporation, seat)
        case _:
            count = count_housed(agency, per - Per.ENGINEER)
    return min(count, MOST_COUNTED)


@rule
def _resolve(state: State, seat: int, board: int, part: int, ability: Ability, cause: int) -> None:
    gain(state, seat, ability.gain, board_source(board, part), cause, tally(state, seat, board, ability.per))


@rule
def trigger(state: State, pack: Pack, seat: int, when: int, only_board: int = NONE) -> None:
    agency = state.agencies[seat]
    if agency.abilities[when] == 0:
        return
    for project in bits(agency.projects):
        ability, board = project_card(state, pack, project).ability, project // PROJECTS
        if ability.when == when and (only_board == NONE or only_board == board):
            _resolve(state, seat, board, Part.PROJECTS, ability, project_cause(state, project))
    for technology in bits(agency.technologies):
        ability, board = pack.robotics.technologies[technology].ability, state.board_of[Corporation.SPACE_ROBOTICS]
        if ability.when == when and (only_board == NONE or only_board == board):
            _resolve(state, seat, board, Part.BOARD, ability, causes.THE_TECHNOLOGY + technology)


@rule
def action_project(state: State, pack: Pack, board: int, nth: int) -> int:
    """A board's first or second project that gives a Corporation action, or NONE."""
    card = pack.sheets[state.boards[board].corporation].action_projects[nth]
    return NONE if card == PROJECTS else PROJECTS * board + card


@rule
def list_project_actions(state: State, pack: Pack) -> None:
    agency = own_agency(state)
    if agency.abilities[When.ACTION] == 0:
        return
    for board in range(IN_PLAY):
        for nth in range(ACTION_PROJECTS):
            project = action_project(state, pack, board, nth)
            ready = project != NONE and has(agency.projects & ~agency.rotated, project)
            if ready and can_pay(state, project_card(state, pack, project).ability.cost):
                allow(state, Action.PROJECT_ACTION + ACTION_PROJECTS * state.boards[board].corporation + nth)


@rule
def use_project(state: State, pack: Pack, corporation: int, nth: int) -> None:
    board = state.board_of[corporation]
    project = action_project(state, pack, board, nth)
    ability = project_card(state, pack, project).ability
    own_agency(state).rotated |= ability.once_per_round << project
    pay(state, ability.cost)
    _resolve(state, state.player, board, Part.PROJECTS, ability, project_cause(state, project))
