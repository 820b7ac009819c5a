"""The part of version 1's observation that shows the corporations."""

from moondog.kit import Block, bits, copy_capped, has, relative_seat, rule, seat_after, unpack_bits
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.components import ACTION_PROJECTS, OPEN_CONTRACTS, TECHNOLOGIES, Pack
from moondog.shackleton_base.model.state import Agency, Board, State
from moondog.shackleton_base.model.terms import NONE, Corporation, Good, Per
from moondog.shackleton_base.rules import abilities, corporations, funding, goals
from moondog.shackleton_base.rules.corporations import moon_mining, selenium_research, sky_watch, to_mars
from moondog.shackleton_base.views.layout import BoardView, Observation, SheetsView


@rule
def _observe_boards(state: State, pack: Pack, viewer: int, view: Observation) -> None:
    for steps in range(state.players):
        agency = state.agencies[seat_after(state, viewer, steps)]
        for project in bits(agency.projects):
            _observe_funded(state, pack, agency, steps + 1, project, view.boards[project // counts.PROJECTS])
    # All that branches on a corporation stands together, so the processor has to guess each one only once.
    for board in range(counts.IN_PLAY):
        _observe_board(state, pack, viewer, board, view.boards[board])
        _observe_sheet(state, pack, viewer, state.boards[board], view.sheets)


# What `corporations.progress` reads of the state.
PROGRESS_FIELDS = [
    *("boards.corporation", "modules", f"agencies.stock[{Good.DEFENCE_STEPS}]"),
    *("agencies.tourists", "agencies.holds_filled", "agencies.contracts"),
    *("agencies.greenhouses", "agencies.technologies"),
]
_SCORED_GOODS = (Good.HELIUM, Good.ICE_SAMPLES, Good.ROCK_SAMPLES, Good.DUST_SAMPLES)
BOARDS = Block(
    _observe_boards,
    writes=["boards", "sheets"],
    reads=[
        *PROGRESS_FIELDS,
        *("boards", "colours", "rocket_holds_filled"),
        *("contracts", "contracts_drawn", "open_contracts", "asteroids", "asteroids_turned"),
        *("agencies.leader", "agencies.reputation", "agencies.built", "agencies.housed", "agencies.abilities"),
        *("agencies.projects", "agencies.rotated", "agencies.goals"),
        *(f"agencies.stock[{good}]" for good in _SCORED_GOODS),
    ],
)


@rule
def _observe_funded(state: State, pack: Pack, agency: Agency, owner: int, project: int, view: BoardView) -> None:
    sheet = pack.sheets[state.boards[project // counts.PROJECTS].corporation]
    card = project % counts.PROJECTS
    view.cards[card] = counts.OFFERS + owner
    for nth in range(ACTION_PROJECTS):
        if sheet.action_projects[nth] == card:
            action = view.actions[nth]
            action.owner = owner
            action.rotated = has(agency.rotated, project)
            action.deal = sheet.projects[card].action_face


@rule
def _observe_board(state: State, pack: Pack, viewer: int, index: int, view: BoardView) -> None:
    board, agency = state.boards[index], state.agencies[viewer]
    sheet = pack.sheets[board.corporation]
    progress = min(corporations.progress(state, board.corporation, viewer), 100)
    view.final_vp = max(0, min(corporations.final_vp(state, pack, board.corporation, viewer), 40))
    view.tokens_placed = board.tokens_placed
    view.credits = min(funding.credits_asked(pack, agency, board), 12)
    view.energy, view.consumption = funding.energy_asked(pack, agency, board), funding.price_on(pack, board).consumption
    for level in range(counts.GOAL_LEVELS):
        goal = view.goals[level]
        goal.missing = max(0, min(sheet.goals[level].needs - progress, 40))
        goal.free_slots = goals.free_goal_slots(state, pack, index, level)
        goal.vp = min(goals.goal_vp(state, pack, viewer, index, level), 20)
    for offer in range(counts.OFFERS):
        card = board.offers[offer]
        if card != NONE:
            view.cards[card] = offer + 1
            view.offers[offer] = sheet.projects[card].card_face
            per = sheet.projects[card].ability.per
            if per != Per.ONCE:
                view.offers[offer].times = min(abilities.tally(state, viewer, index, per), 12)


@rule
def _observe_sheet(state: State, pack: Pack, viewer: int, board: Board, view: SheetsView) -> None:
    match board.corporation:
        case Corporation.ARTEMIS_TOURS:
            view.tourist = pack.tours.tourist.face
        case Corporation.MOON_MINING:
            view.holds_left = moon_mining.holds_left(state)
            if view.holds_left > 0:
                view.next_hold = pack.mining.holds[state.rocket_holds_filled].face
        case Corporation.SELENIUM_RESEARCH:
            if board.tokens_placed < counts.BOARD_TOKENS:
                view.next_sample = 1 + board.tokens[board.tokens_placed] - selenium_research.FIRST_SAMPLE_TOKEN
            _observe_contracts(state, pack, view)
        case Corporation.EVERGREEN_FARMS:
            view.greenhouse = pack.farms.greenhouse.face
        case Corporation.SKY_WATCH:
            _observe_asteroid(state, pack, viewer, view)
        case Corporation.SPACE_ROBOTICS:
            for technology in range(TECHNOLOGIES):
                view.technologies[technology] = pack.robotics.technologies[technology].face
        case Corporation.TO_MARS:
            _observe_ship(state, pack, viewer, view)


@rule
def _observe_contracts(state: State, pack: Pack, view: SheetsView) -> None:
    for index in range(state.contracts_drawn):
        view.contracts_seen[state.contracts[index]] = 1
    for place in range(OPEN_CONTRACTS):
        card = state.open_contracts[place]
        if card != NONE:
            contract = pack.research.contracts[card]
            view.contracts_seen[card] = place + 2
            view.contracts[place].gain = contract.face.gain
            copy_capped(view.contracts[place].samples, contract.cost.amounts, 8, start=Good.ICE_SAMPLES)


@rule
def _observe_asteroid(state: State, pack: Pack, viewer: int, view: SheetsView) -> None:
    for ore in range(len(view.contributions)):
        view.contributions[ore] = pack.watch.contributions[ore].face
    view.asteroid_strength = sky_watch.strength(state, pack)
    view.defence_missing = max(0, min(view.asteroid_strength - sky_watch.defence(state), 100))
    view.damage = min(sky_watch.damage(state, pack, viewer), 40)
    for index in range(state.asteroids_turned):
        view.asteroids_seen[state.asteroids[index]] = True
    unpack_bits(view.threatened, sky_watch.threatened(state, pack))


@rule
def _observe_ship(state: State, pack: Pack, viewer: int, view: SheetsView) -> None:
    for berth in range(to_mars.berths(state)):
        module, seen = state.modules[berth], view.berths[berth]
        if not module.crewed:
            seen.seat = 1 + pack.mars.berths[berth].seat
        if module.owner == NONE:
            seen.deal = pack.mars.berths[berth].move.face
        else:
            seen.owner, seen.size = 1 + relative_seat(state, viewer, module.owner), counts.SIZE[module.kind]
