"""Resources, upgrades and mission cards, as they appear in running text."""

from collections.abc import Mapping
from typing import Any

from moondog.kit.drawing import PAPER, Chip, Part, bold
from moondog.space_dogsbody.views import glossary

_FILLS = {"Cylium": "#d9d9d9", "Cubon": "#f2c48d", "Isolene": "#a9ddc5", "Starbon": "#f5e663", "Diamantium": "#a6d6f5"}
RESOURCES = {
    name: Chip(name[:2], fill, tip=f"{name}, a resource tile. It fills a hold, and can be sold or spent.")
    for name, fill in _FILLS.items()
}
EMPTY = Chip("", PAPER, tip="Free")
_NEEDS = {
    "supply": "Bring these resources there. It takes no hold itself.",
    "package": "Carry it there, in a hold.",
    "urgent": "Carry it there, in a hold. Its fee falls after each of your turns.",
    "passenger": "Carry them there, in a Spare Bed or a Luxury Cabin.",
}


def resources(counts: Mapping[str, int]) -> list[Part]:
    return [RESOURCES[name] for name, count in counts.items() for _ in range(count)]


def tagged(resource: str, number: str) -> Chip:
    return RESOURCES[resource]._replace(label=f"{RESOURCES[resource].label} {number}")


def upgrade(name: str) -> Chip:
    return Chip(name, "#dfe3f3", tip=glossary.upgrade(name))


def cargo(mission: Mapping[str, Any]) -> Chip:
    kind = "Passenger" if mission["kind"] == "passenger" else "Package"
    return Chip(f"{kind} {mission['place']}", "#eadcf0", tip=mission["name"])


def card(mission: Mapping[str, Any]) -> list[Part]:
    if mission["kind"] == "tourist":
        return [bold(f"{mission['name']}:"), "a Tourist, who pays each turn"]
    load = resources(mission["needs"]) if mission["kind"] == "supply" else [mission["kind"]]
    falling = f", falling by ${mission['falls_by']}" if mission["falls_by"] else ""
    to = f"to {mission['to']} ({mission['to_space'] or 'unfound'}), pays ${mission['fee']}{falling}"
    return [bold(f"{mission['name']}:"), *load, to]


def card_tip(mission: Mapping[str, Any]) -> str:
    if mission["kind"] == "tourist":
        return glossary.tourist(mission["tourist"])
    hidden = " Its destination is still face down." * (mission["to_space"] is None)
    return f"A mission to {mission['to']}. {_NEEDS[mission['kind']]}{hidden}"
