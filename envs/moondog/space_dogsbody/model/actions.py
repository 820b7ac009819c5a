"""The action space."""

from moondog.kit import MAX_PLAYERS, Actions
from moondog.space_dogsbody.model.components import MAX_MISSIONS, MAX_OFFERS, MAX_RAIDERS, RESOURCES, TARGET
from moondog.space_dogsbody.model.sector import Direction
from moondog.space_dogsbody.model.terms import Resource, Tourist, Upgrade

CASH = RESOURCES  # where tiles or cash can be chosen, cash follows the five resources
GOODS = RESOURCES + 1

_DIRECTIONS = Direction.labels()
_RESOURCES = Resource.labels()
_GOODS = (*_RESOURCES, "cash")
_MISSIONS = [f"mission {place + 1}" for place in range(MAX_MISSIONS)]
_JOBS = (*_MISSIONS, *(f"{tourist} tourist" for tourist in Tourist.labels()))


class Action(Actions):
    KEEP_STARTING_CASH = "keep starting cash"
    BANK_STARTING_CASH = "bank starting cash"
    RAIDER_FIRST = "raider {} first", range(1, MAX_RAIDERS + 1)
    STEER_RAIDER = "raider {}", _DIRECTIONS

    MOVE = "move {}", _DIRECTIONS
    BOOST = "boost {}", _DIRECTIONS
    LEAVE = "leave"
    BOOST_AWAY = "boost away"
    WARP = "warp"
    PAY = "pay {}", _GOODS

    MINE = "mine {}", _RESOURCES
    PROSPECT = "prospect"
    LOOT = "loot {}", _GOODS
    BUY = "buy {}", _RESOURCES
    SELL = "sell {}", _RESOURCES
    DEPOSIT = "deposit"
    INSTALL = "install {}", Upgrade.labels()
    SACRIFICE = "sacrifice {}", Upgrade.labels()

    COLLECT = "collect offer {}", range(1, MAX_OFFERS + 1)
    REPLACE_OFFERS = "replace offers"
    FULFIL = "fulfil {}", _MISSIONS
    BOARD_BED = "board in bed"
    BOARD_CABIN = "board in cabin"
    REHOUSE = "rehouse {}", _JOBS

    DESTROY_RAIDER = "destroy raider"
    DESTROY_LAIR = "destroy lair"
    STEAL = "steal from rival {}: {}", range(1, MAX_PLAYERS), _GOODS

    MAKE_ROOM = "make room"
    DISCARD_RESOURCE = "discard {}", _RESOURCES
    DISCARD_JOB = "discard {}", _JOBS

    DONE = "done"
    END_TURN = "end turn"
    REVEAL = "reveal bank"
    CONCEAL = "conceal bank"

    KEEP = "keep ${}", range(TARGET)  # from version 1 on


FAMILY = Action.families()
