"""Corporation actions: rating each, and finding the best three."""

from moondog.kit import Array, Ratings, Record, bits, has, rule, sized
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Bundle, Corporation, Exchange, Good, Pack, State, Structure, counts
from moondog_agents.shackleton_base.heuristic import power, standings
from moondog_agents.shackleton_base.heuristic.abilities import ability_worth
from moondog_agents.shackleton_base.heuristic.crew import laboratory_score, slots_in
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, Outlook, cost_worth, gain_worth, worth
from moondog_agents.shackleton_base.heuristic.styles import Style


class Shortlist(Record):
    """The Corporation actions that the player could take now."""

    best: Array[float] = sized(rules.CORPORATION_ACTIONS)  # best first, an action's repeats included
    top: float  # the best of a group of actions that draw on the same goods
    repeats: int  # how often that one can be paid for


@rule
def _times(state: State, cost: Bundle) -> int:
    """How often the player's stock can pay, up to a command's worth of actions."""
    times = rules.CORPORATION_ACTIONS
    for good in bits(cost.goods & ((1 << counts.STOCKED_GOODS) - 1)):
        while times * cost.amounts[good] > rules.own_agency(state).stock[good]:
            times -= 1
    return times


@rule
def _consider(
    state: State,
    pack: Pack,
    view: Outlook,
    options: Shortlist,
    action: int,
    cost: Bundle,
    gained: float,
    most: int,
    energy: int,
    ratings: Ratings,
) -> None:
    """An action that may be taken `most` times, and needs the Energy to be at least `energy`."""
    times = min(most, _times(state, cost))
    if times == 0:
        return
    needed = max(energy, cost.amounts[Good.ENERGY])
    credits, rare_earth = cost.amounts[Good.CREDITS], cost.amounts[Good.RARE_EARTH]
    powering, first = power.power_up(state, pack, view, needed, credits, rare_earth)
    if powering == NEVER or (first != rules.NONE and state.turn.deployed and not state.turn.commanding):
        return
    rating = gained - cost_worth(view, cost) + powering
    power.propose(ratings, action, first, rating)
    if rating > options.top:
        options.top, options.repeats = rating, times


@rule
def _close_group(style: Style, options: Shortlist) -> None:
    rating = options.top
    for _ in range(options.repeats):
        entering = rating
        for rank in range(rules.CORPORATION_ACTIONS):
            options.best[rank], entering = max(options.best[rank], entering), min(options.best[rank], entering)
        rating *= style.repeating
    options.top, options.repeats = 0.0, 0


@rule
def shortlist(state: State, pack: Pack, style: Style, view: Outlook, options: Shortlist, ratings: Ratings) -> None:
    agency = rules.own_agency(state)
    power.begin_plan(ratings)
    for action in bits(pack.reputation[agency.reputation].actions & ~state.turn.reputation_actions):
        options.top, options.repeats = gain_worth(view, pack.reputation_gains[action]), 1
        ratings.of[Action.REPUTATION_ACTION + action] = options.top
        _close_group(style, options)
    for board in range(counts.IN_PLAY):
        _consider_board(state, pack, style, view, options, board, ratings)
        _close_group(style, options)
        for nth in range(rules.ACTION_PROJECTS):
            project = rules.action_project(state, pack, board, nth)
            if project != rules.NONE and has(agency.projects & ~agency.rotated, project):
                ability = rules.project_card(state, pack, project).ability
                action = Action.PROJECT_ACTION + rules.ACTION_PROJECTS * state.boards[board].corporation + nth
                gained = gain_worth(view, ability.gain) * rules.tally(state, state.player, board, ability.per)
                most = 1 if ability.once_per_round else rules.CORPORATION_ACTIONS
                _consider(state, pack, view, options, action, ability.cost, gained, most, 0, ratings)
                _close_group(style, options)


@rule
def _consider_deal(
    state: State,
    pack: Pack,
    view: Outlook,
    options: Shortlist,
    action: int,
    deal: Exchange,
    extra: float,
    most: int,
    ratings: Ratings,
) -> None:
    if most > 0 and _times(state, deal.cost) > 0:
        _consider(state, pack, view, options, action, deal.cost, extra + gain_worth(view, deal.gain), most, 0, ratings)


@rule
def _unprinted_gain(style: Style, view: Outlook, board: int) -> float:
    return style.board_actions + view.advance[board] + view.board_triggers[board]


