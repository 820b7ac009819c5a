"""The game's vocabulary."""

from enum import auto

from moondog.kit import Names


class Resource(Names):
    CYLIUM = auto()
    CUBON = auto()
    ISOLENE = auto()
    STARBON = auto()
    DIAMANTIUM = auto()


class Upgrade(Names):
    CARGO_BAY = auto()
    ENGINEERING_BAY = auto()
    DRILL = auto()
    SPARE_BED = auto()
    BOOSTER = auto()
    LASER = auto()
    ADVERTISING_SPACE = auto()
    BUSINESS_CARDS = auto()
    DOUBLE_LASER = auto()
    LUXURY_CABIN = auto()
    ADVERTISING_DEAL = auto()
    JOLLY_ROGER = auto()


class Colour(Names):
    GREEN = auto()
    YELLOW = auto()
    RED = auto()


class Kind(Names):
    """What a space tile lets a ship do. Any kind may also offer missions."""

    BANK = auto()
    WHOLESALE = auto()
    TRADING_POST = auto()
    STATION = auto()
    ASTEROID_BELT = auto()
    SETTLEMENT = auto()
    WARPGATE = auto()
    SALVAGE = auto()
    VORTEX = auto()
    LAIR = auto()


class Mission(Names):
    SUPPLY = auto()
    PACKAGE = auto()
    URGENT = auto()
    PASSENGER = auto()
    TOURIST = auto()


class Tourist(Names):
    GEEK = auto()
    CONSUMERIST = auto()
    THRILL_SEEKER = auto()
    CURIOUS = auto()


class Track(Names):
    SHERIFF = auto()
    MERCHANT = auto()
    FREELANCER = auto()
    HACKER = auto()
