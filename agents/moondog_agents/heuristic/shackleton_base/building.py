"""The command Build a Structure: which one, how to pay, and where."""

from moondog.engine.header import has
from moondog.engine.native import bits, count_bits, local, rule
from moondog.shackleton_base.actions import FOR_RARE_EARTH, FOR_TITANIUM, PAYMENTS, Action
from moondog.shackleton_base.components import Cost, Pack
from moondog.shackleton_base.crater import CENTRAL_SECTORS
from moondog.shackleton_base.rules.building import CENTRAL_LABORATORY_CREDITS, cost_of, could_build
from moondog.shackleton_base.rules.energy import Means, take_stock
from moondog.shackleton_base.rules.housing import count_laboratories
from moondog.shackleton_base.rules.leaders import leader_number
from moondog.shackleton_base.rules.maintenance import SCIENTIST_VP
from moondog.shackleton_base.rules.sectors import ore_of, room_for, within_reach_of_power
from moondog.shackleton_base.state import Agency, State, own_agency
from moondog.shackleton_base.terms import (
    KIND_OF,
    NONE,
    SIZE,
    STRUCTURES,
    UPKEEP,
    Astronaut,
    Good,
    Kind,
    Leader,
    Structure,
    When,
)
from moondog_agents.heuristic.ratings import Ratings
from moondog_agents.heuristic.shackleton_base import leaders, power, sites
from moondog_agents.heuristic.shackleton_base.crew import laboratory_score
from moondog_agents.heuristic.shackleton_base.outlook import (
    NEVER,
    NUDGE,
    Outlook,
    clamp,
    gain_worth,
    later_price,
    worth,
)
from moondog_agents.heuristic.shackleton_base.styles import Style

UNPLANNED = -5.0  # for a site or Energy that the rules can find by a way which is not foreseen here


@rule
def _laboratory_worth(pack: Pack, agency: Agency, style: Style, view: Outlook, structure: int) -> float:
    astronaut = pack.laboratory_types[structure - Structure.TOP_LABORATORY]
    expected = view.crew[astronaut] + style.staffing * view.turns / (1 + style.overstretch * count_laboratories(agency))
    total = style.laboratory * laboratory_score(expected)
    if astronaut == Astronaut.SCIENTIST:
        total -= style.rehousing * SCIENTIST_VP * min(view.crew[astronaut], agency.built[Structure.DOME])
    for other in range(Structure.TOP_LABORATORY, Structure.HEADQUARTERS):
        if other == structure or agency.built[other] > 0:
            if other == Structure.TOP_LABORATORY:
                total += view.price[Good.TITANIUM]
            elif other == Structure.CENTRAL_LABORATORY:
                total += worth(view, Good.CREDITS, CENTRAL_LABORATORY_CREDITS)
            else:
                total += style.fresh_token * view.price[Good.ACTIVATIONS]
    contracts = agency.contracts * pack.research.vp_per_contract_and_laboratory
    return total + contracts + later_price(style, view, Good.ICE_SAMPLES) * view.maintenances


@rule
def _structure_worth(state: State, pack: Pack, style: Style, view: Outlook, structure: int) -> float:
    """Wherever it stands, and before its cost."""
    agency, kind = own_agency(state), KIND_OF[structure]
    crew = view.crew[0] + view.crew[1] + view.crew[2]
    wanted = clamp(style.arrivals * view.turns - view.room, SIZE[kind])
    total = style.building + wanted * style.housing * view.maintenances + view.triggers[When.BUILD]
    total -= style.upkeep * UPKEEP[kind] * later_price(style, view, Good.CREDITS) * (view.maintenances - 1)
    spare = crew + style.arrivals * view.turns_in_round - agency.built[Structure.DOME]
    if kind == Kind.DOME:
        bonus = gain_worth(view, pack.dome_bonuses[agency.built[structure]])
        return total + bonus + style.dome * view.maintenances * clamp(spare, 1.0) + style.next_dome * view.youth
    if kind == Kind.WORKSHOP:
        spare -= SIZE[kind] * agency.built[structure]
        return total + style.workshop * view.maintenances * clamp(spare + view.youth, SIZE[kind])
    if kind == Kind.LABORATORY:
        return total + _laboratory_worth(pack, agency, style, view, structure)
    staff = clamp(spare + style.arrivals * (view.turns - view.turns_in_round) / 2, SIZE[kind])
    return total + style.headquarters * staff * view.maintenances + leaders.promotion_worth(pack, agency, style, view)


