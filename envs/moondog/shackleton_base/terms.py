"""The game's vocabulary, and the counts that no pack can change."""

from enum import auto

from moondog.engine.records import Array, Names, table

NONE = -1


class Astronaut(Names):
    ENGINEER = auto()
    TECHNICIAN = auto()
    SCIENTIST = auto()


class Command(Names):
    """In the order of the astronauts that earn their bonuses."""

    BUILD = auto()
    FUND = auto()
    CORPORATE = auto()


class Structure(Names):
    DOME = auto()
    WORKSHOP = auto()
    TOP_LABORATORY = auto()
    CENTRAL_LABORATORY = auto()
    BOTTOM_LABORATORY = auto()
    HEADQUARTERS = auto()


class Kind(Names):
    """Structures of one size."""

    DOME = auto()
    WORKSHOP = auto()
    LABORATORY = auto()
    HEADQUARTERS = auto()


class Leader(Names):
    CANADA_A = auto()
    CANADA_B = auto()
    EUROPE_A = auto()
    EUROPE_B = auto()
    JAPAN_A = auto()
    JAPAN_B = auto()
    USA_A = auto()
    USA_B = auto()


class Corporation(Names):
    ARTEMIS_TOURS = auto()
    MOON_MINING = auto()
    SELENIUM_RESEARCH = auto()
    EVERGREEN_FARMS = auto()
    SKY_WATCH = auto()
    SPACE_ROBOTICS = auto()
    TO_MARS = auto()


class Good(Names):
    """Whatever a card or board can give."""

    # Kept in a player's stock.
    CREDITS = auto()
    TITANIUM = auto()
    RARE_EARTH = auto()
    # Also kept in stock, and each is what one kind of Corporation token gives.
    BOOKINGS = auto()
    HELIUM = auto()
    ICE_SAMPLES = auto()
    ROCK_SAMPLES = auto()
    DUST_SAMPLES = auto()
    PLANTS = auto()
    DEFENCE_STEPS = auto()
    ROBOTS = auto()
    CRATES = auto()
    # Take effect at once.
    ENERGY = auto()
    REPUTATION = auto()
    VP = auto()
    ACTIVATIONS = auto()  # of any token on the main board
    ASTRONAUTS = auto()  # from the Gateway


class When(Names):
    """When an ability works."""

    NEVER = auto()
    ACTION = auto()
    INCOME = auto()
    GAME_END = auto()
    BUILD = auto()
    FUND = auto()
    PANEL = auto()
    GATEWAY = auto()
    BOARD_ACTION = auto()  # of the card's own corporation
    ENGINEER_AT_CRATER = auto()
    TECHNICIAN_AT_CRATER = auto()
    SCIENTIST_AT_CRATER = auto()
    COMMAND_DISCOUNT = auto()
    PROJECT_DISCOUNT = auto()
    UPKEEP_DISCOUNT = auto()


class Per(Names):
    """What an ability's gain is multiplied by."""

    ONCE = auto()
    ENGINEER = auto()  # housed, as are the next two
    TECHNICIAN = auto()
    SCIENTIST = auto()
    DOME = auto()
    WORKSHOP = auto()
    LABORATORY = auto()
    PROJECT = auto()
    PROGRESS = auto()  # what the goals of the card's own corporation count


class ReputationAction(Names):
    GAIN_REPUTATION = auto()
    GAIN_TITANIUM = auto()
    GAIN_RARE_EARTH = auto()
    ACTIVATE_A_TOKEN = auto()


# Compiled code cannot take the length of an enum.
ASTRONAUTS = len(Astronaut)
COMMANDS = len(Command)
STRUCTURES = len(Structure)
KINDS = len(Kind)
LEADERS = len(Leader)
CORPORATIONS = len(Corporation)
GOODS = len(Good)
WHENS = len(When)
REPUTATION_ACTIONS = len(ReputationAction)
STOCKED_GOODS = int(Good.ENERGY)
FIRST_TOKEN = int(Good.BOOKINGS)
TOKEN_KINDS = STOCKED_GOODS - FIRST_TOKEN
SAMPLE_KINDS = 3

ROUNDS = 3
TURNS_PER_ROUND = 6
IN_PLAY = 3  # corporations
PANELS = 18
MAX_ENERGY = 12
MAX_REPUTATION = 15
SHUTTLES_PER_ROUND = 5
BOARD_TOKENS = 4
PROJECTS = 8  # of each corporation
OFFERS = 2  # visible projects of each corporation
GOAL_LEVELS = 3
DOMES = 5

# An astronaut's place on a base is a Structure, or the one waiting slot.
WAITING = STRUCTURES
PLACES = STRUCTURES + 1
PLACE_NAMES = (*Structure.labels(), "waiting slot")

KIND_OF: Array[int] = table([Kind.DOME, Kind.WORKSHOP, *[Kind.LABORATORY] * 3, Kind.HEADQUARTERS])
COPIES: Array[int] = table([DOMES, 3, 1, 1, 1, 1])  # of each Structure on a player board
SIZE: Array[int] = table([1, 2, 3, 6])  # of each Kind
UPKEEP: Array[int] = table([1, 2, 3, 4])  # of each Kind

# Whose token each kind of token is.
CORPORATION_OF: Array[int] = table([0, 1, 2, 2, 2, 3, 4, 5, 6])
# The kinds of token of each corporation, as bits.
TOKENS_OF: Array[int] = table(
    [sum(1 << kind for kind, owner in enumerate(CORPORATION_OF) if owner == each) for each in Corporation]
)
