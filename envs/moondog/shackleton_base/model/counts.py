"""The counts that no pack can change."""

from moondog.kit import Array, table
from moondog.shackleton_base.model import terms
from moondog.shackleton_base.model.terms import Good, Kind

# Compiled code cannot take the length of an enum.
ASTRONAUTS = len(terms.Astronaut)
COMMANDS = len(terms.Command)
STRUCTURES = len(terms.Structure)
KINDS = len(Kind)
LEADERS = len(terms.Leader)
CORPORATIONS = len(terms.Corporation)
GOODS = len(Good)
WHENS = len(terms.When)
REPUTATION_ACTIONS = len(terms.ReputationAction)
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
SHUTTLES = ROUNDS * SHUTTLES_PER_ROUND
BOARD_TOKENS = 4
PROJECTS = 8  # of each corporation
OFFERS = 2  # visible projects of each corporation
GOAL_LEVELS = 3
DOMES = 5

# An astronaut's place on a base is a Structure, or the one waiting slot.
WAITING = STRUCTURES
PLACES = STRUCTURES + 1
PLACE_NAMES = (*terms.Structure.labels(), "waiting slot")

KIND_OF: Array[int] = table([Kind.DOME, Kind.WORKSHOP, *[Kind.LABORATORY] * 3, Kind.HEADQUARTERS])
COPIES: Array[int] = table([DOMES, 3, 1, 1, 1, 1])  # of each Structure on a player board
SIZE: Array[int] = table([1, 2, 3, 6])  # of each Kind
UPKEEP: Array[int] = table([1, 2, 3, 4])  # of each Kind

# Whose token each kind of token is.
CORPORATION_OF: Array[int] = table([0, 1, 2, 2, 2, 3, 4, 5, 6])
# The kinds of token of each corporation, as bits.
TOKENS_OF: Array[int] = table(
    [sum(1 << kind for kind, owner in enumerate(CORPORATION_OF) if owner == each) for each in terms.Corporation]
)
