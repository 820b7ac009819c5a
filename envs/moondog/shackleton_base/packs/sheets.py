"""Reads the corporations' part of a pack."""

from moondog.kit import MAX_PLAYERS, MIN_PLAYERS, Entry, fill
from moondog.shackleton_base.model import components
from moondog.shackleton_base.model.components import Pack, Sheet
from moondog.shackleton_base.model.counts import BOARD_TOKENS, GOAL_LEVELS, KINDS, MAX_ENERGY, PROJECTS, ROUNDS
from moondog.shackleton_base.model.crater import ROW_OF, SLOTS
from moondog.shackleton_base.model.terms import Astronaut, Corporation, When
from moondog.shackleton_base.packs import effects
from moondog.shackleton_base.packs.effects import MOST_OF_A_GOOD, MOST_VP


def read_corporations(entry: Entry, pack: Pack) -> dict[str, list[str]]:
    """Gives the names of the projects, contracts and technologies."""
    sheets = [entry.entry(corporation.name.lower()) for corporation in Corporation]
    projects = [card for each, sheet in zip(sheets, pack.sheets, strict=True) for card in _read_sheet(each, sheet)]
    for corporation in Corporation.ARTEMIS_TOURS, Corporation.MOON_MINING, Corporation.SKY_WATCH:
        fill(pack.sheets[corporation].prizes, sheets[corporation].integers("prizes", 0, MOST_VP, MAX_PLAYERS))
    _read_tours(sheets[Corporation.ARTEMIS_TOURS], pack)
    _read_mining(sheets[Corporation.MOON_MINING], pack)
    _read_farms(sheets[Corporation.EVERGREEN_FARMS], pack)
    _read_watch(sheets[Corporation.SKY_WATCH], pack)
    _read_mars(sheets[Corporation.TO_MARS], pack)
    return {
        "project": Entry.unique_names(projects),  # events tell them apart by name alone
        "contract": _read_research(sheets[Corporation.SELENIUM_RESEARCH], pack),
        "technology": _read_robotics(sheets[Corporation.SPACE_ROBOTICS], pack),
    }


def _read_sheet(entry: Entry, sheet: Sheet) -> list[Entry]:
    """Gives its project cards."""
    for level, price in zip(entry.entries("prices", BOARD_TOKENS + 1, BOARD_TOKENS + 1), sheet.prices, strict=True):
        price.credits = level.integer("credits", 0, MOST_OF_A_GOOD)
        price.requirement = level.integer("requirement", 0, MAX_ENERGY)
        price.consumption = level.integer("consumption", 0, price.requirement)
    for level, goal in zip(entry.entries("goals", GOAL_LEVELS, GOAL_LEVELS), sheet.goals, strict=True):
        goal.needs, goal.vp = level.integer("needs", 1, 50), level.integer("vp", 0, MOST_VP)
        by_players = level.integers("slots", 0, MAX_PLAYERS, MAX_PLAYERS - MIN_PLAYERS + 1)
        fill(goal.slots, [0] * MIN_PLAYERS + by_players)
    cards = entry.entries("projects", PROJECTS, PROJECTS)
    for card, project in zip(cards, sheet.projects, strict=True):
        effects.read_project(card, project)
    with_actions = [index for index, project in enumerate(sheet.projects) if project.ability.when == When.ACTION]
    if len(with_actions) > components.ACTION_PROJECTS:
        entry.fail(f"at most {components.ACTION_PROJECTS} projects may give an action, not {len(with_actions)}")
    fill(sheet.action_projects, (with_actions + [PROJECTS] * components.ACTION_PROJECTS)[: components.ACTION_PROJECTS])
    return cards


def _read_tours(entry: Entry, pack: Pack) -> None:
    effects.read_exchange(entry.entry("tourist"), pack.tours.tourist)
    effects.read_bundle(entry, "fare", pack.tours.fare)


