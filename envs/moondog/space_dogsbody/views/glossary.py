"""What each thing on the table is, in the words of the rules."""

import functools
from pathlib import Path

from moondog.kit.rulebook import for_version, glossary

GOAL = (
    "Be the richest. Mine and sell ore, run missions, and upgrade your ship, with three actions a turn. "
    "The game ends when someone has $40 in their ship, or chooses to reveal $40 in ship and bank together."
)
TRACKS = {
    "sheriff": "pirates destroyed",
    "merchant": "tiles sold at the Wholesale",
    "freelancer": "missions fulfilled",
    "hacker": "upgrades installed",
}

_LOOT = "Salvage, Vortex, destroyed Lair"
_ROWS = {
    "bank": "Galactic Bank",
    "wholesale": "Mineral Wholesale",
    "trading post": "Trading Post",
    "station": "Station",
    "asteroid belt": "Asteroid belt",
    "settlement": "Any with missions",
    "warpgate": "Warpgate",
    **dict.fromkeys(("salvage", "vortex", "lair"), _LOOT),
}


@functools.cache
def _table(heading: str, version: int = 1) -> dict[str, str]:
    text = (Path(__file__).parents[1] / "rules.md").read_text(encoding="utf-8")
    return glossary(for_version(text, version, missions="", raiders="", components=""), heading)


def space(kind: str, version: int) -> str:
    use = _table("Space", version)[_ROWS[kind]]
    if kind == "lair":
        return f"Raiders come from here. A ship with two Lasers can attack it. Once it is destroyed: {use}"
    return f"{use}\nLeaving it costs a toll. {_table('Leaving')['A Vortex']}" if kind == "vortex" else use


def upgrade(name: str) -> str:
    return f"{name}: {_table('Upgrade')[name]}"


def tourist(kind: str) -> str:
    tips = {name.lower().replace("-", " "): text for name, text in _table("Tourist").items()}
    return f"A Tourist needs a Spare Bed or a Luxury Cabin, and pays $1 or $2 a turn.\n{tips[kind]}"


def raider() -> str:
    toll = _table("Leaving")["A Raider"]
    return f"A Pirate Raider. It hunts the closest ship, and leaving its space costs a toll.\n{toll}"
