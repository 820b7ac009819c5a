"""To Mars: crates move structures from the crater to a ship, where retrieved astronauts may crew them."""

from moondog.kit import allow, has, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import SIZE
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import State, Step, corporation_source, own_agency, schedule
from moondog.shackleton_base.model.terms import NONE, Corporation
from moondog.shackleton_base.rules.economy import can_pay, exchange, gain
from moondog.shackleton_base.rules.sectors import kind_in, remove_structure


@rule
def set_up(state: State) -> None:
    for module in state.modules:
        module.owner = NONE


@rule
def berths(state: State) -> int:
    return state.players + 2


@rule
def progress(state: State, seat: int) -> int:
    total = 0
    for module in state.modules:
        if module.owner == seat:
            total += SIZE[module.kind] + module.crewed
    return total


@rule
def list_actions(state: State, pack: Pack) -> None:
    if state.colours[state.player].sectors != 0:
        for berth in range(berths(state)):
            if state.modules[berth].owner == NONE and can_pay(state, pack.mars.berths[berth].move.cost):
                allow(state, Action.MOVE_TO_BERTH + berth)


@rule
def book_berth(state: State, pack: Pack, berth: int) -> None:
    exchange(state, pack.mars.berths[berth].move, corporation_source(state, Corporation.TO_MARS), Cause.THE_BERTH)
    schedule(state, Step.MODULE, state.player, 1, berth)


@rule
def load_module(state: State, berth: int, sector: int) -> None:
    """The structure keeps its slots, abilities and upkeep."""
    module = state.modules[berth]
    module.owner, module.kind = state.player, kind_in(state.colours[state.player], sector)
    report(state, Event.MODULE, state.player, module.kind, sector)
    remove_structure(state, state.player, sector)
    if not has(state.all_colours.sectors | state.greenhouses, sector):
        state.powered &= ~(1 << sector)
        state.centre_panels += 1


@rule
def list_seats(state: State, pack: Pack) -> None:
    """This comes before any astronaut is lifted, so the unhoused ones are those just retrieved."""
    if state.board_of[Corporation.TO_MARS] == NONE:
        return
    for berth in range(berths(state)):
        module = state.modules[berth]
        empty_seat = module.owner == state.player and not module.crewed
        if empty_seat and own_agency(state).unhoused[pack.mars.berths[berth].seat] > 0:
            allow(state, Action.CREW + berth)


@rule
def take_seat(state: State, pack: Pack, berth: int) -> None:
    own_agency(state).unhoused[pack.mars.berths[berth].seat] -= 1
    state.modules[berth].crewed = True
    gain(
        state, state.player, pack.mars.boarding, corporation_source(state, Corporation.TO_MARS), Cause.CREWING_A_MODULE
    )


@rule
def final_vp(state: State, pack: Pack, seat: int) -> int:
    total = 0
    for module in state.modules:
        if module.owner == seat:
            total += pack.mars.module_vp[module.kind] + pack.mars.crewed_vp * module.crewed
    return total
