"""Resources, upgrades and mission cards, as they appear in running text."""

from collections.abc import Mapping
from typing import Any

from moondog.kit.drawing import PAPER, Chip, Part, bold

RESOURCES = {
    "Cylium": Chip("Cy", "#d9d9d9"),
    "Cubon": Chip("Cu", "#f2c48d"),
    "Isolene": Chip("Is", "#a9ddc5"),
    "Starbon": Chip("St", "#f5e663"),
    "Diamantium": Chip("Di", "#a6d6f5"),
}
EMPTY = Chip("", PAPER)


def resources(counts: Mapping[str, int]) -> list[Part]:
    return [RESOURCES[name] for name, count in counts.items() for _ in range(count)]


def tagged(resource: str, number: str) -> Chip:
    return RESOURCES[resource]._replace(label=f"{RESOURCES[resource].label} {number}")


def upgrade(name: str) -> Chip:
    return Chip(name, "#dfe3f3")


def cargo(mission: Mapping[str, Any]) -> Chip:
    kind = "Passenger" if mission["kind"] == "passenger" else "Package"
    return Chip(f"{kind} {mission['place']}", "#eadcf0")


def card(mission: Mapping[str, Any]) -> list[Part]:
    if mission["kind"] == "tourist":
        return [bold(f"{mission['name']}:"), f"{mission['tourist']} tourist"]
    load = resources(mission["needs"]) if mission["kind"] == "supply" else [mission["kind"]]
    falling = f", falling by ${mission['falls_by']}" if mission["falls_by"] else ""
    to = f"to {mission['to']} ({mission['to_space'] or '?'}), ${mission['fee']}{falling}"
    return [bold(f"{mission['name']}:"), *load, to]
