"""What a seat observes in version 1. Nothing here is hidden from anyone; it is arranged for the viewer's use."""

from moondog.kit import bits, copy_capped, relative_seat, rule, seat_after, unpack_bits, with_blocks
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.state import State, Step, task_in_hand
from moondog.shackleton_base.model.terms import NONE, Leader, Structure
from moondog.shackleton_base.rules import building, commands, energy, leaders, rounds
from moondog.shackleton_base.rules.housing import headcount
from moondog.shackleton_base.views.agency_observation import AGENCIES, complete_agency
from moondog.shackleton_base.views.board_observation import BOARDS
from moondog.shackleton_base.views.crater_observation import CRATER, observe_deployed
from moondog.shackleton_base.views.layout import Observation, OwnView, TableView


@with_blocks(AGENCIES, CRATER, BOARDS)
def observe(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    """The blocks hold what seldom changes, and this adds the rest."""
    if not state.over:
        _observe_decision(state, viewer, view)
        _observe_agenda(state, view)
    _observe_table(state, pack, view.table)
    _observe_own(state, pack, viewer, view.own)
    for number in bits(state.shuttles_offered):
        seen = view.shuttles[number - rounds.first_shuttle(state)]
        seen.astronauts = pack.shuttles[number].astronauts
        copy_capped(seen.cargo, pack.shuttles[number].cargo.amounts, 20)  # its first three goods
    for position in range(state.players):
        seat = state.order[position]
        agency = view.agencies[relative_seat(state, viewer, seat)]
        agency.position = position + 1
        complete_agency(state, pack, seat, agency)
    observe_deployed(state, view)


@rule
def _observe_decision(state: State, viewer: int, whole: Observation) -> None:
    view, task, turn = whole.decision, task_in_hand(state), state.turn
    view.step[task.step] = True
    view.seat[relative_seat(state, viewer, state.player)] = True
    view.count = min(task.count, 20)
    match task.step:
        case Step.PAYMENT | Step.SITE | Step.MOVE_IN:
            view.structure[turn.structure] = True
        case Step.TOKEN_OF | Step.CORNER:
            view.board = task.detail + 1
        case Step.LEADER_ABILITY:
            view.board = _leaders_board(state, task.detail)
        case Step.MODULE:
            view.berth = task.detail + 1
        case Step.TOKEN_AROUND:
            whole.sectors[task.detail].in_question = 2
    whole.sectors[turn.sector].in_question |= 2 * turn.built
    view.astronaut[turn.astronaut] = turn.deployed | turn.swapped
    view.swapped, view.commanding = turn.swapped, turn.commanding
    view.recruit_due, view.panel_built = turn.recruit_due, turn.panel_built
    unpack_bits(view.reputation_actions_used, turn.reputation_actions)


@rule
def _leaders_board(state: State, board: int) -> int:
    """Only Japan B's ability is about one."""
    return (board + 1) * (state.agencies[state.player].leader == Leader.JAPAN_B)


@rule
def _observe_agenda(state: State, whole: Observation) -> None:
    later = whole.decision.later
    for index in range(state.depth - 1):
        task = state.agenda[index]
        if task.seat == state.player and task.count > 0:
            match task.step:
                case Step.CORPORATION_ACTION:
                    later.corporation_actions = min(later.corporation_actions + task.count, 3)
                case Step.TOKEN_ANYWHERE:
                    later.activations = min(later.activations + task.count, 12)
                case Step.RECRUIT:
                    later.recruits = min(later.recruits + task.count, 12)
                case Step.ENGINEER_BONUS:
                    later.engineer_bonus = True
                case Step.LEADER_ABILITY:
                    later.leader_ability = True
                    whole.decision.board = _leaders_board(state, task.detail)
                case Step.TOKEN_AROUND:
                    whole.sectors[task.detail].in_question = max(whole.sectors[task.detail].in_question, 1)


@rule
def _observe_table(state: State, pack: Pack, view: TableView) -> None:
    for board in state.boards:
        view.corporations[board.corporation] = True
    view.round, view.energy = state.round, state.energy
    view.panels_left, view.centre_panels = counts.PANELS - state.panels_taken, state.centre_panels
    if state.panels_taken < counts.PANELS:
        view.panel_energy = pack.panel_energy[state.panels_taken]
        if state.energy <= energy.MOST_ENERGY_FOR_A_PANEL:
            view.panel_reputation = energy.marks_reached(pack, state.energy, view.panel_energy)
    copy_capped(view.gateway, state.gateway, 40)
    for command in range(counts.COMMANDS):
        view.command_slots[command] = commands.slots_left(state, command)
    unpack_bits(view.leaders, state.leaders_offered)


@rule
def _observe_own(state: State, pack: Pack, viewer: int, view: OwnView) -> None:
    agency, best_rival = state.agencies[viewer], 0
    view.turns_left = headcount(agency.to_deploy)
    for steps in range(1, state.players):
        best_rival = max(best_rival, state.scores[seat_after(state, viewer, steps)])
    lead = max(-40, min(state.scores[viewer] - best_rival, 40))
    view.ahead, view.behind = max(lead, 0), max(-lead, 0)
    if agency.leader != NONE:
        view.leader_number = min(leaders.leader_number(pack, agency), 8)
    for command in range(counts.COMMANDS):
        if commands.slots_left(state, command) > 0:
            view.command_costs[command] = min(commands.slot_cost(state, pack, agency, command), 12)
    view.vacancies = agency.vacancies
    for structure in range(counts.STRUCTURES):
        if agency.built[structure] < counts.COPIES[structure]:
            cost, price = building.cost_of(pack, agency, structure), view.prices[counts.KIND_OF[structure]]
            price.titanium, price.rare_earth, price.energy = cost.titanium, cost.rare_earth, cost.energy
    if agency.built[Structure.DOME] < counts.DOMES:
        view.dome_bonus = pack.dome_faces[agency.built[Structure.DOME]]
