"""The game's vocabulary."""

from enum import auto

from moondog.kit import Names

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