@rule
def _payment_worth(pack: Pack, agency: Agency, view: Outlook, cost: Cost, way: int, credits: int) -> float:
    """`credits` are due besides."""
    titanium, rare_earth = cost.titanium - (way & FOR_TITANIUM != 0), cost.rare_earth - (way & FOR_RARE_EARTH != 0)
    credits += count_bits(way) * leader_number(pack, agency)
    if not (0 <= titanium <= agency.stock[Good.TITANIUM] and 0 <= rare_earth <= agency.stock[Good.RARE_EARTH]):
        return NEVER
    ore = worth(view, Good.TITANIUM, -titanium) + worth(view, Good.RARE_EARTH, -rare_earth)
    return ore + worth(view, Good.CREDITS, -credits)


@rule
def _cheapest_payment(pack: Pack, agency: Agency, view: Outlook, cost: Cost, credits: int) -> float:
    best, ways = NEVER, 1
    if agency.leader == Leader.USA_A:
        ways = PAYMENTS if agency.built[Structure.HEADQUARTERS] > 0 else PAYMENTS - 1
    for way in range(ways):
        best = max(best, _payment_worth(pack, agency, view, cost, way, credits))
    return best


@rule
def _best_site(
    state: State, pack: Pack, view: Outlook, ground: sites.Survey, kind: int, panel: float, ratings: Ratings
) -> float:
    """With this turn's panel, whose worth is `panel`, if that is better."""
    room, reach = room_for(state, state.player, kind), within_reach_of_power(state)
    best = sites.rate_sites(pack, view, ground, kind, room & reach, ratings)
    if panel == NEVER:
        return best
    return max(best, panel + max(best, sites.rate_sites(pack, view, ground, kind, room & ~reach, ratings)))


@rule
def plan_building(state: State, pack: Pack, style: Style, view: Outlook, fee: int, ratings: Ratings) -> float:
    """Rates the structures, and gives the best rating. `fee` is the cost of the command's slot, if unpaid."""
    agency, means, ground = own_agency(state), local(Means), local(sites.Survey)
    take_stock(state, pack, means)
    means.credits -= fee
    sites.survey(state, pack, style, view, ground)
    power.begin_plan(ratings)
    best, surveyed, site = NEVER, NONE, 0.0
    for structure in range(STRUCTURES):
        if could_build(state, pack, structure, means):
            cost, kind = cost_of(pack, agency, structure), KIND_OF[structure]
            rare_earth = min(cost.rare_earth, means.rare_earth)
            energy, first = power.power_up(state, pack, view, cost.energy, fee, rare_earth)
            if kind != surveyed:
                panel = 0.0 if first == Action.PANEL else power.panel_worth(state, pack, view, rare_earth)
                surveyed, site = kind, _best_site(state, pack, view, ground, kind, panel, ratings)
            rating = _structure_worth(state, pack, style, view, structure) + max(site, UNPLANNED)
            rating += max(energy, UNPLANNED) - cost.energy * view.price[Good.ENERGY]
            rating += _cheapest_payment(pack, agency, view, cost, fee)
            # The new upkeep falls due in this round too.
            rating += style.upkeep * (worth(view, Good.CREDITS, -fee - UPKEEP[kind]) - worth(view, Good.CREDITS, -fee))
            power.propose(ratings, Action.BUILD + structure, first, rating)
            best = max(best, rating)
    return best


@rule
def rate_payments(state: State, pack: Pack, view: Outlook, ratings: Ratings) -> None:
    cost = cost_of(pack, own_agency(state), state.turn.structure)
    for way in range(PAYMENTS):
        ratings.of[Action.PAY + way] = _payment_worth(pack, own_agency(state), view, cost, way, 0)


@rule
def rate_siting(state: State, pack: Pack, style: Style, view: Outlook, ratings: Ratings) -> None:
    agency, structure, ground = own_agency(state), state.turn.structure, local(sites.Survey)
    kind, reach = KIND_OF[structure], within_reach_of_power(state)
    sites.survey(state, pack, style, view, ground)
    mines, activates = agency.leader == Leader.USA_B, False
    if kind == Kind.LABORATORY:
        mines = mines or structure == Structure.TOP_LABORATORY or agency.built[Structure.TOP_LABORATORY] > 0
        activates = structure == Structure.BOTTOM_LABORATORY or agency.built[Structure.BOTTOM_LABORATORY] > 0
    ratings.of[Action.BUY_ENERGY] = NEVER  # the structure is paid for
    best, best_powered = UNPLANNED, UNPLANNED
    for sector in bits(room_for(state, state.player, kind)):
        rating = sites.site_worth(pack, view, ground, sector, SIZE[kind]) + mines * view.price[ore_of(pack, sector)]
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
    sites.rate_sites(pack, view, ground, Kind.DOME, CENTRAL_SECTORS, ratings)
    for sector in bits(CENTRAL_SECTORS):
        ratings.of[Action.SECTOR + sector] += sites.token_beside(state, view, sector)
