"""Agency leaders. Each has one number in the pack, which the Headquarters improves."""

from moondog.kit import allow, allow_each, bits, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import ASTRONAUTS
from moondog.shackleton_base.model.state import Agency, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import Good, Leader, Structure
from moondog.shackleton_base.rules.economy import gain_stock, spend
from moondog.shackleton_base.rules.housing import has_vacancy, types_among
from moondog.shackleton_base.rules.sectors import ore_of


@rule
def leader_number(pack: Pack, agency: Agency) -> int:
    """A price, except for Europe A's Credits a sector and Japan A's discount."""
    return pack.leaders[agency.leader][agency.built[Structure.HEADQUARTERS]]


@rule
def _can_afford(state: State, pack: Pack) -> bool:
    return own_agency(state).stock[Good.CREDITS] >= leader_number(pack, own_agency(state))


@rule
def list_swaps(state: State, pack: Pack) -> None:
    agency = own_agency(state)
    if agency.leader == Leader.CANADA_A and not state.turn.swapped and _can_afford(state, pack):
        for own in bits(types_among(agency.to_deploy)):
            allow_each(state, Action.SWAP + ASTRONAUTS * own, types_among(state.gateway) & ~(1 << own))


@rule
def swap(state: State, pack: Pack, own: int, wanted: int) -> None:
    agency = own_agency(state)
    spend(state, state.player, Good.CREDITS, leader_number(pack, agency))
    agency.to_deploy[own] -= 1
    state.gateway[own] += 1
    state.gateway[wanted] -= 1
    agency.to_deploy[wanted] += 1
    state.turn.swapped, state.turn.astronaut = True, wanted
    schedule(state, Step.MAIN_ACTION, state.player)


@rule
def list_ability(state: State, pack: Pack) -> None:
    """Of a side B, after the action that it follows."""
    agency = own_agency(state)
    useless = agency.leader == Leader.CANADA_B and (types_among(state.gateway) == 0 or not has_vacancy(agency))
    if _can_afford(state, pack) and not useless:
        allow(state, Action.USE_LEADER)


@rule
def use_ability(state: State, pack: Pack, board: int) -> None:
    seat, agency = state.player, own_agency(state)
    spend(state, seat, Good.CREDITS, leader_number(pack, agency))
    match agency.leader:
        case Leader.CANADA_B:
            schedule(state, Step.RECRUIT, seat)
        case Leader.EUROPE_B:
            schedule(state, Step.CORPORATION_ACTION, seat)
        case Leader.JAPAN_B:
            schedule(state, Step.TOKEN_OF, seat, 1, board)
        case Leader.USA_B:
            gain_stock(state, seat, ore_of(pack, state.turn.sector), 1, Cause.THE_LEADER)
