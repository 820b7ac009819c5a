"""The command Build a Structure: which one, how to pay, and where."""

from moondog.kit import Ratings, bits, has, local, rule
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Action, Agency, Good, Kind, Leader, Pack, State, Structure, counts, crater
from moondog_agents.shackleton_base.heuristic import leaders, outlook, power, sites
from moondog_agents.shackleton_base.heuristic.crew import laboratory_score
from moondog_agents.shackleton_base.heuristic.outlook import NEVER, NUDGE, Outlook, clamp, worth
from moondog_agents.shackleton_base.heuristic.styles import Style

UNPLANNED = -5.0  # for a site or Energy that the rules can find by a way which is not foreseen here


@rule
def _laboratory_worth(pack: Pack, agency: Agency, style: Style, view: Outlook, structure: int) -> float:
    astronaut = pack.laboratory_types[structure - Structure.TOP_LABORATORY]
    thinning = 1 + style.overstretch * rules.count_laboratories(agency)
    expected = view.crew[astronaut] + style.staffing * view.turns / thinning
    total = style.laboratory * laboratory_score(expected)
    if astronaut == rules.Astronaut.SCIENTIST:
        total -= style.rehousing * rules.SCIENTIST_VP * min(view.crew[astronaut], agency.built[Structure.DOME])
    for other in range(Structure.TOP_LABORATORY, Structure.HEADQUARTERS):
        if other == structure or agency.built[other] > 0:
            if other == Structure.TOP_LABORATORY:
                total += view.price[Good.TITANIUM]
            elif other == Structure.CENTRAL_LABORATORY:
                total += worth(view, Good.CREDITS, rules.LABORATORY_CREDITS)
            else:
                total += style.fresh_token * view.price[Good.ACTIVATIONS]
    contracts = agency.contracts * pack.research.vp_per_contract_and_laboratory
    return total + contracts + outlook.later_price(style, view, Good.ICE_SAMPLES) * view.maintenances


@rule
def _structure_worth(state: State, pack: Pack, style: Style, view: Outlook, structure: int) -> float:
    """Wherever it stands, and before its cost."""
    agency, kind = rules.own_agency(state), counts.KIND_OF[structure]
    crew = view.crew[0] + view.crew[1] + view.crew[2]
    wanted = clamp(style.arrivals * view.turns - view.room, counts.SIZE[kind])
    total = style.building + wanted * style.housing * view.maintenances + view.triggers[rules.When.BUILD]
    credit = outlook.later_price(style, view, Good.CREDITS)
    total -= style.upkeep * counts.UPKEEP[kind] * credit * (view.maintenances - 1)
    spare = crew + style.arrivals * view.turns_in_round - agency.built[Structure.DOME]
    if kind == Kind.DOME:
        bonus = outlook.gain_worth(view, pack.dome_bonuses[agency.built[structure]])
        return total + bonus + style.dome * view.maintenances * clamp(spare, 1.0) + style.next_dome * view.youth
    if kind == Kind.WORKSHOP:
        spare -= counts.SIZE[kind] * agency.built[structure]
        return total + style.workshop * view.maintenances * clamp(spare + view.youth, counts.SIZE[kind])
    if kind == Kind.LABORATORY:
        return total + _laboratory_worth(pack, agency, style, view, structure)
    staff = clamp(spare + style.arrivals * (view.turns - view.turns_in_round) / 2, counts.SIZE[kind])
    return total + style.headquarters * staff * view.maintenances + leaders.promotion_worth(pack, agency, style, view)


@rule
def _payment_worth(pack: Pack, agency: Agency, view: Outlook, cost: rules.Cost, payment: int, credits: int) -> float:
    """`credits` are due besides."""
    credits_due, titanium, rare_earth = rules.amounts_due(pack, agency, cost, payment)
    if not (0 <= titanium <= agency.stock[Good.TITANIUM] and 0 <= rare_earth <= agency.stock[Good.RARE_EARTH]):
        return NEVER
    ore = worth(view, Good.TITANIUM, -titanium) + worth(view, Good.RARE_EARTH, -rare_earth)
    return ore + worth(view, Good.CREDITS, -credits - credits_due)


@rule
def _cheapest_payment(pack: Pack, agency: Agency, view: Outlook, cost: rules.Cost, credits: int) -> float:
    best = NEVER
    for payment in range(rules.ways_to_pay(agency)):
        best = max(best, _payment_worth(pack, agency, view, cost, payment, credits))
    return best


