"""The rules in words, with tables of a pack's components."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from moondog.kit import MAX_PLAYERS, MIN_PLAYERS, Content, amounts, bits, counted, has
from moondog.kit.rulebook import Table, entry_table, for_version, joined, sentence, source_of, table
from moondog.shackleton_base.model.components import Pack
from moondog.shackleton_base.model.counts import PROJECTS
from moondog.shackleton_base.model.crater import CORNERS_OF, FACING, ROW_ENDS, ROW_SECTORS, SECTORS
from moondog.shackleton_base.model.terms import NONE, Corporation, Kind, Leader
from moondog.shackleton_base.views import phrases

PLAYERS = range(MIN_PLAYERS, MAX_PLAYERS + 1)


def rules(content: Content[Pack], options: Mapping[str, Any], version: int = 0) -> str:
    text = (Path(__file__).parents[1] / "rules.md").read_text(encoding="utf-8")
    return for_version(text, version, components="\n\n".join(_blocks(content, content.entries)))


def _blocks(content: Content[Pack], typed: Table) -> Iterator[str]:
    yield "### The main board"
    yield from _crater(content.pack, source_of(typed["crater"]))
    yield from _tracks(typed)
    yield "### Agencies"
    rows: list[list[Any]] = [
        [content.names["leader"][each], sentence(phrases.leader_text(content, each))] for each in Leader
    ]
    yield table("Leaders", ["Side", "Ability"], rows, source_of(typed["leaders"]))
    yield from _structures(content, typed["structures"])
    yield _shuttles(content, typed["shuttles"])
    for corporation, own_tables in zip(Corporation, _OWN_TABLES, strict=True):
        sheet = typed["corporations"][corporation.name.lower()]
        yield f"### {content.names['corporation'][corporation]}"
        yield from own_tables(content, sheet)
        yield from _sheet(content, corporation, sheet)


def _numbers(members: Iterable[int]) -> str:
    return joined(member + 1 for member in members)


def _crater(pack: Pack, source: str) -> Iterator[str]:
    rows: list[list[Any]] = [
        [
            sector + 1,
            "Rare Earth" if has(pack.rare_sectors, sector) else "Titanium",
            _numbers(bits(CORNERS_OF[sector])),
            "Neutral Dome" if has(pack.neutral_sectors, sector) else "",
        ]
        for sector in range(SECTORS)
    ]
    yield table("Sectors", ["Sector", "Ore", "Corners", "With two players"], rows, source)
    rows = [
        [near + 1, pack.fees[near], _numbers(each for each in FACING[near] if each != NONE), far + 1, pack.fees[far]]
        for near, far in ROW_ENDS
    ]
    yield table("Rows", ["Slot", "Fee", "Sectors, from that slot", "Opposite slot", "Fee"], rows, source)


def _tracks(typed: Table) -> Iterator[str]:
    energy, commands, reputation = typed["energy"], typed["commands"], typed["reputation"]
    rows: list[list[Any]] = [
        ["Energy from each panel, in the order taken", joined(energy["panels"])],
        ["Spaces with a Reputation mark", joined(energy["reputation_marks"])],
        ["Credits to buy 1 Energy", energy["price"]],
    ]
    yield table("Energy", ["", "Value"], rows, source_of(energy))
    rows = [[players, joined(commands[f"players_{players}"])] for players in PLAYERS]
    yield table("Command slots", ["Players", "Credits for each slot"], rows, source_of(commands))
    rows = [
        ["Unlocks an action: Reputation, Titanium, Rare Earth, a token", joined(reputation["actions"])],
        ["Upkeep rises by 1", joined(reputation["upkeep"])],
        ["Goals pay 1 VP more", joined(reputation["goal_bonus"])],
    ]
    yield table("The Reputation track", ["", "Spaces"], rows, source_of(reputation))


def _structures(content: Content[Pack], typed: Table) -> Iterator[str]:
    pack = content.pack

    def price(cost: Any) -> str:
        return amounts(counted(("Titanium", "Rare Earth", "Energy"), (cost.titanium, cost.rare_earth, cost.energy)))

    rows: list[list[Any]] = [
        [f"Dome {number}", price(cost), phrases.bundle_text(content, bonus)]
        for number, (cost, bonus) in enumerate(zip(pack.dome_costs, pack.dome_bonuses, strict=True), start=1)
    ]
    others = list(Kind)[1:]
    rows += [[content.names["kind"][kind], price(pack.costs[kind]), ""] for kind in others]
    entries = typed["domes"] + [typed[kind.name.lower()] for kind in others]
    yield entry_table("Structures", ["Structure", "Cost", "Bonus"], rows, entries, typed)
    types = [[content.names["astronaut"][each] for each in pack.laboratory_types]]
    yield table("The type that each Laboratory scores", ["Top", "Central", "Bottom"], types, source_of(typed))


def _shuttles(content: Content[Pack], tiles: list[Table]) -> str:
    tiles = sorted(tiles, key=lambda tile: (tile["round"], tile["number"]))
    rows: list[list[Any]] = [
        [tile["round"], shuttle.number, *shuttle.astronauts, phrases.bundle_text(content, shuttle.cargo)]
        for tile, shuttle in zip(tiles, content.pack.shuttles, strict=True)
    ]
    return entry_table("Shuttles", ["Round", "Number", "Engineers", "Technicians", "Scientists", "Cargo"], rows, tiles)


def _sheet(content: Content[Pack], corporation: Corporation, typed: Table) -> Iterator[str]:
    sheet = content.pack.sheets[corporation]
    rows: list[list[Any]] = [
        [gone, price.credits, price.requirement, price.consumption] for gone, price in enumerate(sheet.prices)
    ]
    header = ["Tokens gone from the board", "Credits", "Energy required", "Energy consumed"]
    yield entry_table("Project prices", header, rows, typed["prices"], typed)
    rows = [
        [level, goal.needs, goal.vp, joined(goal.slots[players] for players in PLAYERS)]
        for level, goal in enumerate(sheet.goals, start=1)
    ]
    header = ["Goal", "Needs", "VP", f"Slots for {joined(PLAYERS)} players"]
    yield entry_table("Goals", header, rows, typed["goals"], typed)
    names = content.names["project"][PROJECTS * corporation :]
    rows = [[names[card], phrases.project_text(content, corporation, sheet.projects[card])] for card in range(PROJECTS)]
    yield entry_table("Projects", ["Project", "Card"], rows, typed["projects"], typed)


def _values(typed: Table, rows: list[list[Any]]) -> str:
    if "prizes" in typed:
        rows = [*rows, ["VP by rank", joined(typed["prizes"])]]
    return table("Sheet", ["", "Value"], rows, source_of(typed))


def _deal(content: Content[Pack], exchange: Any) -> list[str]:
    return [phrases.bundle_text(content, exchange.cost), phrases.bundle_text(content, exchange.gain)]


def _least_players(index: int) -> str:
    """The rocket and the ship each have two more places than there are players."""
    return f"{max(MIN_PLAYERS, index - 1)}+"


def _artemis_tours(content: Content[Pack], typed: Table) -> Iterator[str]:
    tours = content.pack.tours
    rows: list[list[Any]] = [
        ["Housing a tourist", sentence(phrases.exchange_text(content, tours.tourist))],
        ["Each tourist's fare", phrases.bundle_text(content, tours.fare)],
    ]
    yield _values(typed, rows)


def _moon_mining(content: Content[Pack], typed: Table) -> Iterator[str]:
    mining = content.pack.mining
    rows: list[list[Any]] = [
        ["The biggest shipper gains", phrases.bundle_text(content, mining.biggest_shipper)],
        ["VP for each leftover Helium-3", mining.vp_per_helium],
    ]
    yield _values(typed, rows)
    rows = [[index + 1, _least_players(index), *_deal(content, hold)] for index, hold in enumerate(mining.holds)]
    yield entry_table("Holds", ["Hold", "Players", "Cost", "Reward"], rows, typed["holds"], typed)


def _selenium_research(content: Content[Pack], typed: Table) -> Iterator[str]:
    research = content.pack.research
    rows: list[list[Any]] = [
        ["VP for contracts times Laboratories", research.vp_per_contract_and_laboratory],
        ["VP for each leftover set", research.vp_per_set],
    ]
    yield _values(typed, rows)
    rows = [[name, *_deal(content, research.contracts[card])] for card, name in enumerate(content.names["contract"])]
    yield entry_table("Contracts", ["Contract", "Cost", "Reward"], rows, typed["contracts"], typed)


def _evergreen_farms(content: Content[Pack], typed: Table) -> Iterator[str]:
    farms = content.pack.farms
    rows: list[list[Any]] = [
        ["Building a greenhouse", sentence(phrases.exchange_text(content, farms.greenhouse))],
        ["Greenhouses for each player", farms.most_greenhouses],
        ["Each greenhouse's harvest", phrases.bundle_text(content, farms.harvest)],
        ["VP for each meal", farms.vp_per_meal],
        ["VP for each structure in or beside a greenhouse", farms.vp_per_structure],
    ]
    yield _values(typed, rows)


def _sky_watch(content: Content[Pack], typed: Table) -> Iterator[str]:
    watch = content.pack.watch
    rows: list[list[Any]] = [
        ["Energy needed to contribute", watch.least_energy],
        *(["A contribution", sentence(phrases.exchange_text(content, each))] for each in watch.contributions),
        ["VP lost for each unit of size struck", watch.vp_lost_per_size],
    ]
    yield _values(typed, rows)
    cards = list(watch.asteroids)[: watch.asteroid_count]
    rows = [[number, card.strength, _numbers(bits(ROW_SECTORS[card.row]))] for number, card in enumerate(cards, 1)]
    header = ["Card", "Strength for each player", "Threatened sectors"]
    yield entry_table("Asteroids", header, rows, typed["asteroids"], typed)


def _space_robotics(content: Content[Pack], typed: Table) -> Iterator[str]:
    robotics = content.pack.robotics
    rows: list[list[Any]] = [
        ["Ore that a robot mines", robotics.ore_per_robot],
        ["Upkeep that an idle robot saves", robotics.upkeep_saved_per_robot],
        ["VP for 1, 2 and more technologies", joined(list(robotics.vp_by_technologies)[1:])],
    ]
    yield _values(typed, rows)
    rows = [
        [
            index + 1,
            content.names["technology"][index],
            phrases.bundle_text(content, technology.cost),
            sentence(phrases.ability_text(content, Corporation.SPACE_ROBOTICS, technology.ability)),
        ]
        for index, technology in enumerate(robotics.technologies)
    ]
    yield entry_table("Technologies", ["", "Technology", "Cost", "Ability"], rows, typed["technologies"], typed)


def _to_mars(content: Content[Pack], typed: Table) -> Iterator[str]:
    mars = content.pack.mars
    rows: list[list[Any]] = [
        ["Taking a seat", phrases.bundle_text(content, mars.boarding)],
        [f"VP for a module: {joined(content.names['kind'])}", joined(mars.module_vp)],
        ["More VP if it is crewed", mars.crewed_vp],
    ]
    yield _values(typed, rows)
    rows = [
        [index + 1, _least_players(index), *_deal(content, berth.move), content.names["astronaut"][berth.seat]]
        for index, berth in enumerate(mars.berths)
    ]
    yield entry_table("Berths", ["Berth", "Players", "Cost", "Bonus", "Seat"], rows, typed["berths"], typed)


_OWN_TABLES = (
    _artemis_tours,
    _moon_mining,
    _selenium_research,
    _evergreen_farms,
    _sky_watch,
    _space_robotics,
    _to_mars,
)
