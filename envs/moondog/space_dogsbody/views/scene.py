"""A position as a table in a browser shows it, made from its `to_dict`."""

from collections.abc import Iterator
from typing import Any

from moondog.kit.drawing import (
    HIGHLIGHT,
    Box,
    Canvas,
    Chip,
    Mark,
    Panel,
    Paragraph,
    Part,
    Scene,
    bold,
    faint,
    seat_chip,
)
from moondog.space_dogsbody.model.components import TARGET
from moondog.space_dogsbody.views import glossary, text
from moondog.space_dogsbody.views.picture import pieces, ship_board
from moondog.space_dogsbody.views.picture.sector import draw_sector

_SIDE = 640


def to_scene(data: dict[str, Any]) -> Scene:
    canvas, ships = Canvas(_SIDE, _SIDE, "The sector", pointable=True), data["ships"]
    draw_sector(canvas, Box(0, 0, _SIDE - 2, _SIDE - 2), data)
    deck = f"{data['deck_size']} in the deck"
    panels = [
        *(
            Panel(f"Player {seat}", ship_board(seat, ship), _wealth(ship), seat=seat, pinned=3)
            for seat, ship in enumerate(ships)
        ),
        Panel(
            "Missions on offer",
            list(_offers(data)),
            deck,
            "Collect one at its space, and fulfil it at its destination.",
        ),
        Panel("Upgrades on offer", list(_upgrades(data)), tip="Install one at its Station, for the tiles shown."),
        Panel("Reputation", list(_tracks(data)), tip="Each track counts a deed, and pays at three of its spaces."),
    ]
    known = data["is_over"] and all(ship["bank"] is not None for ship in ships)
    sheet = [(name, [ship[key] for ship in ships]) for name, key in (("On board", "cash"), ("In the bank", "bank"))]
    return Scene(f"Space Dogsbody, round {data['round']}", text.status(data), canvas.finish(), panels, sheet * known)


def _wealth(ship: dict[str, Any]) -> str:
    total = f"${ship['cash']} + ?" if ship["bank"] is None else f"${ship['cash'] + ship['bank']}"
    return f"at {ship['space']} · {total} of ${TARGET}"


def _offers(data: dict[str, Any]) -> Iterator[Paragraph]:
    for space in data["spaces"]:
        for card in space.get("offers", ()):
            mark = Mark(pieces.card_tip(card), f"offer {space['space']} {card['place']}")
            yield [mark, faint(f"At {space['space']}"), *pieces.card(card)]


def _upgrades(data: dict[str, Any]) -> Iterator[Paragraph]:
    for space in data["spaces"]:
        for offer in space.get("upgrades", ()):
            mark = Mark(glossary.upgrade(offer["name"]), f"upgrade {space['space']} {offer['name']}")
            surcharge = [f"+${offer['surcharge']}"] if offer["surcharge"] else []
            yield [
                mark,
                faint(f"At {space['space']}"),
                bold(offer["name"]),
                "for",
                *pieces.resources(offer["cost"]),
                *surcharge,
            ]
    for station, costs in data.get("face_down_upgrades", {}).items():
        for name, cost in costs.items():
            yield [
                Mark(glossary.upgrade(name)),
                faint(f"At the unfound {station}"),
                bold(name),
                "for",
                *pieces.resources(cost),
            ]


def _tracks(data: dict[str, Any]) -> Iterator[Paragraph]:
    for name, rewards in data["reputation_rewards"].items():
        line: list[Part] = [Mark(f"{name.title()} counts {glossary.TRACKS[name]}."), bold(name.title())]
        for seat, ship in enumerate(data["ships"]):
            line.append(seat_chip(seat)._replace(label=f"P{seat}: {ship['reputation'][name]}"))
        for each in rewards:
            tip = f"Reaching {each['space']} pays ${each['cash']}"
            tip += f", and ${each['first_bonus']} more to the first who does" * bool(each["first_bonus"])
            bonus = f" (first: ${each['cash'] + each['first_bonus']})" * bool(each["first_bonus"])
            line.append(Chip(f"${each['cash']}{bonus} at {each['space']}", HIGHLIGHT, tip=tip))
        yield line
