"""What each corporation's board action brings, and so what its tokens are worth."""

from moondog.kit import bits, count_bits, has, lowest_bit, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Bundle, Corporation, Good, Pack, State, counts, crater
from moondog_agents.shackleton_base.heuristic import outlook, standings
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, Outlook, clamp, gain_worth
from moondog_agents.shackleton_base.heuristic.sites import garden_worth
from moondog_agents.shackleton_base.heuristic.styles import Style

STEPS_PRICED = 2  # a defence step is priced as a share of this many, which smooths the goals' thresholds


@rule
def price_tokens(state: State, pack: Pack, style: Style, view: Outlook) -> None:
    for board in range(counts.IN_PLAY):
        corporation = state.boards[board].corporation
        view.progress[board] = rules.progress(state, corporation, state.player)
        match corporation:
            case Corporation.ARTEMIS_TOURS:
                _price_bookings(state, pack, style, view, board)
            case Corporation.MOON_MINING:
                _price_helium(state, pack, style, view, board)
            case Corporation.SELENIUM_RESEARCH:
                _price_samples(state, pack, style, view, board)
            case Corporation.EVERGREEN_FARMS:
                _price_plants(state, pack, style, view, board)
            case Corporation.SKY_WATCH:
                _price_defence(state, pack, style, view, board)
            case Corporation.SPACE_ROBOTICS:
                _price_robots(state, pack, style, view, board)
            case _:
                _price_crates(state, pack, style, view, board)
    view.price[Good.ACTIVATIONS] = outlook.token_worth(view, rules.kinds_on(state, rules.ALL_CORNERS))


@rule
def _profit_each(style: Style, view: Outlook, good: int, cost: Bundle, gained: float) -> float:
    """A token's share of a board action, once the action and its other costs are paid for."""
    others = 0.0
    for other in bits(cost.goods & ~(1 << good)):
        others += view.price[other] * cost.amounts[other]
    return (gained - others - style.action) / max(1, cost.amounts[good])


@rule
def _want(state: State, style: Style, view: Outlook, good: int, first: float, last: float, batch: int) -> None:
    """`batch` is how many of the good one board action takes."""
    appetite = style.token_appetite * view.horizon * max(1, batch)
    outlook.set_demand(view, good, rules.own_agency(state).stock[good], style.tokens * first, last, appetite)


