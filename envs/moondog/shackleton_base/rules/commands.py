"""The three commands: their slots and bonuses, their optional steps, and Corporation actions."""

from moondog.kit import allow, allow_each, bits, local, rule
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.causes import Cause
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import COMMANDS
from moondog.shackleton_base.model.state import Agency, Source, State, Step, own_agency, schedule
from moondog.shackleton_base.model.terms import Astronaut, Command, Good, Structure, When
from moondog.shackleton_base.rules import corporations
from moondog.shackleton_base.rules.abilities import list_project_actions
from moondog.shackleton_base.rules.building import could_build_any, list_sites, list_structures
from moondog.shackleton_base.rules.economy import gain, spend
from moondog.shackleton_base.rules.energy import PANEL_COST, Means, allows_buying, allows_panel, take_stock
from moondog.shackleton_base.rules.exploiting import list_gateway_recruits
from moondog.shackleton_base.rules.funding import could_fund_any, list_projects

CORPORATION_ACTIONS = 3


@rule
def slots_left(state: State, command: int) -> int:
    return 2 * state.players + 1 - state.commands_used[command]


@rule
def slot_cost(state: State, pack: Pack, agency: Agency, command: int) -> int:
    """Of a command that has a slot left."""
    discount = agency.housed[Structure.WORKSHOP][Astronaut.SCIENTIST] + agency.abilities[When.COMMAND_DISCOUNT]
    return max(0, pack.command_costs[state.commands_used[command]] - discount)


@rule
def _could_complete(state: State, pack: Pack, command: int, means: Means) -> bool:
    if means.credits < 0:
        return False
    if command == Command.BUILD:
        return could_build_any(state, pack, means)
    return command == Command.CORPORATE or could_fund_any(state, pack, means)


@rule
def list_commands(state: State, pack: Pack, types: int) -> None:
    means = local(Means)
    take_stock(state, pack, means)
    credits = means.credits
    for command in range(COMMANDS):
        if slots_left(state, command) > 0:
            means.credits = credits - slot_cost(state, pack, own_agency(state), command)
            if _could_complete(state, pack, command, means):
                for astronaut in bits(types):
                    allow(state, Action.COMMAND + COMMANDS * astronaut + command)


@rule
def take_command(state: State, pack: Pack, astronaut: int, command: int) -> None:
    seat, matching = state.player, astronaut == command
    spend(state, seat, Good.CREDITS, slot_cost(state, pack, own_agency(state), command))
    state.commands_used[command] += 1
    state.turn.commanding = True
    schedule(state, Step.LAST_PANEL, seat)
    if command == Command.BUILD:
        schedule(state, Step.ENGINEER_BONUS, seat, matching)
        schedule(state, Step.BUILD, seat)
    elif command == Command.FUND:
        schedule(state, Step.CORPORATION_ACTION, seat, matching)
        schedule(state, Step.FUND, seat)
    else:
        schedule(state, Step.RECRUIT, seat, matching)
        schedule(state, Step.CORPORATION_ACTION, seat, CORPORATION_ACTIONS)


@rule
def _list_optional_steps(state: State, pack: Pack, command: int) -> None:
    """A panel and bought Energy, each only if the command could still be completed afterwards."""
    means = local(Means)
    take_stock(state, pack, means)
    if allows_buying(pack, means):
        means.credits -= pack.energy_price
        means.energy += 1
        if _could_complete(state, pack, command, means):
            allow(state, Action.BUY_ENERGY)
        take_stock(state, pack, means)
    if allows_panel(means):
        means.rare_earth -= PANEL_COST
        means.energy += means.panel_energy
        means.centre_panels += 1
        means.panel_energy = 0
        if _could_complete(state, pack, command, means):
            allow(state, Action.PANEL)


@rule
def list_panel(state: State, pack: Pack) -> None:
    """Once nothing is left to pay. Energy bought first may carry the panel to a Reputation mark."""
    _list_optional_steps(state, pack, Command.CORPORATE)  # which can always be completed


@rule
def list_build(state: State, pack: Pack) -> None:
    means = local(Means)
    take_stock(state, pack, means)
    list_structures(state, pack, means)
    _list_optional_steps(state, pack, Command.BUILD)


@rule
def list_site(state: State, pack: Pack) -> None:
    list_sites(state, pack)
    list_panel(state, pack)


@rule
def list_fund(state: State, pack: Pack) -> None:
    list_projects(state, pack)
    _list_optional_steps(state, pack, Command.FUND)


@rule
def list_corporation_actions(state: State, pack: Pack) -> None:
    unlocked = pack.reputation[own_agency(state).reputation].actions
    allow_each(state, Action.REPUTATION_ACTION, unlocked & ~state.turn.reputation_actions)
    for board in state.boards:
        corporations.list_actions(state, pack, board.corporation)
    list_project_actions(state, pack)
    list_gateway_recruits(state, pack)
    if state.turn.commanding:
        list_panel(state, pack)


@rule
def take_reputation_action(state: State, pack: Pack, action: int) -> None:
    state.turn.reputation_actions |= 1 << action
    gain(state, state.player, pack.reputation_gains[action], Source.REPUTATION, Cause.THE_REPUTATION_TRACK)
