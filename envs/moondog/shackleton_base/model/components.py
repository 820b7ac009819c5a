"""The record that holds a pack's numbers."""

from moondog.kit import MAX_PLAYERS, Array, Record, UInt8, UInt16, UInt32, sized
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.crater import SLOTS
from moondog.shackleton_base.model.faces import CardFace, DealFace, GainFace, TechnologyFace

TRIPLES = 35
COMMAND_SLOTS = 2 * MAX_PLAYERS + 1
ACTION_PROJECTS = 2  # of each corporation, at most
HOLDS = MAX_PLAYERS + 2
CONTRACTS = 24  # at most
OPEN_CONTRACTS = 3
ASTEROIDS = 12  # at most
TECHNOLOGIES = 6
BERTHS = MAX_PLAYERS + 2
GOOD_GROUPS = 9  # the Goods, with those that tokens give counted together


class Bundle(Record):
    """A cost or a gain."""

    goods: UInt32  # those with an amount, as bits
    amounts: Array[UInt8] = sized(counts.GOODS)


class Ability(Record):
    when: UInt8
    per: UInt8
    once_per_round: bool
    worth: UInt16  # of the gain, roughly, in Credits; only the observation uses it
    cost: Bundle  # of an action
    gain: Bundle


class ProjectView(Record):
    """A card as the observation shows it: by what it does, so that a policy can read a new one."""

    vp: float
    now: Array[float] = sized(GOOD_GROUPS)
    when: Array[float] = sized(counts.WHENS)
    gain: Array[float] = sized(GOOD_GROUPS)
    per: float
    cost: float
    once_per_round: float


class Project(Record):
    vp: UInt8
    now: Bundle
    ability: Ability
    face: ProjectView  # in version 0
    card_face: CardFace
    action_face: DealFace


class Price(Record):
    credits: UInt8
    requirement: UInt8
    consumption: UInt8


class Goal(Record):
    needs: UInt8
    vp: UInt8
    slots: Array[UInt8] = sized(MAX_PLAYERS + 1)  # by the number of players


class Sheet(Record):
    """What every corporation has."""

    prices: Array[Price] = sized(counts.BOARD_TOKENS + 1)  # by the tokens that have left its board
    goals: Array[Goal] = sized(counts.GOAL_LEVELS)
    projects: Array[Project] = sized(counts.PROJECTS)
    action_projects: Array[UInt8] = sized(ACTION_PROJECTS)  # PROJECTS where there is none
    prizes: Array[UInt8] = sized(MAX_PLAYERS)  # by rank, if its final scoring has any


class Exchange(Record):
    cost: Bundle
    gain: Bundle
    face: DealFace


class Tours(Record):
    tourist: Exchange
    fare: Bundle  # from each tourist in each Maintenance


class Mining(Record):
    holds: Array[Exchange] = sized(HOLDS)
    biggest_shipper: Bundle
    vp_per_helium: UInt8


class Research(Record):
    contracts: Array[Exchange] = sized(CONTRACTS)
    contract_count: UInt8
    vp_per_contract_and_laboratory: UInt8
    vp_per_set: UInt8


class Farms(Record):
    greenhouse: Exchange
    most_greenhouses: UInt8
    harvest: Bundle  # from each greenhouse in each Maintenance
    vp_per_meal: UInt8
    vp_per_structure: UInt8


class Asteroid(Record):
    strength: UInt8  # for each player
    row: UInt8


class Watch(Record):
    least_energy: UInt8
    contributions: Array[Exchange] = sized(2)  # of Titanium, of Rare Earth
    asteroids: Array[Asteroid] = sized(ASTEROIDS)
    asteroid_count: UInt8
    vp_lost_per_size: UInt8


class Technology(Record):
    cost: Bundle
    ability: Ability
    face: TechnologyFace


class Robotics(Record):
    technologies: Array[Technology] = sized(TECHNOLOGIES)
    ore_per_robot: UInt8
    upkeep_saved_per_robot: UInt8
    vp_by_technologies: Array[UInt8] = sized(TECHNOLOGIES + 1)


class Berth(Record):
    move: Exchange
    seat: UInt8  # the Astronaut that may take it


class Mars(Record):
    berths: Array[Berth] = sized(BERTHS)
    boarding: Bundle
    module_vp: Array[UInt8] = sized(counts.KINDS)
    crewed_vp: UInt8


class Shuttle(Record):
    number: UInt8
    astronauts: Array[UInt8] = sized(counts.ASTRONAUTS)
    cargo: Bundle


class Cost(Record):
    titanium: UInt8
    rare_earth: UInt8
    energy: UInt8


class ReputationSpace(Record):
    upkeep: UInt8
    goal_bonus: UInt8
    actions: UInt8  # those unlocked, as bits


class Switches(Record):
    """Where the versions' rules differ. All are off in version 0."""

    empty_rows: bool  # an astronaut may face a row with nothing to activate
    any_free_corner: bool  # for the Engineer's new token, not only one of the sector just built on
    same_type_at_gateway: bool  # only the very astronaut that was placed cannot be taken
    unlimited_room: bool  # a sector is not limited to six units of size
    bought_energy_earns_reputation: bool
    project_sets_itself_off: bool


class Pack(Record):
    switches: Switches
    triples: Array[Array[UInt8]] = sized(TRIPLES, counts.IN_PLAY)  # to draw the corporations from
    triple_count: UInt8

    rare_sectors: UInt32
    neutral_sectors: UInt32
    fees: Array[UInt8] = sized(SLOTS)
    panel_energy: Array[UInt8] = sized(counts.PANELS)
    reputation_marks: UInt16  # spaces of the Energy track, as bits
    energy_price: UInt8
    command_costs: Array[UInt8] = sized(COMMAND_SLOTS)  # for this number of players
    reputation: Array[ReputationSpace] = sized(counts.MAX_REPUTATION + 1)
    reputation_gains: Array[Bundle] = sized(counts.REPUTATION_ACTIONS)
    shuttles: Array[Shuttle] = sized(counts.SHUTTLES)  # by round, then by number
    leaders: Array[Array[UInt8]] = sized(counts.LEADERS, 2)  # each one's number, without and with Headquarters

    dome_costs: Array[Cost] = sized(counts.DOMES)
    dome_bonuses: Array[Bundle] = sized(counts.DOMES)
    dome_faces: Array[GainFace] = sized(counts.DOMES)
    costs: Array[Cost] = sized(counts.KINDS)  # of the other kinds
    laboratory_types: Array[UInt8] = sized(3)

    sheets: Array[Sheet] = sized(counts.CORPORATIONS)
    tours: Tours
    mining: Mining
    research: Research
    farms: Farms
    watch: Watch
    robotics: Robotics
    mars: Mars
