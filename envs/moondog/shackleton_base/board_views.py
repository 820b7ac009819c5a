"""The part of the observation that shows the corporations."""

from moondog.engine.features import few, level, relative_seat
from moondog.engine.header import has
from moondog.engine.native import bits, lowest_bit, rule
from moondog.engine.records import Array, Record, sized
from moondog.shackleton_base.components import (
    ACTION_PROJECTS,
    ASTEROIDS,
    BERTHS,
    CONTRACTS,
    OPEN_CONTRACTS,
    Exchange,
    Pack,
    ProjectView,
)
from moondog.shackleton_base.crater import SECTORS
from moondog.shackleton_base.rules import abilities, corporations, funding, goals
from moondog.shackleton_base.rules.corporations import moon_mining, sky_watch
from moondog.shackleton_base.state import State
from moondog.shackleton_base.terms import (
    BOARD_TOKENS,
    CORPORATIONS,
    GOAL_LEVELS,
    MAX_ENERGY,
    NONE,
    OFFERS,
    PROJECTS,
    SAMPLE_KINDS,
    SIZE,
    TOKENS_OF,
    Corporation,
    Good,
)


class GoalView(Record):
    missing: float  # what the viewer still lacks
    free_slots: float


class BoardView(Record):
    corporation: Array[float] = sized(CORPORATIONS)
    tokens_placed: float
    next_token: float  # which kind of sample
    credits: float  # this and the Energy asked are the viewer's prices
    energy: float
    consumption: float
    final_vp: float  # for the viewer, were the game to end now
    goals: Array[GoalView] = sized(GOAL_LEVELS)
    offers: Array[ProjectView] = sized(OFFERS)
    owners: Array[float] = sized(PROJECTS)  # 1 for the viewer, negative for a rival
    rotated: Array[float] = sized(ACTION_PROJECTS)


class DealView(Record):
    """A contract, or the next hold of the rocket."""

    cost: Array[float] = sized(3)  # the three samples; or Helium-3, Titanium and Rare Earth
    vp: float
    credits: float
    reputation: float


class ModuleView(Record):
    owner: float  # 1 for the viewer, negative for a rival
    size: float
    crewed: float


class SheetsView(Record):
    """Each part is zero unless its corporation is in play."""

    holds_left: float
    next_hold: DealView
    contracts: Array[DealView] = sized(OPEN_CONTRACTS)
    contracts_seen: Array[float] = sized(CONTRACTS)
    asteroid_strength: float
    defence_margin: float
    asteroids_seen: Array[float] = sized(ASTEROIDS)
    threatened: Array[float] = sized(SECTORS)
    modules: Array[ModuleView] = sized(BERTHS)


@rule
def owner_mark(steps: int) -> float:
    """For a thing owned by the seat `steps` after the viewer."""
    return 1.0 if steps == 0 else -0.25 * steps


@rule
def observe_board(state: State, pack: Pack, viewer: int, index: int, progress: int, view: BoardView) -> None:
    """`progress` is the viewer's, towards this corporation's goals."""
    board, agency = state.boards[index], state.agencies[viewer]
    sheet = pack.sheets[board.corporation]
    view.corporation[board.corporation] = 1.0
    view.tokens_placed = level(board.tokens_placed, BOARD_TOKENS)
    if board.tokens_placed < BOARD_TOKENS:
        view.next_token = 1 - 0.25 * (board.tokens[board.tokens_placed] - lowest_bit(TOKENS_OF[board.corporation]))
    view.credits = level(funding.credits_asked(pack, agency, board), 10)
    view.energy = level(funding.energy_asked(pack, agency, board), MAX_ENERGY)
    view.consumption = few(funding.price_on(pack, board).consumption)
    view.final_vp = level(corporations.final_vp(state, pack, board.corporation, viewer), 32)
    for goal in range(GOAL_LEVELS):
        view.goals[goal].missing = few(max(0, sheet.goals[goal].needs - progress))
        view.goals[goal].free_slots = few(goals.free_goal_slots(state, pack, index, goal))
    for offer in range(OFFERS):
        if board.offers[offer] != NONE:
            view.offers[offer] = sheet.projects[board.offers[offer]].face
    rotated = 0
    for each in state.agencies:
        rotated |= each.rotated
    for nth in range(ACTION_PROJECTS):
        project = abilities.action_project(state, pack, index, nth)
        view.rotated[nth] = project != NONE and has(rotated, project)


@rule
def _observe_gain(deal: Exchange, view: DealView) -> None:
    gain = deal.gain.amounts
    view.vp, view.credits, view.reputation = (
        level(gain[Good.VP], 10),
        few(gain[Good.CREDITS]),
        few(gain[Good.REPUTATION]),
    )


@rule
def observe_sheets(state: State, pack: Pack, viewer: int, view: SheetsView) -> None:
    if state.board_of[Corporation.MOON_MINING] != NONE and moon_mining.holds_left(state) > 0:
        hold = pack.mining.holds[state.rocket_holds_filled]
        view.holds_left = few(moon_mining.holds_left(state))
        for index, good in enumerate((Good.HELIUM, Good.TITANIUM, Good.RARE_EARTH)):
            view.next_hold.cost[index] = few(hold.cost.amounts[good])
        _observe_gain(hold, view.next_hold)
    if state.board_of[Corporation.SELENIUM_RESEARCH] != NONE:
        _observe_contracts(state, pack, view)
    if state.board_of[Corporation.SKY_WATCH] != NONE:
        strength = sky_watch.strength(state, pack)
        view.asteroid_strength, view.defence_margin = (
            level(strength, 64),
            level(sky_watch.defence(state) - strength, 32),
        )
        for index in range(state.asteroids_turned):
            view.asteroids_seen[state.asteroids[index]] = 1.0
        for sector in bits(sky_watch.threatened(state, pack)):
            view.threatened[sector] = 1.0
    if state.board_of[Corporation.TO_MARS] != NONE:
        for berth in range(BERTHS):
            module, seen = state.modules[berth], view.modules[berth]
            if module.owner != NONE:
                seen.owner = owner_mark(relative_seat(state, viewer, module.owner))
                seen.size, seen.crewed = few(SIZE[module.kind]), module.crewed


@rule
def _observe_contracts(state: State, pack: Pack, view: SheetsView) -> None:
    for place in range(OPEN_CONTRACTS):
        if state.open_contracts[place] != NONE:
            contract = pack.research.contracts[state.open_contracts[place]]
            for kind in range(SAMPLE_KINDS):
                view.contracts[place].cost[kind] = few(contract.cost.amounts[Good.ICE_SAMPLES + kind])
            _observe_gain(contract, view.contracts[place])
    for index in range(pack.research.contract_count):
        view.contracts_seen[state.contracts[index]] = index < state.contracts_drawn
