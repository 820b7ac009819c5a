"""The counts of the components, and the record that holds a pack's numbers."""

from moondog.kit import Array, Int8, Record, UInt8, UInt16, UInt32, sized
from moondog.space_dogsbody.model.terms import Kind, Resource, Tourist, Track, Upgrade

NONE = -1  # no card, tile or space

MAX_ROUNDS = 1000  # keeps every count in a position within its field
MAX_PRICE = 20
MAX_CARDS = 40
MAX_OFFERS = 2  # mission cards on one tile
MAX_MISSIONS = 3  # held by one player
MAX_RAIDERS = 2
TARGET = 40  # the dollars that end the game
REWARDS_PER_TRACK = 3
LONGEST_TRACK = 30

# Version 1 observes things by what they do, in lists of these lengths.
MAX_BELTS = 6
MAX_LOOT_SITES = 5
MAX_STATIONS = 5
MAX_MISSION_SLOTS = 8
MAX_CARDS_V1 = 32

# Compiled code cannot take the length of an enum.
RESOURCES = len(Resource)
UPGRADES = len(Upgrade)
KINDS = len(Kind)
TOURISTS = len(Tourist)
TRACKS = len(Track)

JOBS = MAX_MISSIONS + TOURISTS
TILES_OF_COLOUR = (5, 10, 10)
TILES = sum(TILES_OF_COLOUR)


class Tile(Record):
    kind: UInt8
    yellow_squares: UInt8  # on the Lair: what it leaves when destroyed
    red_squares: UInt8
    cash_circles: UInt8
    mission_slots: UInt8
    upgrades: UInt16  # those on offer, as bits
    costs: Array[Array[UInt8]] = sized(UPGRADES, RESOURCES)


class Card(Record):
    kind: UInt8
    tourist: UInt8
    destination: Int8  # a tile; NONE for a Tourist
    fee: UInt8
    falls_by: UInt8  # after each of the holder's turns
    needs: Array[UInt8] = sized(RESOURCES)


class Highlight(Record):
    """A highlighted space of a reputation track."""

    space: UInt8
    cash: UInt8
    first_bonus: UInt8


class Pack(Record):
    max_rounds: UInt16
    market: bool
    most_missions: UInt8
    most_raiders: UInt8

    # What version 1 switches on.
    remembered: bool  # a deposit is cash that everyone saw, so balances are public
    every_choice: bool  # splitting cash, revealing between actions, and replacing one of two copies
    ranked: bool  # a game that is cut off goes to the richest

    tiles: Array[Tile] = sized(TILES)  # green, then yellow, then red
    tiles_of_kind: Array[UInt32] = sized(KINDS)  # as bits
    tiles_with_missions: UInt32  # as bits
    stations_offering: Array[UInt32] = sized(UPGRADES)  # as bits
    cards: Array[Card] = sized(MAX_CARDS)
    card_count: UInt8
    starting_upgrades: Array[UInt8] = sized(UPGRADES)  # how many tiles of each
    highlights: Array[Array[Highlight]] = sized(TRACKS, REWARDS_PER_TRACK)

    yellow_bag: Array[UInt8] = sized(RESOURCES)  # proportions
    red_bag: Array[UInt8] = sized(RESOURCES)
    wholesale_prices: Array[UInt8] = sized(RESOURCES)
    trading_post_markup: UInt8
    normal_stock: UInt8
    most_stock: UInt8

    raider_bounty: UInt8
    lair_bounty: UInt8
    lair_falls_on: UInt8  # this roll or more
    raider_arrives_on: UInt8  # this roll or more
