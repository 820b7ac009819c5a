"""Where a person finds each action: on the table, in a long menu, and in the log."""

from moondog.kit import Content, count_bits
from moondog.kit.drawing import Place
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.actions import Action
from moondog.shackleton_base.model.components import ACTION_PROJECTS, TECHNOLOGIES, Pack
from moondog.shackleton_base.model.crater import ROW_OF, SLOTS
from moondog.shackleton_base.model.state import State
from moondog.shackleton_base.model.terms import NONE, Astronaut, Command, Corporation, Leader, Structure
from moondog.shackleton_base.rules import abilities, exploiting, rounds
from moondog.shackleton_base.views.board_data import project_data

_COMMANDS = ("Build a structure", "Fund a project", "Take Corporation actions")
BOARD_ACTIONS = {
    Action.HOUSE_TOURIST: Corporation.ARTEMIS_TOURS,
    Action.FILL_HOLD: Corporation.MOON_MINING,
    Action.HAND_IN: Corporation.SELENIUM_RESEARCH,
    Action.GREENHOUSE: Corporation.EVERGREEN_FARMS,
    Action.CONTRIBUTE: Corporation.SKY_WATCH,
    Action.DEVELOP: Corporation.SPACE_ROBOTICS,
    Action.ROBOT_MINE: Corporation.SPACE_ROBOTICS,
    Action.MOVE_TO_BERTH: Corporation.TO_MARS,
}


def locate(state: State, content: Content[Pack], action: int) -> Place:
    family, choice = Action.split(action)
    if family in BOARD_ACTIONS:
        name = content.names["corporation"][BOARD_ACTIONS[family]]
        return Place([name], [f"option {name} {_option(state, family, choice)}"])
    return _main_action(state, content, family, choice) or _other(state, content, family, choice)


def _option(state: State, family: Action, choice: int) -> int:
    """Its place among those that the board lists."""
    match family:
        case Action.HAND_IN:
            return sum(card != NONE for card in list(state.open_contracts)[:choice])
        case Action.MOVE_TO_BERTH:
            return sum(module.owner == NONE for module in list(state.modules)[:choice])
        case Action.ROBOT_MINE:
            return TECHNOLOGIES
    return choice if family in (Action.CONTRIBUTE, Action.DEVELOP) else 0


def _main_action(state: State, content: Content[Pack], family: Action, choice: int) -> Place | None:
    match family:
        case Action.CRATER:
            astronaut, slot = divmod(choice, SLOTS)
            sectors = count_bits(exploiting.activated_in(state, ROW_OF[slot]))
            worth = f"Slots that activate {sectors} sector{'s' * (sectors != 1)}"
            return Place(
                [f"{content.names['astronaut'][astronaut]} to the crater", worth], [f"slot {slot + 1}"], -sectors
            )
        case Action.COMMAND:
            command = choice % counts.COMMANDS
            return Place([_COMMANDS[command]], [f"command {Command.labels()[command].title()}"])
        case Action.GATEWAY:
            return Place(["Go to the Gateway"], ["gateway"])
        case Action.SWAP:
            return Place(["Swap an astronaut first"], [f"leader of {state.player}"])
    return None


