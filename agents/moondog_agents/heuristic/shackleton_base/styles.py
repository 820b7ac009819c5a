"""The weights of each way of playing."""

from moondog.engine.records import Record
from moondog_agents.heuristic.ratings import DEFAULT_STYLE, filled


class Style(Record):
    """A weight is in VP unless it is called a share, chance or count. A share may exceed 1.

    One without a comment is of the same kind as the one above it.
    """

    credit: float  # the first Credit, late in the game
    titanium: float  # the same for ore
    rare_earth: float
    early_credit: float  # the share added to a Credit at the start of the game
    early_ore: float
    credit_appetite: float  # for each turn left, the stock at which a good has a quarter of its first worth
    ore_appetite: float
    token_appetite: float  # the same, in board actions
    later: float  # the share of its first worth that a good gained in a later turn has
    energy: float  # at the start of the game
    reputation: float  # what a step adds to its 1 VP at the start of the game
    carefree: float  # how much each turn left in the round puts off saving for upkeep
    upkeep: float  # the share of a structure's upkeep that counts against it

    building: float  # added to each such main action
    funding: float
    corporate: float
    crater: float
    gateway: float
    engineer: float  # having the last astronaut of a type still to deploy
    technician: float
    scientist: float
    drafting: float  # the share of that which counts in choosing a Shuttle
    turn_order: float  # for each place
    first_panel: float  # added to a first Shuttle that brings the Rare Earth for a panel
    harvesting: float  # the share of their prices that a row's tokens are worth together
    spite: float  # an astronaut that a rival retrieves, for each Maintenance
    tolls: float  # a Credit paid to a rival, at the start of the game

    employed: float  # an astronaut with a post, for each Maintenance but the last
    unemployed: float  # one without
    bystander: float  # one without a post in the last Maintenance
    researchers: float  # the share that counts of what an astronaut will score in a Laboratory
    future_researchers: float  # one whose Laboratory is not yet built
    retrieving: float  # the share that counts of an astronaut that has yet to be retrieved
    crowding: float  # the chance, for each turn left in the round, that room will be made for it
    workshop_technician: float  # in a Workshop, for each turn
    workshop_scientist: float
    staying: float  # the share of an astronaut's worth that counts against a seat to Mars

    arrivals: float  # astronauts expected in a turn
    staffing: float  # those of one type
    overstretch: float  # how much each Laboratory thins them out for the next
    housing: float  # a slot that is needed, for each Maintenance
    dome: float  # a staffed slot, for each Maintenance
    workshop: float
    headquarters: float
    next_dome: float  # getting nearer to the later Domes' bonuses
    laboratory: float  # the share of its expected VP that counts
    rehousing: float  # the share of a Dome's VP lost when a Scientist leaves it for a Laboratory
    fresh_token: float  # the share of the best token's price expected beside a new structure

    majority: float  # holding a row from the start of the game, for each sector in use
    poaching: float  # the share that counts of astronauts already facing a row
    own_row: float  # by the square of the player's structures in a row
    busy_row: float  # for each sector in use in a row
    rare_site: float  # a Rare Earth sector
    token_site: float  # a token beside an own sector

    income: float  # the share that counts of an ability's income
    abilities: float  # of what it gives when set off
    actions: float  # of its action's edge over the usual one
    usual_action: float  # that usual action, as a share of gaining Reputation

    action: float  # the cost of the Corporation action in which tokens are spent
    board_actions: float  # added to each board action
    repeating: float  # the share of an action's worth left when it is repeated
    tokens: float  # the share that a token has of its board action's profit, times its own share below
    bookings: float
    helium: float
    samples: float
    plants: float
    robots: float
    crates: float
    defence: float  # the share that counts of what defence steps bring
    tourists: float  # of a tourist's fares
    lodging: float  # the last free slot given to a tourist, for each Maintenance
    dome_lodging: float  # added if it is in a Dome
    wanted_samples: float  # the factor for a sample that an open contract nearly has
    future_laboratories: float  # those expected in a whole game
    harvests: float  # the share that counts of a greenhouse's plants, as meals
    technologies: float  # a typical one, at the start of the game
    idle_robots: float  # the share that counts of the upkeep that a robot saves
    crewing: float  # the chance in each Maintenance of filling a module's seat
    uprooting: float  # taking a structure out of the crater, at the start of the game
    uprooting_size: float  # added for each unit of size

    goals: float  # the share that counts of a rise in a goal's expected VP
    goal_pace: float  # how quickly turns become progress
    goal_hope: float  # the most that the chance of reaching a goal can be
    patience: float  # the factor on that chance in deciding whether to wait
    goal_risk: float  # the chance that a rival who qualifies takes a slot
    goal_lead: float  # how quickly that falls with the actions that the rival lacks
    bonus_growth: float  # the rise in the goal bonus expected in a turn
    prizes: float  # the share that counts of a rise in an expected prize
    rank_doubt: float  # the lead, in board actions, that is three quarters safe at the start of the game
    defence_to_come: float  # the share of the asteroid's strength that a whole game's steps are expected to meet
    asteroid_doubt: float  # the same doubt about the asteroid, as a share of its strength
    rivalry: float  # the share of the rivals' gain from stopping it that counts against it