def _read_mining(entry: Entry, pack: Pack) -> None:
    holds = entry.entries("holds", components.HOLDS, components.HOLDS)
    for hold, exchange in zip(holds, pack.mining.holds, strict=True):
        effects.read_exchange(hold, exchange)
    effects.read_bundle(entry, "biggest_shipper", pack.mining.biggest_shipper)
    pack.mining.vp_per_helium = entry.integer("vp_per_helium", 0, MOST_VP)


def _read_research(entry: Entry, pack: Pack) -> list[str]:
    research, cards = pack.research, entry.entries("contracts", components.OPEN_CONTRACTS, components.CONTRACTS)
    research.contract_count = len(cards)
    for card, contract in zip(cards, research.contracts, strict=False):
        effects.read_exchange(card, contract)
    research.vp_per_contract_and_laboratory = entry.integer("vp_per_contract_and_laboratory", 0, MOST_VP)
    research.vp_per_set = entry.integer("vp_per_set", 0, MOST_VP)
    return Entry.unique_names(cards)


def _read_farms(entry: Entry, pack: Pack) -> None:
    farms = pack.farms
    effects.read_exchange(entry.entry("greenhouse"), farms.greenhouse)
    farms.most_greenhouses = entry.integer("most_greenhouses", 1, 10)
    effects.read_bundle(entry, "harvest", farms.harvest)
    farms.vp_per_meal = entry.integer("vp_per_meal", 0, MOST_VP)
    farms.vp_per_structure = entry.integer("vp_per_structure", 0, MOST_VP)


def _read_watch(entry: Entry, pack: Pack) -> None:
    watch, cards = pack.watch, entry.entries("asteroids", ROUNDS, components.ASTEROIDS)
    watch.least_energy = entry.integer("least_energy", 0, MAX_ENERGY)
    for key, contribution in zip(("titanium", "rare_earth"), watch.contributions, strict=True):
        effects.read_exchange(entry.entry(key), contribution)
    watch.asteroid_count = len(cards)
    for card, asteroid in zip(cards, watch.asteroids, strict=False):
        asteroid.strength = card.integer("strength", 0, MOST_OF_A_GOOD)
        asteroid.row = ROW_OF[card.integer("slot", 1, SLOTS) - 1]
    watch.vp_lost_per_size = entry.integer("vp_lost_per_size", 0, MOST_VP)


def _read_robotics(entry: Entry, pack: Pack) -> list[str]:
    robotics, cards = pack.robotics, entry.entries("technologies", components.TECHNOLOGIES, components.TECHNOLOGIES)
    for card, technology in zip(cards, robotics.technologies, strict=True):
        effects.read_cost(card, technology.cost)
        effects.read_ability(card, technology.ability)
        if technology.ability.when in (When.NEVER, When.ACTION):
            card.fail("a technology must have a lasting ability, which an action is not")
    robotics.ore_per_robot = entry.integer("ore_per_robot", 1, MOST_OF_A_GOOD)
    robotics.upkeep_saved_per_robot = entry.integer("upkeep_saved_per_robot", 0, MOST_OF_A_GOOD)
    scores = entry.integers("vp_by_technologies", 0, 2 * MOST_VP, components.TECHNOLOGIES)
    fill(robotics.vp_by_technologies, [0, *scores])
    return Entry.unique_names(cards)


def _read_mars(entry: Entry, pack: Pack) -> None:
    mars = pack.mars
    for card, berth in zip(entry.entries("berths", components.BERTHS, components.BERTHS), mars.berths, strict=True):
        effects.read_exchange(card, berth.move)
        berth.seat = card.choice("seat", Astronaut.labels())
    effects.read_bundle(entry, "boarding", mars.boarding)
    fill(mars.module_vp, entry.integers("module_vp", 0, MOST_VP, KINDS))
    mars.crewed_vp = entry.integer("crewed_vp", 0, MOST_VP)
