"""Where a person finds each action: on the table, in a long menu, and in the log."""

from moondog.kit import Content, bits
from moondog.kit.drawing import Place
from moondog.space_dogsbody.model.actions import Action
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.sector import EXITS, NEIGHBOUR, space_name
from moondog.space_dogsbody.model.state import State, own_ship, tile_here
from moondog.space_dogsbody.rules import travel

_HEADINGS = {
    "Move": (Action.MOVE,),
    "Boost": (Action.BOOST,),
    "Mine or loot": (Action.MINE, Action.LOOT, Action.PROSPECT),
    "Trade": (Action.BUY, Action.SELL),
    "Install an upgrade": (Action.INSTALL,),
    "Missions": (Action.COLLECT, Action.REPLACE_OFFERS, Action.FULFIL),
    "Fight or steal": (Action.DESTROY_RAIDER, Action.DESTROY_LAIR, Action.STEAL),
    "Discard": (Action.DISCARD_RESOURCE, Action.DISCARD_JOB),
}
_HEADING_OF = {family: [heading] for heading, families in _HEADINGS.items() for family in families}
_HERE = (Action.MINE, Action.PROSPECT, Action.LOOT, Action.BUY, Action.SELL, Action.DEPOSIT, Action.REPLACE_OFFERS)
_HERE_TOO = (Action.DESTROY_RAIDER, Action.DESTROY_LAIR, Action.STEAL)

_PHRASES = {
    Action.KEEP_STARTING_CASH: "keep the starting cash on board",
    Action.BANK_STARTING_CASH: "bank the starting cash",
    Action.RAIDER_FIRST: "move Raider {1} first",
    Action.STEER_RAIDER: "move the Raider {1}",
    Action.INSTALL: "install the upgrade {title}",
    Action.SACRIFICE: "sacrifice the upgrade {title}",
    Action.MINE: "mine {title}",
    Action.BUY: "buy {title}",
    Action.SELL: "sell {title}",
    Action.DISCARD_RESOURCE: "discard {title}",
    Action.DEPOSIT: "make a deposit",
    Action.REPLACE_OFFERS: "replace the missions on offer",
    Action.BOARD_BED: "put the Passenger in a bed",
    Action.BOARD_CABIN: "put the Passenger in a cabin",
    Action.DESTROY_RAIDER: "destroy a Raider",
    Action.DESTROY_LAIR: "attack the Lair",
    Action.COLLECT: "collect a mission",
    Action.FULFIL: "fulfil a mission",
    Action.LEAVE: "leave, and face the toll",
    Action.DONE: "stop there",
    Action.END_TURN: "end the turn",
    Action.REVEAL: "reveal the bank balance",
    Action.CONCEAL: "keep the bank balance hidden",
    Action.KEEP: "{name} on board",
}
PHRASES = [
    _PHRASES.get(family, "{name}").format(*name.split(), name=name, title=name.partition(" ")[2].title())
    for family in Action
    for name in family.names
]


def locate(state: State, content: Content[Pack], action: int) -> Place:
    family, choice = Action.split(action)
    return Place(_HEADING_OF.get(family, ()), _spots(state, content, family, choice))


def _spots(state: State, content: Content[Pack], family: Action, choice: int) -> list[str]:
    here, seat = space_name(own_ship(state).space), state.player
    match family:
        case Action.MOVE | Action.BOOST:
            return [_space(NEIGHBOUR[own_ship(state).space][choice])]
        case Action.LEAVE | Action.BOOST_AWAY:
            space = own_ship(state).space
            return [_space(space), *(_space(NEIGHBOUR[space][way]) for way in bits(EXITS[space]))]
        case Action.WARP:
            return [_space(travel.warp_exit(state, content.pack, tile_here(state)))]
        case Action.RAIDER_FIRST:
            return [_space(state.raiders[choice])]
        case Action.STEER_RAIDER:
            return [_space(NEIGHBOUR[state.raiders[state.turn.pending]][choice])]
        case Action.COLLECT:
            return [f"space {here}", f"offer {here} {choice + 1}"]
        case Action.INSTALL:
            return [f"space {here}", f"upgrade {here} {content.names['upgrade'][choice]}"]
        case Action.FULFIL:
            return [f"space {here}", f"job {seat} {choice + 1}"]
        case Action.REHOUSE | Action.DISCARD_JOB:
            return [f"job {seat} {choice + 1}"]
        case Action.DISCARD_RESOURCE | Action.MAKE_ROOM:
            return [f"holds {seat}"]
        case Action.SACRIFICE:
            return [f"upgrades {seat}"]
    return [f"space {here}"] * (family in _HERE + _HERE_TOO)


def _space(space: int) -> str:
    return f"space {space_name(space)}"