@rule
def _consider_board(
    state: State, pack: Pack, style: Style, view: Outlook, options: Shortlist, board: int, ratings: Ratings
) -> None:
    extra = _unprinted_gain(style, view, board)
    match state.boards[board].corporation:
        case Corporation.ARTEMIS_TOURS:
            for structure in range(counts.STRUCTURES):
                vacancies = rules.own_agency(state).vacancies[structure]
                if vacancies > 0:
                    net = extra - _lodging(state, pack, style, view, structure)
                    action = Action.HOUSE_TOURIST + structure
                    _consider_deal(state, pack, view, options, action, pack.tours.tourist, net, vacancies, ratings)
        case Corporation.MOON_MINING:
            left = rules.holds_left(state)
            if left > 0:
                hold = pack.mining.holds[state.rocket_holds_filled]
                _consider_deal(state, pack, view, options, Action.FILL_HOLD, hold, extra, left, ratings)
        case Corporation.SELENIUM_RESEARCH:
            for place in range(rules.OPEN_CONTRACTS):
                if state.open_contracts[place] != rules.NONE:
                    contract = pack.research.contracts[state.open_contracts[place]]
                    _consider_deal(state, pack, view, options, Action.HAND_IN + place, contract, extra, 2, ratings)
        case Corporation.EVERGREEN_FARMS:
            left = pack.farms.most_greenhouses - view.progress[board] if rules.greenhouse_sites(state, pack) != 0 else 0
            _consider_deal(state, pack, view, options, Action.GREENHOUSE, pack.farms.greenhouse, extra, left, ratings)
        case Corporation.SKY_WATCH:
            _consider_contributions(state, pack, style, view, options, board, ratings)
        case Corporation.SPACE_ROBOTICS:
            _consider_robots(state, pack, style, view, options, board, ratings)
        case _:
            for berth in range(rules.berths(state)):
                if state.modules[berth].owner == rules.NONE and state.colours[state.player].sectors != 0:
                    move, action = pack.mars.berths[berth].move, Action.MOVE_TO_BERTH + berth
                    _consider_deal(state, pack, view, options, action, move, extra, 2, ratings)


@rule
def _lodging(state: State, pack: Pack, style: Style, view: Outlook, structure: int) -> float:
    """What astronauts would have made of a slot that goes to a tourist."""
    crowding = style.lodging * view.maintenances / (1 + max(0, view.room - 1))
    if structure == Structure.DOME:
        return crowding + style.dome_lodging * view.maintenances
    if counts.KIND_OF[structure] != rules.Kind.LABORATORY:
        return crowding
    astronaut = pack.laboratory_types[structure - Structure.TOP_LABORATORY]
    expected, slots = view.crew[astronaut] + style.staffing * view.turns, slots_in(rules.own_agency(state), structure)
    return crowding + laboratory_score(min(expected, slots)) - laboratory_score(min(expected, slots - 1))


@rule
def _consider_contributions(
    state: State, pack: Pack, style: Style, view: Outlook, options: Shortlist, board: int, ratings: Ratings
) -> None:
    extra = _unprinted_gain(style, view, board)
    for ore in range(len(pack.watch.contributions)):
        deal, action = pack.watch.contributions[ore], Action.CONTRIBUTE + ore
        if _times(state, deal.cost) > 0:
            printed = deal.gain.amounts[Good.DEFENCE_STEPS]
            steps = printed + rules.rivals_ahead(state, state.player)
            gained = extra + gain_worth(view, deal.gain) - worth(view, Good.DEFENCE_STEPS, printed)
            gained += style.defence * standings.defence_gain(state, pack, style, view, board, steps)
            energy = pack.watch.least_energy
            _consider(state, pack, view, options, action, deal.cost, gained, rules.CORPORATION_ACTIONS, energy, ratings)


@rule
def _consider_robots(
    state: State, pack: Pack, style: Style, view: Outlook, options: Shortlist, board: int, ratings: Ratings
) -> None:
    agency, sectors = rules.own_agency(state), state.colours[state.player].sectors
    extra = _unprinted_gain(style, view, board)
    for index in range(rules.TECHNOLOGIES):
        technology = pack.robotics.technologies[index]
        if not has(agency.technologies, index) and _times(state, technology.cost) > 0:
            gained = extra + ability_worth(state, pack, style, view, board, technology.ability)
            _consider(state, pack, view, options, Action.DEVELOP + index, technology.cost, gained, 2, 0, ratings)
    for ore in range(2):
        if agency.stock[Good.ROBOTS] > 0 and sectors & (pack.rare_sectors if ore else ~pack.rare_sectors) != 0:
            rating = worth(view, Good.TITANIUM + ore, pack.robotics.ore_per_robot) + worth(view, Good.ROBOTS, -1)
            ratings.of[Action.ROBOT_MINE + ore] = rating + view.board_triggers[board]
            if ratings.of[Action.ROBOT_MINE + ore] > options.top:
                options.top, options.repeats = ratings.of[Action.ROBOT_MINE + ore], 1
