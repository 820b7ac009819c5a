"""Solar Panels and bought Energy, and the means with which a command can still be completed."""

from moondog.kit import Record, count_bits, report, rule
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import MAX_ENERGY, PANELS
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import State, own_agency
from moondog.shackleton_base.model.terms import Good, When
from moondog.shackleton_base.rules.abilities import trigger
from moondog.shackleton_base.rules.economy import gain_energy, gain_reputation, spend

PANEL_COST = 1  # in Rare Earth
MOST_ENERGY_FOR_A_PANEL = MAX_ENERGY - 2
MOST_ENERGY_BOUGHT = 3  # Energy can be bought only while it is below this
OUT_OF_REACH = 1 << 20  # a bill that nobody can pay


class Means(Record):
    """What the current player would have after some optional steps."""

    credits: int
    titanium: int
    rare_earth: int
    energy: int
    centre_panels: int
    panel_energy: int  # what this turn's panel would produce, or 0 if none can be built


@rule
def take_stock(state: State, pack: Pack, means: Means) -> None:
    stock = own_agency(state).stock
    means.credits, means.titanium, means.rare_earth = stock[Good.CREDITS], stock[Good.TITANIUM], stock[Good.RARE_EARTH]
    means.energy, means.centre_panels = state.energy, state.centre_panels
    none_to_build = state.turn.panel_built or state.panels_taken == PANELS
    means.panel_energy = 0 if none_to_build else pack.panel_energy[state.panels_taken]


@rule
def allows_panel(means: Means) -> bool:
    return means.panel_energy > 0 and means.rare_earth > 0 and means.energy <= MOST_ENERGY_FOR_A_PANEL


@rule
def allows_buying(pack: Pack, means: Means) -> bool:
    return means.energy < MOST_ENERGY_BOUGHT and means.credits >= pack.energy_price


@rule
def energy_bill(pack: Pack, energy: int, needed: int) -> int:
    if energy >= needed:
        return 0
    return (needed - energy) * pack.energy_price if needed <= MOST_ENERGY_BOUGHT else OUT_OF_REACH


@rule
def marks_reached(pack: Pack, energy: int, produced: int) -> int:
    return count_bits((pack.reputation_marks >> (energy + 1)) & ((1 << produced) - 1))


@rule
def build_panel(state: State, pack: Pack) -> None:
    seat, produced = state.player, pack.panel_energy[state.panels_taken]
    report(state, Event.PANEL, seat)
    spend(state, seat, Good.RARE_EARTH, PANEL_COST)
    state.panels_taken += 1
    state.centre_panels += 1
    state.turn.panel_built = True
    marks = marks_reached(pack, state.energy, produced)
    gain_energy(state, seat, produced, Cause.THE_PANEL)
    gain_reputation(state, seat, marks, Cause.A_MARK_ON_THE_ENERGY_TRACK)
    trigger(state, pack, seat, When.PANEL)


@rule
def marks_bought(pack: Pack, energy: int, bought: int) -> int:
    return marks_reached(pack, energy, bought) if pack.switches.bought_energy_earns_reputation else 0


@rule
def buy_energy(state: State, pack: Pack) -> None:
    marks = marks_bought(pack, state.energy, 1)
    spend(state, state.player, Good.CREDITS, pack.energy_price)
    gain_energy(state, state.player, 1, Cause.A_PURCHASE)
    gain_reputation(state, state.player, marks, Cause.A_MARK_ON_THE_ENERGY_TRACK)
