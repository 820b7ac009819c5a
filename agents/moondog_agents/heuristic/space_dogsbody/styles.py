"""The weights of each way of playing."""

from moondog.engine.records import Record
from moondog_agents.heuristic.ratings import DEFAULT_STYLE


class Style(Record):
    """A share multiplies a sum of money, and may exceed 1. The other weights are themselves sums."""

    wage: float  # what an action must earn to be worth taking
    step: float  # the cost of a move
    foresight: float  # the share of the best next stop that counts for a place
    pace: float  # what the leader is expected to gain in a turn
    reputation: float  # the share of a distant reward that counts for each step towards it
    merchant: float  # the same for the Merchant track, whose steps come several at a time
    rewards: float  # the share that counts of a reward that an action would bring at once
    thrift: float  # for having the starting cash in the bank

    # What an upgrade is worth for each turn that is left.
    cargo_bay: float
    engineering_bay: float
    drill: float
    spare_bed: float
    booster: float
    laser: float
    two_lasers: float
    advertising_space: float
    business_cards: float
    luxury_cabin: float
    jolly_roger: float
    second_copy: float  # as a share of the first
    dealing: float  # the share of an Advertising Deal's cash that counts

    ore: float  # the share of its price that a tile is worth before it is sold
    selling: float  # the share of a sale that draws the ship to the Wholesale
    progress: float  # the share of an order's profit that is left for each missing tile
    errand: float  # the cost of the trip to fill an order
    forgone: float  # the share of other orders' progress that counts against spending tiles
    haulage: float  # for each move from a source of tiles to where they are wanted
    prospecting: float  # the share of an average draw that is expected

    fees: float  # the share of a fee that counts when the mission is collected
    delivering: float  # the share that draws the ship to the destination
    urgency: float  # how many turns' fall of an urgent fee draw it there too
    hurry: float  # added to the wage for each dollar that urgent fees are about to fall
    detour: float  # for each move that a mission adds
    lateness: float  # the turns that a delivery takes, as a multiple of the direct trip
    hold_rent: float  # for taking up a hold with a Package or Passenger
    fetching: float  # for each tile that a supply mission lacks
    tourists: float  # the share of a Tourist's fares that counts
    rummaging: float  # the share of an average new offer that is expected

    exploring: float  # for a face-down space
    leads: float  # the share of what is known to be face down that counts towards finding it
    hunting: float  # the share of a bounty that counts
    stealing: float  # the share of the spoils that counts, the victim's loss included
    chasing: float  # the share that is left of a target that will move before it is reached
    banking: float  # the share of the cash on board that Raiders take in a turn
    wariness: float  # the share of the cash on board that an armed rival is expected to take


# Fitted by self-play at tables of two to four, with the standard pack.
_DEFAULT = {
    "wage": 1.4,
    "step": 1.6,
    "foresight": 0.68,
    "pace": 3.9,
    "reputation": 0.38,
    "merchant": 0.31,
    "rewards": 0.41,
    "thrift": 1.5,
    "cargo_bay": 0.8,
    "engineering_bay": 0.3,
    "drill": 0.61,
    "spare_bed": 0.7,
    "booster": 1.1,
    "laser": 0.64,
    "two_lasers": 3.5,
    "advertising_space": 1.6,
    "business_cards": 0.58,
    "luxury_cabin": 1.5,
    "jolly_roger": 2.9,
    "second_copy": 0.36,
    "dealing": 1.5,
    "ore": 1.0,
    "selling": 1.1,
    "progress": 0.79,
    "errand": 0.68,
    "forgone": 0.26,
    "haulage": 0.86,
    "prospecting": 0.84,
    "fees": 1.2,
    "delivering": 2.1,
    "urgency": 0.86,
    "hurry": 0.56,
    "detour": 0.66,
    "lateness": 1.3,
    "hold_rent": 0.21,
    "fetching": 6.2,
    "tourists": 1.0,
    "rummaging": 0.53,
    "exploring": 1.3,
    "leads": 0.29,
    "hunting": 2.3,
    "stealing": 1.3,
    "chasing": 0.56,
    "banking": 0.087,
    "wariness": 0.28,
}

_PEACEFUL = {"laser": 0.3, "two_lasers": 0.6, "jolly_roger": 0.3}
_UNSOCIABLE = {"spare_bed": 0.2, "luxury_cabin": 0.3, "advertising_space": 0.7, "tourists": 0.5}

_LEANINGS: dict[str, dict[str, float]] = {
    DEFAULT_STYLE: {},
    "miner": _PEACEFUL | _UNSOCIABLE | {"drill": 1.4, "cargo_bay": 1.2, "ore": 1.2, "fees": 0.6},
    "courier": _PEACEFUL
    | _UNSOCIABLE
    | {"booster": 1.5, "business_cards": 1.6, "fees": 1.5, "fetching": 4.0, "ore": 0.6, "prospecting": 0.6},
    "fighter": _UNSOCIABLE | {"laser": 1.6, "two_lasers": 5.0, "jolly_roger": 4.0, "hunting": 2.8, "fees": 0.8},
    "host": _PEACEFUL
    | {
        "spare_bed": 1.6,
        "luxury_cabin": 2.6,
        "advertising_space": 2.2,
        "tourists": 1.6,
        "rummaging": 1.0,
        "dealing": 2.0,
    },
}


def _style(weights: dict[str, float]) -> Style:
    style = Style()
    for name, weight in weights.items():
        setattr(style, name, weight)
    return style


STYLES = {name: _style(_DEFAULT | leaning) for name, leaning in _LEANINGS.items()}
