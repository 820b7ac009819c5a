"""The action space."""

from moondog.kit import Actions, Array, table
from moondog.shackleton_base.model.components import ACTION_PROJECTS, BERTHS, OPEN_CONTRACTS, TECHNOLOGIES
from moondog.shackleton_base.model.counts import GOAL_LEVELS, IN_PLAY, OFFERS, PLACE_NAMES, SHUTTLES_PER_ROUND
from moondog.shackleton_base.model.crater import CORNERS, SECTORS, SLOTS
from moondog.shackleton_base.model.terms import Astronaut, Command, Corporation, Leader, ReputationAction, Structure


def _numbers(count: int) -> range:
    return range(1, count + 1)


_ASTRONAUTS = Astronaut.labels()
_ORES = ("titanium", "rare earth")
_SAMPLES = ("ice", "rock", "dust")
_TOKENS = ("booking", "helium", *_SAMPLES, "plant", "defence", "robot", "crate")
_BOARDS = _numbers(IN_PLAY)

# The ore that each payment replaces with Credits, as only USA A may.
TITANIUM_REPLACED: Array[int] = table([0, 1, 0, 1])
RARE_EARTH_REPLACED: Array[int] = table([0, 0, 1, 1])
PAYMENTS = 4


class Action(Actions):
    LEADER = "leader {}", Leader.labels()
    SHUTTLE = "shuttle {}", _numbers(SHUTTLES_PER_ROUND)
    SWAP = "swap {} for {}", _ASTRONAUTS, _ASTRONAUTS

    CRATER = "{} to slot {}", _ASTRONAUTS, _numbers(SLOTS)
    COMMAND = "{} to {}", _ASTRONAUTS, Command.labels()
    GATEWAY = "{} to gateway", _ASTRONAUTS

    PANEL = "build panel"
    BUY_ENERGY = "buy energy"
    BUILD = "build {}", Structure.labels()
    PAY = "pay {}", ("in ore", "credits for titanium", "credits for rare earth", "credits for both")
    SECTOR = "sector {}", _numbers(SECTORS)
    FUND = "fund board {} offer {}", _BOARDS, _numbers(OFFERS)
    ACTIVATE = "activate {} token", _TOKENS
    PLACE_TOKEN = "place token of board {}", _BOARDS
    CORNER = "corner {}", _numbers(CORNERS)
    HOUSE = "house {1} in {0}", PLACE_NAMES, _ASTRONAUTS
    LIFT = "take {1} from {0}", PLACE_NAMES, _ASTRONAUTS
    USE_LEADER = "use leader"
    CLAIM = "claim board {} goal {}", _BOARDS, _numbers(GOAL_LEVELS)

    # Corporation actions. Those from HOUSE_TOURIST to MOVE_TO_BERTH are on the corporations' boards.
    REPUTATION_ACTION = "{}", ReputationAction.labels()
    PROJECT_ACTION = "use {} action {}", Corporation.labels(), _numbers(ACTION_PROJECTS)
    HOUSE_TOURIST = "house tourist in {}", Structure.labels()
    FILL_HOLD = "fill hold"
    HAND_IN = "hand in contract {}", _numbers(OPEN_CONTRACTS)
    GREENHOUSE = "build greenhouse"
    CONTRIBUTE = "contribute {}", _ORES
    DEVELOP = "develop technology {}", _numbers(TECHNOLOGIES)
    ROBOT_MINE = "robot mines {}", _ORES
    MOVE_TO_BERTH = "move to berth {}", _numbers(BERTHS)

    # The corporations' Maintenance.
    SAMPLE = "take {} sample", _SAMPLES
    FEED = "feed an astronaut"
    CREW = "crew berth {}", _numbers(BERTHS)

    DONE = "done"


FAMILY = Action.families()
