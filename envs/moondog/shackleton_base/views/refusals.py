"""The options that a player may look for in a decision and not find, each with the reason."""

from moondog.kit import Content, amounts, count_bits, counted, is_legal
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.crater import SLOTS
from moondog.shackleton_base.model.state import State, Step, own_agency, task_in_hand
from moondog.shackleton_base.model.terms import NONE, Command, Good
from moondog.shackleton_base.rules import building, commands, exploiting, funding, sectors
from moondog.shackleton_base.views.board_data import project_data
from moondog.shackleton_base.views.places import BOARD_ACTIONS

_NOTHING_AFFORDABLE = {Command.BUILD: "any structure that has a site", Command.FUND: "any project"}


def refusals(state: State, content: Content[Pack]) -> list[str]:
    match task_in_hand(state).step:
        case Step.MAIN_ACTION:
            return [*_commands(state, content.pack), *_slots(state, content.pack)]
        case Step.BUILD:
            return _structures(state, content)
        case Step.FUND:
            return _projects(state, content)
        case Step.CORPORATION_ACTION:
            return _boards(state, content)
    return []


def _is_any_legal(state: State, first: int, count: int, apart: int = 1) -> bool:
    return any(is_legal(state, first + apart * nth) for nth in range(count))


def _commands(state: State, pack: Pack) -> list[str]:
    refused = []
    for command in Command:
        if _is_any_legal(state, Action.COMMAND + command, counts.ASTRONAUTS, apart=counts.COMMANDS):
            continue
        if commands.slots_left(state, command) == 0:
            reason = "its slots are all taken in this round"
        else:
            cost = commands.slot_cost(state, pack, own_agency(state), command)
            if cost > own_agency(state).stock[Good.CREDITS]:
                reason = f"its slot costs {cost} Credits"
            else:
                reason = f"after {cost} Credits for its slot, you could not pay for {_NOTHING_AFFORDABLE[command]}"
        refused.append(f"The {command.name.title()} command: {reason}")
    return refused


def _slots(state: State, pack: Pack) -> list[str]:
    if not pack.switches.empty_rows:  # a slot may then be barred for its empty row too
        reason = "they activate nothing, or you cannot pay their fees"
    else:
        reason = "you cannot pay their fees"
    barred = SLOTS - count_bits(exploiting.taken_slots(state) | exploiting.usable_slots(state, pack, state.player))
    return [f"{barred} of the free crater slots: {reason}"] if barred else []


def _structures(state: State, content: Content[Pack]) -> list[str]:
    agency = own_agency(state)
    refused = []
    for structure, name in enumerate(content.names["structure"][: counts.STRUCTURES]):
        if is_legal(state, Action.BUILD + structure) or agency.built[structure] == counts.COPIES[structure]:
            continue
        sites = sectors.room_for(state, content.pack, state.player, counts.KIND_OF[structure])
        cost = building.cost_of(content.pack, agency, structure)
        bill = amounts(counted(("Titanium", "Rare Earth", "Energy"), (cost.titanium, cost.rare_earth, cost.energy)))
        has_power = sites & state.powered or state.centre_panels
        reason = f"it costs {bill}" + ("" if has_power else ", and its site needs a new Solar Panel")
        refused.append(f"A {name}: {reason if sites else 'no sector has room for it'}")
    return refused


def _projects(state: State, content: Content[Pack]) -> list[str]:
    agency = own_agency(state)
    refused = []
    for index, board in enumerate(state.boards):
        names = [project_data(content, board.corporation, card)["name"] for card in board.offers if card != NONE]
        if names and not _is_any_legal(state, Action.FUND + counts.OFFERS * index, counts.OFFERS):
            credits = funding.credits_asked(content.pack, agency, board)
            energy = funding.energy_asked(content.pack, agency, board)
            refused.append(
                f"{' or '.join(names)}: it takes {credits} Credits, with at least {energy} Energy on the track"
            )
    return refused


def _boards(state: State, content: Content[Pack]) -> list[str]:
    usable = {each for family, each in BOARD_ACTIONS.items() if _is_any_legal(state, family, len(family.names))}
    idle = [
        content.names["corporation"][board.corporation] for board in state.boards if board.corporation not in usable
    ]
    return [f"The action of {name}: you lack what its board asks for, or it has no room left" for name in idle]
