"""The command Build a Structure: choosing it, paying, siting it, and what it does when built."""

from moondog.kit import allow, allow_each, local, report, rule
from moondog.shackleton_base.model.actions import PAYMENTS, RARE_EARTH_REPLACED, TITANIUM_REPLACED, Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Cost, Pack
from moondog.shackleton_base.model.counts import COPIES, KIND_OF, SIZE, STRUCTURES
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, Source, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import Good, Kind, Leader, Structure, When
from moondog.shackleton_base.rules.abilities import trigger
from moondog.shackleton_base.rules.economy import gain, gain_stock, spend
from moondog.shackleton_base.rules.energy import MOST_ENERGY_FOR_A_PANEL, PANEL_COST, Means, energy_bill, take_stock
from moondog.shackleton_base.rules.leaders import leader_number
from moondog.shackleton_base.rules.sectors import ore_of, power, put_structure, room_for, within_reach_of_power

LABORATORY_CREDITS = 3  # from the central one


@rule
def cost_of(pack: Pack, agency: Agency, structure: int) -> Cost:
    """Of one that the player has yet to build."""
    if structure == Structure.DOME:
        return pack.dome_costs[agency.built[structure]]
    return pack.costs[KIND_OF[structure]]


@rule
def ways_to_pay(agency: Agency) -> int:
    """How many. Anyone may pay in ore; USA A may replace one ore, and with a Headquarters one of each."""
    if agency.leader != Leader.USA_A:
        return 1
    return PAYMENTS if agency.built[Structure.HEADQUARTERS] > 0 else PAYMENTS - 1


@rule
def amounts_due(pack: Pack, agency: Agency, cost: Cost, payment: int) -> tuple[int, int, int]:
    """Credits, Titanium and Rare Earth. An amount is negative if the payment replaces ore that is not asked for."""
    credits = (TITANIUM_REPLACED[payment] + RARE_EARTH_REPLACED[payment]) * leader_number(pack, agency)
    return credits, cost.titanium - TITANIUM_REPLACED[payment], cost.rare_earth - RARE_EARTH_REPLACED[payment]


@rule
def _affordable_payments(pack: Pack, agency: Agency, cost: Cost, credits: int, titanium: int, rare_earth: int) -> int:
    """As bits."""
    payments = 0
    for payment in range(ways_to_pay(agency)):
        credits_due, titanium_due, rare_earth_due = amounts_due(pack, agency, cost, payment)
        if credits_due <= credits and 0 <= titanium_due <= titanium and 0 <= rare_earth_due <= rare_earth:
            payments |= 1 << payment
    return payments


@rule
def payments_leaving_a_site(state: State, pack: Pack, structure: int, means: Means, spent_on_energy: int = 0) -> int:
    """As bits. If no site has power, a Rare Earth must be left over for a panel to follow the payment."""
    agency, sites = own_agency(state), room_for(state, pack, state.player, KIND_OF[structure])
    if sites == 0:
        return 0
    cost, credits = cost_of(pack, agency, structure), means.credits - spent_on_energy
    if sites & state.powered != 0 or means.centre_panels > 0:
        return _affordable_payments(pack, agency, cost, credits, means.titanium, means.rare_earth)
    if means.panel_energy > 0 and means.energy - cost.energy <= MOST_ENERGY_FOR_A_PANEL:
        return _affordable_payments(pack, agency, cost, credits, means.titanium, means.rare_earth - PANEL_COST)
    return 0


@rule
def _could_build_after_a_panel(state: State, pack: Pack, structure: int, cost: Cost, means: Means) -> bool:
    """A panel built first supplies some of the Energy, and can then power any site."""
    credits = means.credits - energy_bill(pack, means.energy, cost.energy - means.panel_energy)
    rare_earth = means.rare_earth - PANEL_COST
    can_pay = _affordable_payments(pack, own_agency(state), cost, credits, means.titanium, rare_earth) != 0
    return can_pay and room_for(state, pack, state.player, KIND_OF[structure]) != 0


