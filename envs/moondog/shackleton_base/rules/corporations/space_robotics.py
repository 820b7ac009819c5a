"""Space Robotics: robots develop lasting technologies, mine, or stay idle and save upkeep."""

from moondog.kit import allow, allow_each, count_bits, has, report, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import TECHNOLOGIES, Pack
from moondog.shackleton_base.model.events import Event
from moondog.shackleton_base.model.state import Agency, State, own_agency
from moondog.shackleton_base.model.terms import Good
from moondog.shackleton_base.rules.economy import adopt, can_pay, gain_stock, pay, spend


@rule
def progress(agency: Agency) -> int:
    return count_bits(agency.technologies)


@rule
def list_actions(state: State, pack: Pack) -> None:
    agency, sectors = own_agency(state), state.colours[state.player].sectors
    for technology in range(TECHNOLOGIES):
        if not has(agency.technologies, technology) and can_pay(state, pack.robotics.technologies[technology].cost):
            allow(state, Action.DEVELOP + technology)
    if agency.stock[Good.ROBOTS] > 0:
        ores = (sectors & ~pack.rare_sectors != 0) | (sectors & pack.rare_sectors != 0) << 1
        allow_each(state, Action.ROBOT_MINE, ores)


@rule
def develop(state: State, pack: Pack, technology: int) -> None:
    report(state, Event.DEVELOPS, state.player, technology)
    pay(state, pack.robotics.technologies[technology].cost)
    own_agency(state).technologies |= 1 << technology
    adopt(own_agency(state), pack.robotics.technologies[technology].ability)


@rule
def mine(state: State, pack: Pack, ore: int) -> None:
    spend(state, state.player, Good.ROBOTS, 1)
    gain_stock(state, state.player, Good.TITANIUM + ore, pack.robotics.ore_per_robot, Cause.A_ROBOT)


@rule
def upkeep_saved(pack: Pack, agency: Agency) -> int:
    return pack.robotics.upkeep_saved_per_robot * agency.stock[Good.ROBOTS]


@rule
def final_vp(state: State, pack: Pack, seat: int) -> int:
    return pack.robotics.vp_by_technologies[progress(state.agencies[seat])]
