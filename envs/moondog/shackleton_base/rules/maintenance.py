"""The Maintenance phase: the corporations, then retrieving and housing astronauts, income, and upkeep."""

from moondog.kit import NOBODY, bits, clear, report, rule
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import IN_PLAY, KIND_OF, STRUCTURES, UPKEEP
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import NEUTRAL, Agency, Source, State, Step, in_order, schedule
from moondog.shackleton_base.model.terms import NONE, Astronaut, Good, Structure, When
from moondog.shackleton_base.rules.abilities import trigger
from moondog.shackleton_base.rules.corporations import space_robotics
from moondog.shackleton_base.rules.economy import gain_reputation, gain_stock, gain_vp, lose_vp, spend
from moondog.shackleton_base.rules.exploiting import astronaut_in, taken_slots
from moondog.shackleton_base.rules.housing import headcount

TECHNICIAN_CREDITS = 3
SCIENTIST_VP = 2
ENGINEER_SAVING = 3
VP_PER_MISSING_CREDIT = 2
UNTIL_DONE = 255  # a count that no task uses up


@rule
def begin_maintenance(state: State) -> None:
    report(state, Event.MAINTENANCE, NOBODY, state.round)
    start = state.depth
    for board in range(IN_PLAY):
        schedule(state, Step.CORPORATION_MAINTENANCE, 0, 1, board)
    schedule(state, Step.RETRIEVE, 0)
    for position in range(state.players):
        for step in Step.CREW, Step.LIFT, Step.HOUSE:
            schedule(state, step, state.order[position], UNTIL_DONE)
    schedule(state, Step.RETURN_EXCESS, 0)
    for position in range(state.players):
        schedule(state, Step.INCOME, state.order[position])
    schedule(state, Step.END_ROUND, 0)  # which charges the upkeep
    in_order(state, start)


@rule
def retrieve(state: State) -> None:
    """Each astronaut around the crater goes to the colour that is strongest in the row it faces."""
    for slot in bits(taken_slots(state)):
        astronaut = astronaut_in(state, slot)
        colour = state.retrievers[slot]
        if colour == NONE:
            state.gateway[astronaut] += 1
            report(state, Event.UNCLAIMED, NOBODY, astronaut, slot)
        elif colour == NEUTRAL:
            report(state, Event.NEUTRAL_RETRIEVES, NOBODY, astronaut, slot)
        else:
            state.agencies[colour].unhoused[astronaut] += 1
            report(state, Event.RETRIEVES, colour, astronaut, slot)
    clear(state.deployed)


@rule
def collect_income(state: State, pack: Pack, seat: int) -> None:
    report(state, Event.INCOME, seat)
    trigger(state, pack, seat, When.INCOME)
    housed = state.agencies[seat].housed
    in_domes, in_headquarters = housed[Structure.DOME], housed[Structure.HEADQUARTERS]
    gain_stock(state, seat, Good.TITANIUM, in_domes[Astronaut.ENGINEER], Cause.ASTRONAUTS_IN_DOMES)
    gain_stock(
        state, seat, Good.CREDITS, TECHNICIAN_CREDITS * in_domes[Astronaut.TECHNICIAN], Cause.ASTRONAUTS_IN_DOMES
    )
    gain_vp(state, seat, SCIENTIST_VP * in_domes[Astronaut.SCIENTIST], Source.DOMES, Cause.ASTRONAUTS_IN_DOMES)
    gain_reputation(state, seat, headcount(in_headquarters), Cause.ASTRONAUTS_IN_THE_HEADQUARTERS)


@rule
def upkeep_before_engineers(pack: Pack, agency: Agency) -> int:
    """For Reputation and structures, less what abilities and idle robots save."""
    owed = pack.reputation[agency.reputation].upkeep
    for structure in range(STRUCTURES):
        owed += agency.built[structure] * UPKEEP[KIND_OF[structure]]
    return max(0, owed - agency.abilities[When.UPKEEP_DISCOUNT] - space_robotics.upkeep_saved(pack, agency))


@rule
def upkeep(pack: Pack, agency: Agency) -> int:
    saved = ENGINEER_SAVING * agency.housed[Structure.WORKSHOP][Astronaut.ENGINEER]
    return max(0, upkeep_before_engineers(pack, agency) - saved)


@rule
def pay_upkeep(state: State, pack: Pack, seat: int) -> None:
    """Each missing Credit costs a step of Reputation, and VP once there is none left."""
    agency = state.agencies[seat]
    owed = upkeep(pack, agency)
    report(state, Event.UPKEEP, seat, owed)
    missing = max(0, owed - agency.stock[Good.CREDITS])
    spend(state, seat, Good.CREDITS, owed - missing)
    steps_back = min(missing, agency.reputation)
    if steps_back > 0:
        agency.reputation -= steps_back
        report(state, Event.LOSES, seat, steps_back, Good.REPUTATION, Cause.UNPAID_UPKEEP)
    lose_vp(state, seat, VP_PER_MISSING_CREDIT * (missing - steps_back), Source.UNPAID_UPKEEP, Cause.UNPAID_UPKEEP)
