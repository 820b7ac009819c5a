"""The position."""

from enum import auto

from moondog.kit import MAX_PLAYERS, Array, Header, Int8, Names, Record, UInt8, UInt16, UInt32, UInt64, rule, sized
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.sector import SPACES

ACTIONS_PER_TURN = 3


class Phase(Names):
    """The decision that is pending. It always falls to the player whose turn it is."""

    STARTING_CASH = auto()
    RAIDER_ORDER = auto()
    RAIDER_DIRECTION = auto()
    ACTION = auto()
    RAIDER_TOLL = auto()
    VORTEX_TOLL = auto()
    DEPART = auto()
    DRILL = auto()
    SELL = auto()
    SACRIFICE = auto()
    MOVE_IN = auto()
    ABANDON = auto()
    BERTH = auto()
    MAKE_ROOM = auto()
    DISCARD = auto()
    REVEAL = auto()
    DEPOSIT = auto()  # from version 1 on


class Stowage(Names):
    NOWHERE = auto()  # a supply mission is only a card
    HOLD = auto()
    BED = auto()  # which is in a hold
    CABIN = auto()


class Job(Record):
    """A mission card that a player holds."""

    card: Int8  # NONE for an empty place
    fee: UInt8
    stowage: UInt8


class Ship(Record):
    bank: UInt32  # hidden from rivals, unless the pack is `remembered`
    known_bank: UInt32  # the balance when it was last public
    deposits: UInt16  # since then
    cash: UInt16
    space: UInt8
    upgrades: Array[UInt8] = sized(components.UPGRADES)
    resources: Array[UInt8] = sized(components.RESOURCES)
    reputation: Array[UInt8] = sized(components.TRACKS)
    jobs: Array[Job] = sized(components.JOBS)  # the missions, then one place for each Tourist


class Site(Record):
    """What lies on a space tile. In the market variant, a vendor's resources are its stock."""

    resources: Array[UInt16] = sized(components.RESOURCES)
    cash: UInt16
    offers: Array[Int8] = sized(components.MAX_OFFERS)


class Turn(Record):
    """Zeroed at the start of each turn."""

    raiders_moved: UInt8  # as bits
    actions_left: UInt8
    boosts_left: UInt8
    just_moved: bool
    boosting: bool  # the departure in hand is a Booster's step
    must_take: bool  # room has been made, so something must be taken on board
    refitting: bool  # an upgrade was sacrificed, so its Passenger may be rehoused
    pending: UInt8  # the Raider, upgrade, offer or job that the phase is about
    resume: UInt8  # the phase that follows the discards

    # What the Tourists pay for.
    installed: bool
    traded: bool
    destroyed: bool
    explored: bool
    warped: bool
    began_explored: bool


class State(Header):
    ships: Array[Ship] = sized(MAX_PLAYERS)
    turn: Turn
    phase: UInt8
    round: UInt16  # from 1
    ending: bool  # the game ends after this turn

    face_up: UInt32  # spaces, as bits
    tile_at: Array[UInt8] = sized(SPACES)
    space_of: Array[UInt8] = sized(components.TILES)
    raiders: Array[UInt8] = sized(components.MAX_RAIDERS)  # their spaces
    raider_count: UInt8
    lair_destroyed: bool
    sites: Array[Site] = sized(components.TILES)

    discards: UInt64  # cards, as bits
    deck_size: UInt8
    deck: Array[UInt8] = sized(components.MAX_CARDS)  # drawn from the end


@rule
def own_ship(state: State) -> Ship:
    return state.ships[state.player]


@rule
def tile_here(state: State) -> int:
    return state.tile_at[own_ship(state).space]


@rule
def site_here(state: State) -> Site:
    return state.sites[tile_here(state)]


@rule
def is_face_up(state: State, tile: int) -> bool:
    return (state.face_up >> state.space_of[tile]) & 1 == 1
