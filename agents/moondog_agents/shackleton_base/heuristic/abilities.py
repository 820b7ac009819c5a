"""What projects and technologies will give in the rest of the game, worked out from their data."""

from moondog.kit import Array, bits, rule, table
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Ability, Corporation, Good, Pack, Per, Project, State, When, counts
from moondog_agents.shackleton_base.heuristic.outlook import Outlook, gain_worth, later_worth
from moondog_agents.shackleton_base.heuristic.styles import Style

_USES = {
    When.ACTION: 0.3,
    When.BUILD: 0.3,
    When.FUND: 0.22,
    When.PANEL: 0.2,
    When.GATEWAY: 0.12,
    When.BOARD_ACTION: 0.2,
    When.ENGINEER_AT_CRATER: 0.12,
    When.TECHNICIAN_AT_CRATER: 0.08,
    When.SCIENTIST_AT_CRATER: 0.1,
    When.COMMAND_DISCOUNT: 0.35,
    When.PROJECT_DISCOUNT: 0.22,
}
USES_PER_TURN: Array[float] = table([_USES.get(when, 0.0) for when in When], float)
GROWTH = 2.5  # of whatever an ability counts, over a whole game


@rule
def note_triggers(state: State, pack: Pack, view: Outlook) -> None:
    agency = rules.own_agency(state)
    for project in bits(agency.projects):
        _note(state, view, project // counts.PROJECTS, rules.project_card(state, pack, project).ability)
    for technology in bits(agency.technologies):
        _note(state, view, state.board_of[Corporation.SPACE_ROBOTICS], pack.robotics.technologies[technology].ability)


@rule
def _note(state: State, view: Outlook, board: int, ability: Ability) -> None:
    if ability.when >= When.BUILD and ability.when <= When.SCIENTIST_AT_CRATER:
        given = gain_worth(view, ability.gain) * rules.tally(state, state.player, board, ability.per)
        if ability.when == When.BOARD_ACTION:
            view.board_triggers[board] += given
        else:
            view.triggers[ability.when] += given


@rule
def ability_worth(state: State, pack: Pack, style: Style, view: Outlook, board: int, ability: Ability) -> float:
    if ability.when == When.NEVER:
        return 0.0
    count = 1.0
    if ability.per != Per.ONCE:
        so_far = rules.tally(state, state.player, board, ability.per)
        count = so_far + GROWTH * view.youth + (ability.per == Per.PROJECT)
    each = count * later_worth(style, view, ability.gain)
    uses = USES_PER_TURN[ability.when] * view.turns
    match ability.when:
        case When.GAME_END:
            return each
        case When.INCOME:
            # Goods from the last Maintenance come too late to be spent.
            last = count * (ability.gain.amounts[Good.VP] + ability.gain.amounts[Good.REPUTATION])
            return style.income * (each * (view.maintenances - 1) + last)
        case When.UPKEEP_DISCOUNT:
            return style.income * (each * (view.maintenances - 1) + gain_worth(view, ability.gain))
        case When.ACTION:
            usual = gain_worth(view, pack.reputation_gains[rules.ReputationAction.GAIN_REPUTATION])
            edge = each - later_worth(style, view, ability.cost) - style.usual_action * usual
            return style.actions * max(0.0, edge) * (min(uses, view.maintenances) if ability.once_per_round else uses)
        case _:
            return style.abilities * each * uses


@rule
def project_worth(state: State, pack: Pack, style: Style, view: Outlook, board: int, project: Project) -> float:
    at_once = gain_worth(view, project.now)
    if project.ability.when == When.FUND and pack.switches.project_sets_itself_off:
        at_once += gain_worth(view, project.ability.gain)
    return project.vp + at_once + ability_worth(state, pack, style, view, board, project.ability)