@rule
def could_build(state: State, pack: Pack, structure: int, means: Means) -> bool:
    """With the best use of bought Energy and this turn's panel."""
    agency = own_agency(state)
    if agency.built[structure] == COPIES[structure]:
        return False
    cost = cost_of(pack, agency, structure)
    if payments_leaving_a_site(state, pack, structure, means, energy_bill(pack, means.energy, cost.energy)) != 0:
        return True
    panel_would_help = means.energy < cost.energy and means.panel_energy > 0
    return panel_would_help and _could_build_after_a_panel(state, pack, structure, cost, means)


@rule
def could_build_any(state: State, pack: Pack, means: Means) -> bool:
    for structure in range(STRUCTURES):
        if could_build(state, pack, structure, means):
            return True
    return False


@rule
def list_structures(state: State, pack: Pack, means: Means) -> None:
    agency = own_agency(state)
    for structure in range(STRUCTURES):
        in_stock = agency.built[structure] < COPIES[structure]
        enough_energy = in_stock and state.energy >= cost_of(pack, agency, structure).energy
        if enough_energy and payments_leaving_a_site(state, pack, structure, means) != 0:
            allow(state, Action.BUILD + structure)


@rule
def choose_structure(state: State, structure: int) -> None:
    state.turn.structure = structure
    schedule(state, Step.SITE, state.player)
    schedule(state, Step.PAYMENT, state.player)


@rule
def list_payments(state: State, pack: Pack) -> None:
    means = local(Means)
    take_stock(state, pack, means)
    allow_each(state, Action.PAY, payments_leaving_a_site(state, pack, state.turn.structure, means))


@rule
def pay_for_structure(state: State, pack: Pack, payment: int) -> None:
    seat, agency = state.player, own_agency(state)
    cost = cost_of(pack, agency, state.turn.structure)
    credits, titanium, rare_earth = amounts_due(pack, agency, cost, payment)
    spend(state, seat, Good.CREDITS, credits)
    spend(state, seat, Good.TITANIUM, titanium)
    spend(state, seat, Good.RARE_EARTH, rare_earth)
    spend(state, seat, Good.ENERGY, cost.energy)


@rule
def list_sites(state: State, pack: Pack) -> None:
    sites = room_for(state, pack, state.player, KIND_OF[state.turn.structure])
    allow_each(state, Action.SECTOR, sites & within_reach_of_power(state))


@rule
def erect(state: State, pack: Pack, structure: int, sector: int) -> None:
    """Places a structure that has been paid for, and gives what it gives when built."""
    seat, agency, kind = state.player, own_agency(state), KIND_OF[structure]
    report(state, Event.BUILDS, seat, structure, sector)
    power(state, sector)
    put_structure(state, seat, kind, sector)
    agency.built[structure] += 1
    agency.vacancies[structure] += SIZE[kind]
    if kind == Kind.DOME:
        gain(state, seat, pack.dome_bonuses[agency.built[structure] - 1], Source.DOMES, Cause.THE_NEW_DOME)
    elif kind == Kind.LABORATORY:
        _use_laboratories(state, pack, sector)


@rule
def _use_laboratories(state: State, pack: Pack, sector: int) -> None:
    """A new Laboratory sets off the ability of every one that the player has, its own included."""
    seat, built = state.player, own_agency(state).built
    gain_stock(state, seat, ore_of(pack, sector), built[Structure.TOP_LABORATORY], Cause.THE_LABORATORIES)
    gain_stock(
        state, seat, Good.CREDITS, LABORATORY_CREDITS * built[Structure.CENTRAL_LABORATORY], Cause.THE_LABORATORIES
    )
    schedule(state, Step.TOKEN_AROUND, seat, built[Structure.BOTTOM_LABORATORY], sector)


@rule
def build(state: State, pack: Pack, sector: int) -> None:
    seat, structure, leader = state.player, state.turn.structure, own_agency(state).leader
    state.turn.built, state.turn.sector = True, sector
    if leader == Leader.CANADA_B or leader == Leader.USA_B:
        schedule(state, Step.LEADER_ABILITY, seat)
    erect(state, pack, structure, sector)
    trigger(state, pack, seat, When.BUILD)
    schedule(state, Step.MOVE_IN, seat, SIZE[KIND_OF[structure]], structure)