@rule
def _best_site(
    state: State, pack: Pack, view: Outlook, ground: sites.Survey, kind: int, panel: float, ratings: Ratings
) -> float:
    """With this turn's panel, whose worth is `panel`, if that is better."""
    room, reach = rules.room_for(state, pack, state.player, kind), rules.within_reach_of_power(state)
    best = sites.rate_sites(pack, view, ground, kind, room & reach, ratings)
    if panel == NEVER:
        return best
    return max(best, panel + max(best, sites.rate_sites(pack, view, ground, kind, room & ~reach, ratings)))


@rule
def plan_building(state: State, pack: Pack, style: Style, view: Outlook, fee: int, ratings: Ratings) -> float:
    """Rates the structures, and gives the best rating. `fee` is the cost of the command's slot, if unpaid."""
    agency, means, ground = rules.own_agency(state), local(rules.Means), local(sites.Survey)
    rules.take_stock(state, pack, means)
    means.credits -= fee
    sites.survey(state, pack, style, view, ground)
    power.begin_plan(ratings)
    best, surveyed, site = NEVER, rules.NONE, 0.0
    for structure in range(counts.STRUCTURES):
        if rules.could_build(state, pack, structure, means):
            cost, kind = rules.cost_of(pack, agency, structure), counts.KIND_OF[structure]
            rare_earth = min(cost.rare_earth, means.rare_earth)
            energy, first = power.power_up(state, pack, view, cost.energy, fee, rare_earth)
            if kind != surveyed:
                panel = 0.0 if first == Action.PANEL else power.panel_worth(state, pack, view, rare_earth)
                surveyed, site = kind, _best_site(state, pack, view, ground, kind, panel, ratings)
            rating = _structure_worth(state, pack, style, view, structure) + max(site, UNPLANNED)
            rating += max(energy, UNPLANNED) - cost.energy * view.price[Good.ENERGY]
            rating += _cheapest_payment(pack, agency, view, cost, fee)
            # The new upkeep falls due in this round too.
            upkeep = worth(view, Good.CREDITS, -fee - counts.UPKEEP[kind]) - worth(view, Good.CREDITS, -fee)
            rating += style.upkeep * upkeep
            power.propose(ratings, Action.BUILD + structure, first, rating)
            best = max(best, rating)
    return best


@rule
def rate_payments(state: State, pack: Pack, view: Outlook, ratings: Ratings) -> None:
    cost = rules.cost_of(pack, rules.own_agency(state), state.turn.structure)
    for payment in range(rules.PAYMENTS):
        ratings.of[Action.PAY + payment] = _payment_worth(pack, rules.own_agency(state), view, cost, payment, 0)


@rule
def rate_siting(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    agency, structure, ground = rules.own_agency(state), state.turn.structure, local(sites.Survey)
    kind, reach = counts.KIND_OF[structure], rules.within_reach_of_power(state)
    sites.survey(state, pack, style, view, ground)
    mines, activates = agency.leader == Leader.USA_B, False
    if kind == Kind.LABORATORY:
        mines = mines or structure == Structure.TOP_LABORATORY or agency.built[Structure.TOP_LABORATORY] > 0
        activates = structure == Structure.BOTTOM_LABORATORY or agency.built[Structure.BOTTOM_LABORATORY] > 0
    ratings.of[Action.BUY_ENERGY] = NEVER  # the structure is paid for
    best, best_powered = UNPLANNED, UNPLANNED
    for sector in bits(rules.room_for(state, pack, state.player, kind)):
        rating = sites.site_worth(pack, view, ground, sector, counts.SIZE[kind])
        rating += mines * view.price[rules.ore_of(pack, sector)]
        if activates:
            rating += sites.token_beside(state, view, sector)
        ratings.of[Action.SECTOR + sector] = rating
        best = max(best, rating)
        if has(reach, sector):
            best_powered = max(best_powered, rating)
    panel = power.panel_worth(state, pack, view, 0)
    ratings.of[Action.PANEL] = best + (panel if best > best_powered else min(0.0, panel) - NUDGE)


@rule
def rate_first_domes(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    ground = local(sites.Survey)
    sites.survey(state, pack, style, view, ground)
    sites.rate_sites(pack, view, ground, Kind.DOME, crater.CENTRAL_SECTORS, ratings)
    for sector in bits(crater.CENTRAL_SECTORS):
        ratings.of[Action.SECTOR + sector] += sites.token_beside(state, view, sector)
