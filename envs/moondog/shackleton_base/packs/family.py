"""Generated packs. What the rules text fixes stays, and so do all names and the kinds of the cards' abilities.

Each corporation's projects, goals and board get rates of their own, so where the points lie differs from pack to pack.
A released family never changes.
"""

from collections.abc import Iterator
from typing import Any

from moondog.kit import Dice
from moondog.shackleton_base.model import counts
from moondog.shackleton_base.model.crater import CENTRAL_SECTORS, SECTORS, SLOTS
from moondog.shackleton_base.model.terms import Astronaut

Table = dict[str, Any]

_RATES = (30, 60, 100, 150, 220)  # in per cent of the standard pack's VP


def vary_pack(pack: Table, dice: Dice) -> None:
    _vary_crater(pack["crater"], dice)
    pack["energy"] |= {"panels": dice.shuffled(pack["energy"]["panels"]), "price": dice.number(1, 3)}
    pack["reputation"] |= {"actions": dice.shuffled(pack["reputation"]["actions"]), "source": "original"}
    _vary_structures(pack["structures"], dice)
    _vary_shuttles(pack["shuttles"], dice)
    for sheet in pack["corporations"].values():
        _vary_sheet(sheet, dice)


def _vary_crater(crater: Table, dice: Dice) -> None:
    central, outer = range(1, (inner := CENTRAL_SECTORS.bit_count()) + 1), range(inner + 1, SECTORS + 1)
    rare = dice.shuffled(central)[: dice.number(2, 3)] + dice.shuffled(outer)[: dice.number(3, 6)]
    crater |= {"rare_earth_sectors": sorted(rare), "neutral_domes": sorted(dice.shuffled(outer)[:2])}
    crater["fees"] = [dice.number(1, 3) for _ in range(SLOTS)]


def _vary_structures(structures: Table, dice: Dice) -> None:
    structures["workshop"]["cost"] = {"titanium": dice.number(1, 3)}
    structures["laboratory"]["cost"] = {"titanium": dice.number(1, 4), "rare_earth": dice.number(0, 2), "energy": 1}
    structures["headquarters"]["cost"] = {"titanium": dice.number(1, 5), "rare_earth": dice.number(1, 3), "energy": 2}
    structures["laboratory_types"] = dice.shuffled(structures["laboratory_types"])
    vp = dice.pick((0, 0, 1, 2, 4))
    for dome in structures["domes"][1:]:  # the first is free
        dome["bonus"]["vp"] = dome["bonus"].get("vp", 0) + vp


def _vary_shuttles(shuttles: list[Table], dice: Dice) -> None:
    wealth = dice.pick((70, 100, 140))
    for shuttle in shuttles:
        crew = [*Astronaut.labels(), *(dice.pick(Astronaut.labels()) for _ in range(counts.TURNS_PER_ROUND - 3))]
        shuttle |= {f"{kind}s": crew.count(kind) for kind in Astronaut.labels()}
        shuttle["cargo"]["credits"] = dice.scaled(shuttle["cargo"]["credits"], wealth)


def _vary_sheet(sheet: Table, dice: Dice) -> None:
    dearer, projects, goals = dice.number(-1, 3), dice.pick(_RATES[:-1]), dice.pick(_RATES)
    for price in sheet["prices"]:
        price["credits"] += dearer
    for card in sheet["projects"]:
        card["vp"] = max(0, dice.scaled(card["vp"], projects) + dice.number(-1, 1))
    below = 0
    for goal in sheet["goals"]:
        goal["vp"] = below = max(below + 1, dice.scaled(goal["vp"], goals))
    bonus = dice.pick((-2, -1, 0, 1, 3))
    for deal in _exchanges(sheet):
        deal["gain"]["vp"] = max(0, deal["gain"].get("vp", 0) + bonus)
    if "prizes" in sheet:
        rate = dice.pick(_RATES)
        sheet["prizes"] = [prize * rate // 100 for prize in sheet["prizes"]]


def _exchanges(sheet: Table) -> Iterator[Table]:
    """The board's own actions."""
    for part in sheet.values():
        for each in part if isinstance(part, list) else [part]:
            if isinstance(each, dict) and {"cost", "gain"} <= set(each) and "when" not in each:
                yield each