@rule
def _price_bookings(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    tours = pack.tours
    fares = outlook.later_worth(style, view, tours.fare) * (view.maintenances - 1) + gain_worth(view, tours.fare)
    races = standings.goal_gain(state, pack, style, view, board, 1)
    view.advance[board] = style.tourists * fares + races + standings.prize_gain(state, pack, style, view, board, 1)
    gained = view.advance[board] + gain_worth(view, tours.tourist.gain) - style.lodging * view.maintenances
    first = style.bookings * _profit_each(style, view, Good.BOOKINGS, tours.tourist.cost, gained)
    _want(state, style, view, Good.BOOKINGS, first, 0.0, tours.tourist.cost.amounts[Good.BOOKINGS])


@rule
def _price_helium(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    mining, most = pack.mining, 0
    for seat in range(state.players):
        most = max(most, state.agencies[seat].holds_on_rocket * (seat != state.player))
    behind = most - rules.own_agency(state).holds_on_rocket
    shipper = gain_worth(view, mining.biggest_shipper) * (0.6 if 0 <= behind <= 1 else 0.2)
    races = standings.goal_gain(state, pack, style, view, board, 1)
    view.advance[board] = shipper + races + standings.prize_gain(state, pack, style, view, board, 1)
    full = rules.holds_left(state) == 0
    hold = mining.holds[0 if full else state.rocket_holds_filled]
    first = _profit_each(style, view, Good.HELIUM, hold.cost, view.advance[board] + gain_worth(view, hold.gain))
    first = 0.0 if full and view.maintenances == 1 else style.helium * first
    _want(state, style, view, Good.HELIUM, first, mining.vp_per_helium, hold.cost.amounts[Good.HELIUM])


@rule
def _price_samples(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    agency, research = rules.own_agency(state), pack.research
    laboratories = rules.count_laboratories(agency) + style.future_laboratories * view.youth
    races = standings.goal_gain(state, pack, style, view, board, 1)
    view.advance[board] = research.vp_per_contract_and_laboratory * laboratories + races
    stock, usual, wanted = agency.stock, 0.0, 0
    for place in range(rules.OPEN_CONTRACTS):
        if state.open_contracts[place] != rules.NONE:
            contract, size, lacking = research.contracts[state.open_contracts[place]], 0, 0
            for good in bits(contract.cost.goods):
                size += contract.cost.amounts[good]
                lacking += max(0, contract.cost.amounts[good] - rules.at_hand(state, good))
            profit = view.advance[board] + gain_worth(view, contract.gain) - style.action
            usual += profit / size / rules.OPEN_CONTRACTS
            if lacking <= 1:
                wanted |= contract.cost.goods
    sets = min(stock[Good.ICE_SAMPLES], stock[Good.ROCK_SAMPLES], stock[Good.DUST_SAMPLES])
    for good in range(Good.ICE_SAMPLES, Good.ICE_SAMPLES + counts.SAMPLE_KINDS):
        first = style.samples * usual * (style.wanted_samples if has(wanted, good) else 1.0)
        last = research.vp_per_set / counts.SAMPLE_KINDS * (1.0 if stock[good] == sets else 0.2)
        _want(state, style, view, good, first, last, 1)


@rule
def _price_plants(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    agency, farms, first = rules.own_agency(state), pack.farms, 0.0
    mouths = (view.crew[0] + view.crew[1] + view.crew[2] + view.youth) * view.maintenances
    meal = farms.vp_per_meal * clamp(mouths / (1 + agency.stock[Good.PLANTS]), 1.0)
    if view.progress[board] < farms.most_greenhouses:
        garden, covered, sites = 0.0, rules.gardens(agency), rules.greenhouse_sites(state, pack)
        for sector in bits(sites if sites != 0 else crater.ALL_SECTORS):
            garden = max(garden, garden_worth(state, pack, view, covered, sector))
        harvests = style.harvests * farms.vp_per_meal * farms.harvest.amounts[Good.PLANTS] * view.maintenances
        harvests += outlook.later_worth(style, view, farms.harvest) * view.maintenances
        view.advance[board] = garden + harvests + standings.goal_gain(state, pack, style, view, board, 1)
        gained = view.advance[board] + gain_worth(view, farms.greenhouse.gain)
        first = style.plants * _profit_each(style, view, Good.PLANTS, farms.greenhouse.cost, gained)
    _want(state, style, view, Good.PLANTS, first, meal, farms.greenhouse.cost.amounts[Good.PLANTS])


@rule
def _price_defence(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    standings.watch_the_sky(state, pack, style, view)
    each = style.defence * standings.defence_gain(state, pack, style, view, board, STEPS_PRICED) / STEPS_PRICED
    outlook.set_demand(view, Good.DEFENCE_STEPS, 0.0, each, each, 0.0)


@rule
def _price_robots(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    robotics, known, first, batch = pack.robotics, rules.own_agency(state).technologies, 0.0, 1
    count = count_bits(known)
    if count < rules.TECHNOLOGIES:
        next_vp = robotics.vp_by_technologies[count + 1] - robotics.vp_by_technologies[count]
        view.advance[board] = next_vp + standings.goal_gain(state, pack, style, view, board, 1)
        cost = robotics.technologies[lowest_bit(~known)].cost
        gained = view.advance[board] + style.technologies * view.youth
        first, batch = style.robots * _profit_each(style, view, Good.ROBOTS, cost, gained), cost.amounts[Good.ROBOTS]
    saving = outlook.later_price(style, view, Good.CREDITS) * (view.maintenances - 1) + view.price[Good.CREDITS]
    _want(state, style, view, Good.ROBOTS, first, style.idle_robots * robotics.upkeep_saved_per_robot * saving, batch)


@rule
def module_worth(state: State, pack: Pack, style: Style, view: Outlook, board: int, kind: int) -> float:
    """On the ship, leaving aside what the structure did in the crater."""
    seat = pack.mars.crewed_vp + gain_worth(view, pack.mars.boarding)
    crewing = min(1.0, style.crewing * view.maintenances) * seat
    return pack.mars.module_vp[kind] + crewing + standings.goal_gain(state, pack, style, view, board, counts.SIZE[kind])


@rule
def _price_crates(state: State, pack: Pack, style: Style, view: Outlook, board: int) -> None:
    best, first, batch = NEVER, 0.0, 1
    for kind in range(counts.KINDS):
        if state.colours[state.player].of_kind[kind] != 0:
            uprooting = view.youth * (style.uprooting + style.uprooting_size * counts.SIZE[kind])
            best = max(best, module_worth(state, pack, style, view, board, kind) - uprooting)
    view.advance[board] = max(0.0, best)
    for berth in range(rules.berths(state)):
        if state.modules[berth].owner == rules.NONE:
            move = pack.mars.berths[berth].move
            each = _profit_each(style, view, Good.CRATES, move.cost, view.advance[board] + gain_worth(view, move.gain))
            if each > first:
                first, batch = each, move.cost.amounts[Good.CRATES]
    _want(state, style, view, Good.CRATES, style.crates * first, 0.0, batch)
