"""The weights of each way of playing."""

from moondog.engine.records import Record
from moondog_agents.heuristic.ratings import DEFAULT_STYLE, filled


class Style(Record):
    """A share multiplies a sum of money, and may exceed 1. The other weights are themselves sums."""

    wage: float  # what an action must earn to be worth taking
    step: float  # the cost of a move
    haste: float  # the share by which it rises when one turn is left
    speed: float  # the share of a move that each Booster adds for the same cost
    foresight: float  # the share of the best next stop that counts for a place
    pace: float  # what the leader is expected to gain in a turn
    reputation: float  # the share of a distant reward that counts for each step towards it
    merchant: float  # the same for the Merchant track, whose steps come several at a time
    hacker: float  # the same for the Hacker track, whose steps need a slot each
    rewards: float  # the share that counts of a reward that an action would bring at once
    tinkering: float  # the same for a Hacker reward
    rivalry: float  # how fast a first bonus fades for each step that a rival is ahead
    sprint: float  # added to the wage once selling the load would win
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
    crowding: float  # the share of the worth of Lasers that is left by each rival who has two
    dealing: float  # the share of an Advertising Deal's cash that counts
    bookings: float  # the share that counts of what Business Cards add to the missions held

    ore: float  # the share of its price that a tile is worth before it is sold
    selling: float  # the share of a sale that draws the ship to the Wholesale
    lots: float  # the share that counts of a Merchant reward that the load would reach
    closing: float  # the share of a win that counts for a load that would bring it
    half_empty: float  # for each hold that would go to the Wholesale empty
    progress: float  # the share of an order's profit that is left for each missing tile
    errand: float  # the cost of the trip to fill an order
    forgone: float  # the share of other orders' progress that counts against spending tiles
    haulage: float  # for each move from a source of tiles to where they are wanted
    prospecting: float  # the share of an average draw that is expected
    second_haul: float  # the share of a haul that is expected to fit after another
    refilling: float  # the share of a belt's next tiles that counts before it is empty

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
    scouting: float  # the share of the ore that it may hold that counts too
    leads: float  # the share of what is known to be face down that counts towards finding it
    hunting: float  # the share of a bounty that counts
    lost_prey: float  # for each turn left, since no more Raiders come once the Lair has fallen
    stealing: float  # the share of the spoils that counts, the victim's loss included
    chasing: float  # the share that is left of a target that will move before it is reached
    dodging: float  # the share that counts of a toll that the end of the turn invites
    banking: float  # the share of the cash on board that Raiders take in a turn
    wariness: float  # the share of the cash on board that an armed rival is expected to take


# Fitted by self-play at tables of two to four, with the standard pack.
_DEFAULT = {
    "wage": 1.7,
    "step": 1.6,
    "haste": 0.38,
    "speed": 0.26,
    "foresight": 0.59,
    "pace": 4.2,
    "reputation": 0.35,
    "merchant": 0.12,
    "hacker": 0.22,
    "rewards": 0.24,
    "tinkering": 0.34,
    "rivalry": 0.44,
    "sprint": 0.78,
    "thrift": 0.43,
    "cargo_bay": 1.0,
    "engineering_bay": 0.45,
    "drill": 0.47,
    "spare_bed": 0.8,
    "booster": 1.9,
    "laser": 1.3,
    "two_lasers": 3.8,
    "advertising_space": 1.7,
    "business_cards": 0.6,
    "luxury_cabin": 1.6,
    "jolly_roger": 4.9,
    "second_copy": 0.39,
    "crowding": 0.51,
    "dealing": 1.4,
    "bookings": 0.5,
    "ore": 1.1,
    "selling": 1.4,
    "lots": 0.19,
    "closing": 0.08,
    "half_empty": 1.2,
    "progress": 0.84,
    "errand": 1.5,
    "forgone": 0.25,
    "haulage": 0.2,
    "prospecting": 0.91,
    "second_haul": 0.52,
    "refilling": 0.43,
    "fees": 1.2,
    "delivering": 1.7,
    "urgency": 2.8,
    "hurry": 1.1,
    "detour": 1.0,
    "lateness": 1.1,
    "hold_rent": 0.18,
    "fetching": 8.3,
    "tourists": 1.0,
    "rummaging": 0.9,
    "exploring": 0.25,
    "scouting": 0.59,
    "leads": 0.097,
    "hunting": 1.9,
    "lost_prey": 0.37,
    "stealing": 1.4,
    "chasing": 0.49,
    "dodging": 0.46,
    "banking": 0.05,
    "wariness": 0.65,
}

_PEACEFUL = {"laser": 0.3, "two_lasers": 0.6, "jolly_roger": 0.3}
_UNSOCIABLE = {"spare_bed": 0.2, "luxury_cabin": 0.3, "advertising_space": 0.7, "tourists": 0.5}

_OVERRIDES: dict[str, dict[str, float]] = {
    DEFAULT_STYLE: {},
    "miner": _PEACEFUL | _UNSOCIABLE | {"drill": 1.4, "cargo_bay": 1.5, "ore": 1.2, "fees": 0.8},
    "courier": _PEACEFUL
    | _UNSOCIABLE
    | {"booster": 2.2, "business_cards": 2.0, "fees": 1.5, "fetching": 4.0, "ore": 0.6, "prospecting": 0.6},
    "fighter": _UNSOCIABLE | {"laser": 1.6, "two_lasers": 5.0, "jolly_roger": 5.5, "hunting": 2.8, "fees": 0.8},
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


STYLES = {name: filled(Style(), **_DEFAULT | weights) for name, weights in _OVERRIDES.items()}