def _other(state: State, content: Content[Pack], family: Action, choice: int) -> Place:
    names, seat = content.names, state.player
    match family:
        case Action.LEADER:
            return Place((), [f"leader {names['leader'][choice]}"])
        case Action.SHUTTLE:
            return Place((), [f"shuttle {content.pack.shuttles[rounds.first_shuttle(state) + choice].number}"])
        case Action.PANEL | Action.BUY_ENERGY:
            return Place((), ["panels" if family == Action.PANEL else "energy"])
        case Action.BUILD:
            return Place((), [f"cost {seat} {names['kind'][counts.KIND_OF[choice]]}"])
        case Action.SECTOR | Action.CORNER:
            return Place((), [f"{family.name.lower()} {choice + 1}"])
        case Action.FUND:
            board = state.boards[choice // counts.OFFERS]
            card = project_data(content, board.corporation, board.offers[choice % counts.OFFERS])
            return Place([names["corporation"][board.corporation]], [f"project {card['name']}"])
        case Action.PROJECT_ACTION:
            corporation, nth = divmod(choice, ACTION_PROJECTS)
            project = abilities.action_project(state, content.pack, state.board_of[corporation], nth)
            card = project_data(content, corporation, project % counts.PROJECTS)
            return Place(["Use a project"], [f"project {card['name']}"])
        case Action.PLACE_TOKEN:
            return Place(["Place a token"], [f"tokens {names['corporation'][state.boards[choice].corporation]}"])
        case Action.HOUSE | Action.LIFT:
            place, astronaut = divmod(choice, counts.ASTRONAUTS)
            heading = f"{'House' if family == Action.HOUSE else 'Take up'} {_an(names['astronaut'][astronaut])}"
            return Place([heading], [f"base {seat} {counts.PLACE_NAMES[place]}"])
        case Action.USE_LEADER:
            return Place((), [f"leader of {seat}"])
        case Action.CLAIM:
            index, level = divmod(choice, counts.GOAL_LEVELS)
            name = names["corporation"][state.boards[index].corporation]
            return Place([name], [f"goal {name} {level}"])
        case Action.REPUTATION_ACTION:
            return Place(["Use the Reputation track"], [f"reputation {seat}"])
    return Place()


def _an(noun: str) -> str:
    return f"{'an' if noun[0] in 'AEIOUaeiou' else 'a'} {noun}"


def _phrase(family: Action, choice: int, name: str) -> str:
    astronauts, last = [_an(each.title()) for each in Astronaut.labels()], name.rpartition(" ")[2]
    place, astronaut = divmod(choice, counts.ASTRONAUTS)
    match family:
        case Action.LEADER:
            return f"take the leader {Leader.labels()[choice].title().replace('Usa', 'USA')}"
        case Action.SWAP:
            return f"swap {astronauts[place]} for {astronauts[astronaut]}"
        case Action.CRATER:
            return f"send {astronauts[choice // SLOTS]} to slot {last}"
        case Action.COMMAND:
            return f"send {astronauts[choice // counts.COMMANDS]} to the {last.title()} command"
        case Action.GATEWAY:
            return f"send {astronauts[choice]} to the Gateway"
        case Action.BUILD | Action.HOUSE_TOURIST:
            return (
                f"{'build' if family == Action.BUILD else 'house a tourist in'} a {Structure.labels()[choice].title()}"
            )
        case Action.HOUSE:
            return f"house {astronauts[astronaut]} in the {counts.PLACE_NAMES[place].title()}"
        case Action.LIFT:
            return f"take {astronauts[astronaut]} from the {counts.PLACE_NAMES[place].title()}"
        case Action.ROBOT_MINE:
            return f"mine {name.removeprefix('robot mines ').title()} with a robot"
        case Action.PROJECT_ACTION:
            return f"use a project of {Corporation.labels()[choice // ACTION_PROJECTS].title()}"
    return _PHRASES.get(family, "{name}").format(*name.split(), name=name, rest=name.partition(" ")[2].title())


_PHRASES = {
    Action.SHUTTLE: "take a Shuttle",
    Action.PANEL: "build a Solar Panel",
    Action.BUY_ENERGY: "buy Energy",
    Action.SECTOR: "pick sector {1}",
    Action.FUND: "fund a project",
    Action.ACTIVATE: "activate a token ({1})",
    Action.PLACE_TOKEN: "place a token",
    Action.CORNER: "put the token on corner {1}",
    Action.USE_LEADER: "use the leader",
    Action.CLAIM: "claim a goal",
    Action.REPUTATION_ACTION: "{name} from the Reputation track",
    Action.FILL_HOLD: "fill a hold",
    Action.GREENHOUSE: "build a greenhouse",
    Action.CONTRIBUTE: "contribute {rest}",
    Action.DEVELOP: "develop a technology",
    Action.HAND_IN: "hand in a contract",
    Action.MOVE_TO_BERTH: "move a structure to berth {3}",
    Action.SAMPLE: "take a sample of {1}",
    Action.DONE: "skip an optional step",
}
PHRASES = [_phrase(family, choice, name) for family in Action for choice, name in enumerate(family.names)]