# Fitted by self-play at tables of two to four, with the standard pack.
_DEFAULT = {
    "credit": 0.83,
    "titanium": 1.8,
    "rare_earth": 2.3,
    "early_credit": 0.29,
    "early_ore": 0.45,
    "credit_appetite": 3.5,
    "ore_appetite": 1.0,
    "token_appetite": 0.82,
    "later": 1.1,
    "energy": 0.31,
    "reputation": 0.68,
    "carefree": 0.47,
    "upkeep": 0.5,
    "building": -0.28,
    "funding": 1.7,
    "corporate": 1.3,
    "crater": 0.96,
    "gateway": -0.26,
    "engineer": 1.6,
    "technician": 1.5,
    "scientist": 0.87,
    "drafting": 0.75,
    "turn_order": 0.55,
    "first_panel": 0.66,
    "harvesting": 0.72,
    "spite": 0.84,
    "tolls": 0.15,
    "employed": 0.51,
    "unemployed": 0.41,
    "bystander": 0.18,
    "researchers": 0.61,
    "future_researchers": 0.61,
    "retrieving": 0.82,
    "crowding": 0.14,
    "workshop_technician": 0.14,
    "workshop_scientist": 0.19,
    "staying": 0.94,
    "arrivals": 0.97,
    "staffing": 0.13,
    "overstretch": 0.18,
    "housing": 0.48,
    "dome": 2.2,
    "workshop": 0.55,
    "headquarters": 1.2,
    "next_dome": 1.3,
    "laboratory": 0.95,
    "rehousing": 0.44,
    "fresh_token": 1.4,
    "majority": 0.27,
    "poaching": 0.65,
    "own_row": 1.2,
    "busy_row": 0.13,
    "rare_site": 0.45,
    "token_site": 1.2,
    "income": 0.92,
    "abilities": 0.69,
    "actions": 0.55,
    "usual_action": 0.78,
    "action": 1.4,
    "board_actions": 0.43,
    "repeating": 0.4,
    "tokens": 0.79,
    "bookings": 0.44,
    "helium": 0.92,
    "samples": 1.2,
    "plants": 0.65,
    "robots": 0.54,
    "crates": 1.1,
    "defence": 0.41,
    "tourists": 0.71,
    "lodging": 0.7,
    "dome_lodging": 1.1,
    "wanted_samples": 1.2,
    "future_laboratories": 0.86,
    "harvests": 0.63,
    "technologies": 3.8,
    "idle_robots": 0.95,
    "crewing": 0.21,
    "uprooting": 3.3,
    "uprooting_size": 1.7,
    "goals": 2.2,
    "goal_pace": 0.25,
    "goal_hope": 1.1,
    "patience": 0.8,
    "goal_risk": 0.3,
    "goal_lead": 1.4,
    "bonus_growth": 0.24,
    "prizes": 1.4,
    "rank_doubt": 3.2,
    "defence_to_come": 0.72,
    "asteroid_doubt": 0.16,
    "rivalry": 0.55,
}

# What each style adds to the default's weights.
_LEANINGS: dict[str, dict[str, float]] = {
    DEFAULT_STYLE: {},
    "builder": {"building": 3.0, "titanium": 0.4, "rare_earth": 0.4, "funding": -1.0},
    "funder": {"funding": 3.0, "credit": 0.15},
    "corporate": {"board_actions": 2.0, "tokens": 0.4, "corporate": 0.5, "funding": -0.5},
}


STYLES = {
    name: filled(Style(), **{key: weight + leaning.get(key, 0.0) for key, weight in _DEFAULT.items()})
    for name, leaning in _LEANINGS.items()
}
