"""The command Build a Structure: choosing it, paying, siting it, and what it does when built."""

from moondog.kit import allow, allow_each, count_bits, local, report, rule
from moondog.shackleton_base.model.actions import FOR_RARE_EARTH, FOR_TITANIUM, PAYMENTS, Action
from moondog.shackleton_base.model.components import Cost, Pack
from moondog.shackleton_base.model.counts import COPIES, KIND_OF, SIZE, STRUCTURES
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, Source, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import Good, Kind, Leader, Structure, When
from moondog.shackleton_base.rules.abilities import trigger
from moondog.shackleton_base.rules.economy import gain, gain_stock, spend
from moondog.shackleton_base.rules.energy import MOST_ENERGY_FOR_A_PANEL, Means, energy_bill, take_stock
from moondog.shackleton_base.rules.leaders import leader_number
from moondog.shackleton_base.rules.sectors import ore_of, power, put_structure, room_for, within_reach_of_power

CENTRAL_LABORATORY_CREDITS = 3


@rule
def cost_of(pack: Pack, agency: Agency, structure: int) -> Cost:
    """Of one that the player has yet to build."""
    if structure == Structure.DOME:
        return pack.dome_costs[agency.built[structure]]
    return pack.costs[KIND_OF[structure]]


@rule
def _payments(pack: Pack, agency: Agency, cost: Cost, credits: int, titanium: int, rare_earth: int) -> int:
    """The ways to pay the ore, as bits. Only USA A has any but the first."""
    if credits < 0 or rare_earth < 0:
        return 0
    if agency.leader != Leader.USA_A:
        return titanium >= cost.titanium and rare_earth >= cost.rare_earth
    ways = 0
    for way in range(PAYMENTS if agency.built[Structure.HEADQUARTERS] > 0 else PAYMENTS - 1):
        enough_titanium = 0 <= cost.titanium - (way & FOR_TITANIUM != 0) <= titanium
        enough_rare_earth = 0 <= cost.rare_earth - (way & FOR_RARE_EARTH != 0) <= rare_earth
        if enough_titanium and enough_rare_earth and count_bits(way) * leader_number(pack, agency) <= credits:
            ways |= 1 << way
    return ways


@rule
def _payments_now(state: State, pack: Pack, structure: int, means: Means, bill: int) -> int:
    """The ways to pay that leave a site, once `bill` has bought the Energy. A panel may follow the payment."""
    agency = own_agency(state)
    cost, sites = cost_of(pack, agency, structure), room_for(state, state.player, KIND_OF[structure])
    if sites & state.powered != 0 or (sites != 0 and means.centre_panels > 0):
        return _payments(pack, agency, cost, means.credits - bill, means.titanium, means.rare_earth)
    if sites != 0 and means.panel_energy > 0 and means.energy - cost.energy <= MOST_ENERGY_FOR_A_PANEL:
        return _payments(pack, agency, cost, means.credits - bill, means.titanium, means.rare_earth - 1)
    return 0


@rule
def could_build(state: State, pack: Pack, structure: int, means: Means) -> bool:
    """With the best use of bought Energy and this turn's panel."""
    agency = own_agency(state)
    if agency.built[structure] == COPIES[structure]:
        return False
    cost = cost_of(pack, agency, structure)
    if _payments_now(state, pack, structure, means, energy_bill(pack, means.energy, cost.energy)) != 0:
        return True
    if means.energy >= cost.energy or means.panel_energy == 0:
        return False
    credits = means.credits - energy_bill(pack, means.energy, cost.energy - means.panel_energy)
    can_pay = _payments(pack, agency, cost, credits, means.titanium, means.rare_earth - 1) != 0
    return can_pay and room_for(state, state.player, KIND_OF[structure]) != 0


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
        if enough_energy and _payments_now(state, pack, structure, means, 0) != 0:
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
    allow_each(state, Action.PAY, _payments_now(state, pack, state.turn.structure, means, 0))


@rule
def pay_for_structure(state: State, pack: Pack, way: int) -> None:
    seat, agency = state.player, own_agency(state)
    cost = cost_of(pack, agency, state.turn.structure)
    spend(state, seat, Good.CREDITS, count_bits(way) * leader_number(pack, agency))
    spend(state, seat, Good.TITANIUM, cost.titanium - (way & FOR_TITANIUM != 0))
    spend(state, seat, Good.RARE_EARTH, cost.rare_earth - (way & FOR_RARE_EARTH != 0))
    spend(state, seat, Good.ENERGY, cost.energy)


@rule
def list_sites(state: State) -> None:
    sites = room_for(state, state.player, KIND_OF[state.turn.structure])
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
        gain(state, seat, pack.dome_bonuses[agency.built[structure] - 1], Source.DOMES)
    elif kind == Kind.LABORATORY:
        gain_stock(state, seat, ore_of(pack, sector), agency.built[Structure.TOP_LABORATORY])
        gain_stock(state, seat, Good.CREDITS, CENTRAL_LABORATORY_CREDITS * agency.built[Structure.CENTRAL_LABORATORY])
        schedule(state, Step.TOKEN_AROUND, seat, agency.built[Structure.BOTTOM_LABORATORY], sector)


@rule
def build(state: State, pack: Pack, sector: int) -> None:
    seat, structure, leader = state.player, state.turn.structure, own_agency(state).leader
    state.turn.built, state.turn.sector = True, sector
    if leader == Leader.CANADA_B or leader == Leader.USA_B:
        schedule(state, Step.LEADER_ABILITY, seat)
    erect(state, pack, structure, sector)
    trigger(state, pack, seat, When.BUILD)
    schedule(state, Step.MOVE_IN, seat, SIZE[KIND_OF[structure]], structure)
