"""The weights of each way of playing."""

from moondog.engine.records import Record
from moondog_agents.heuristic.ratings import DEFAULT_STYLE


class Style(Record):
    """In dollars, unless a comment says otherwise."""

    wage: float  # what an action must earn to be worth taking
    step: float  # the cost of a move
    foresight: float  # the share of the best next stop that counts for a place
    pace: float  # what the leader is expected to gain in a turn
    reputation: float  # the share of a future reward that counts now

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

    ore: float  # the share of its price that a tile is worth before it is sold
    selling: float  # the share of a sale that draws the ship to the Wholesale
    progress: float  # the share of an order's profit that is left for each missing tile
    errand: float  # the cost of the trip to fill an order
    haulage: float  # for each move from a source of tiles to where they are wanted
    prospecting: float  # the share of an average draw that is expected

    fees: float  # the share of a fee that counts when the mission is collected
    delivering: float  # the share that draws the ship to the destination
    detour: float  # for each move that a mission adds
    fetching: float  # for each tile that a supply mission lacks
    tourists: float  # the share of a Tourist's fares that counts
    rummaging: float  # the share of an average new offer that is expected

    exploring: float  # for a face-down space
    hunting: float  # the share of a bounty that counts
    stealing: float  # the share of the spoils that counts, the victim's loss included
    chasing: float  # the share that is left of a target that will move before it is reached
    banking: float  # the share of the cash on board that Raiders take in a turn
    wariness: float  # the share of the cash on board that an armed rival is expected to take


_DEFAULT = {
    "wage": 0.8,
    "step": 0.8,
    "foresight": 0.6,
    "pace": 3.5,
    "reputation": 0.8,
    "cargo_bay": 0.3,
    "engineering_bay": 0.2,
    "drill": 0.4,
    "spare_bed": 0.4,
    "booster": 0.6,
    "laser": 0.25,
    "two_lasers": 1.0,
    "advertising_space": 1.0,
    "business_cards": 0.6,
    "luxury_cabin": 0.7,
    "jolly_roger": 0.8,
    "second_copy": 0.7,
    "ore": 0.7,
    "selling": 0.7,
    "progress": 0.5,
    "errand": 1.5,
    "haulage": 0.2,
    "prospecting": 1.0,
    "fees": 1.0,
    "delivering": 1.0,
    "detour": 0.5,
    "fetching": 1.5,
    "tourists": 1.0,
    "rummaging": 0.8,
    "exploring": 1.2,
    "hunting": 1.0,
    "stealing": 1.3,
    "chasing": 0.5,
    "banking": 0.015,
    "wariness": 0.3,
}

_LEANINGS: dict[str, dict[str, float]] = {
    DEFAULT_STYLE: {},
    "miner": {"drill": 1.0, "cargo_bay": 0.7, "ore": 0.9, "fees": 0.6, "tourists": 0.4, "two_lasers": 0.4},
    "courier": {"booster": 1.0, "business_cards": 1.1, "fees": 1.3, "ore": 0.5, "tourists": 0.4, "two_lasers": 0.4},
    "fighter": {"laser": 0.9, "two_lasers": 2.2, "jolly_roger": 1.3, "hunting": 1.3, "fees": 0.7, "tourists": 0.4},
    "host": {"spare_bed": 0.9, "luxury_cabin": 1.3, "advertising_space": 1.4, "tourists": 1.4, "two_lasers": 0.4},
}


def _style(weights: dict[str, float]) -> Style:
    style = Style()
    for name, weight in weights.items():
        setattr(style, name, weight)
    return style


STYLES = {name: _style(_DEFAULT | leaning) for name, leaning in _LEANINGS.items()}
