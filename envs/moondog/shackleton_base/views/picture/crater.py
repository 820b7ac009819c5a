"""The crater, with its structures, tokens and astronauts, and the key to it."""

import cmath
import math
from typing import Any

from moondog.kit.drawing import FAINT, INK, PAPER, RULE, Box, Canvas, Chip, Paint, faint, flow
from moondog.shackleton_base.model.crater import CORNER_POINTS, SECTOR_POINTS, SLOT_ENDS
from moondog.shackleton_base.views import glossary
from moondog.shackleton_base.views.picture import pieces

NUMBERS = (
    "Grey numbers are corners. A slot's dots are its fee for each built sector that it faces and you are not in. "
    "A structure shows its owner; an astronaut on the rim, who would get it."
)

_PITCH = 118  # between neighbouring hexes
_HEX = [cmath.rect(_PITCH / math.sqrt(3), turn * math.pi / 3) for turn in range(6)]
_SLOT_OUT, _SLOT_RADIUS = 0.695, 17
_KEY_ROWS = 10  # enough for the tokens of any three corporations
_GROUND = {"Titanium": "#eef1f4", "Rare Earth": "#f8eedd"}
_STRUCTURES = {
    "Dome": "M-10 8V2A10 10 0 0 1 10 2V8Z",
    "Workshop": "M-10 8V-9L-3-5V-9L4-5V-9L10-5V8Z",
    "Laboratory": "M-3-12H3V-7L12 8H-12L-3-7Z",
    "Headquarters": "M-11 8V-3H-7V-8L0-13L7-8V-3H11V8Z",
    "Greenhouse": "M-9 9C-13-4-2-11 10-10C12 2 5 12-9 9Z",
}
_PANEL = "M-10-6H10V6H-10ZM-10 0H10M-3.3-6V6M3.3-6V6"
_PANEL_PAINT = Paint("#2f4b8f", "#cfe0ff", 0.8)
_COIN = "#a87400"
_THREAT = Paint("none", "#b3261e", 2.2, dashed=True)


def draw_crater(canvas: Canvas, centre: complex, data: dict[str, Any]) -> None:
    def place(point: complex) -> complex:
        return centre + _PITCH * point.conjugate()

    threatened = [sector for board in data["corporations"] for sector in board.get("threatened", [])]
    with canvas.thing("Spare Solar Panels. Building in a sector without a panel takes one from here.", "centre"):
        canvas.polygon((centre + corner for corner in _HEX), Paint("#3a4150", FAINT))
        canvas.shape(_PANEL, centre - 14j, 36, _PANEL_PAINT)
        canvas.label(f"{data['centre_panels']} spare", centre + 14j, 14, PAPER)
    for sector, point in zip(data["sectors"], SECTOR_POINTS, strict=True):
        with canvas.thing(_sector_tip(sector, sector["sector"] in threatened), f"sector {sector['sector']}"):
            _sector(canvas, place(point), sector, sector["sector"] in threatened)
    tokens = {token["corner"]: token["good"] for token in data["tokens"]}
    for number, point in enumerate(CORNER_POINTS, start=1):
        _corner(canvas, place(point), number, tokens.get(number))
    for slot, (rim, outwards) in zip(data["slots"], SLOT_ENDS, strict=True):
        with canvas.thing(_slot_tip(slot), f"slot {slot['slot']}", (f"sector {each}" for each in slot["faces"])):
            _slot(canvas, place(rim + _SLOT_OUT * outwards), -outwards.conjugate(), slot)


def _sector_tip(sector: dict[str, Any], threatened: bool) -> str:
    power = "It has a Solar Panel." if sector["powered"] else "Building here takes a spare Solar Panel from the centre."
    use = (
        "Once built on, astronauts can activate it." + f"\nThe asteroid threatens it. {glossary.ASTEROID}" * threatened
    )
    return f"Sector {sector['sector']}, rich in {sector['ore']}. {power} {use}"


def _slot_tip(slot: dict[str, Any]) -> str:
    faces = f"Slot {slot['slot']} faces sectors {', '.join(map(str, slot['faces']))}."
    if slot["astronaut"] is None:
        fee = f"Its fee is {slot['fee']} for each where you have no structure."
        return f"{faces} An astronaut here activates those that are built on. {fee}"
    retriever = "nobody" if slot["retriever"] is None else pieces.whose(slot["retriever"])
    return f"{faces} As things stand, {retriever} would retrieve this {slot['astronaut']} in Maintenance."


def _corner(canvas: Canvas, centre: complex, number: int, good: str | None) -> None:
    token = f"A corporation's token. Activating it gives one of its good: {good}." if good else ""
    with canvas.thing(
        f"Corner {number}. A Scientist who activates a sector beside it can use a token here. {token}",
        f"corner {number}",
    ):
        if good is None:
            canvas.circle(centre, 10, Paint("#e3e6eb"))
            canvas.label(str(number), centre, 12, FAINT, bold=False)
        else:
            canvas.circle(centre, 13.5, Paint(pieces.TOKENS[good].fill, INK))
            canvas.label(pieces.TOKENS[good].label, centre, 12)


def _sector(canvas: Canvas, centre: complex, sector: dict[str, Any], threatened: bool) -> None:
    canvas.polygon((centre + corner for corner in _HEX), Paint(_GROUND[sector["ore"]], FAINT))
    if threatened:
        canvas.polygon((centre + 0.92 * corner for corner in _HEX), _THREAT)
    canvas.text(str(sector["sector"]), centre - 4 - 39j, 14, bold=True, anchor="end")
    pieces.ORES[sector["ore"]].draw(canvas, centre + 13 - 39j, 14)
    if sector["powered"]:
        canvas.shape(_PANEL, centre + 44j, 23, _PANEL_PAINT)
    built = [(each["kind"], each["owner"]) for each in sector["structures"]]
    built += [] if sector["greenhouse"] is None else [("Greenhouse", sector["greenhouse"])]
    rows = [built] if len(built) <= 2 else [built[:-2], built[-2:]]
    size = 32 if len(rows) == 1 else 25
    for depth, row in enumerate(rows):
        for index, (kind, colour) in enumerate(row):
            offset = complex(index - (len(row) - 1) / 2, depth - (len(rows) - 1) / 2)
            rule = "A greenhouse, which yields plants" if kind == "Greenhouse" else glossary.structure(kind)
            with canvas.thing(f"Of {pieces.whose(colour)}: {rule}"):
                _structure(
                    canvas, centre + 4j + 1.25 * size * offset, size, kind, pieces.owner(colour, canvas.first_seat)
                )


def _structure(canvas: Canvas, centre: complex, size: float, kind: str, owner: Chip) -> None:
    canvas.shape(_STRUCTURES[kind], centre, size, Paint(owner.fill, INK, 0.8))
    if owner.label:
        canvas.label(owner.label, centre + 0.07j * size, 0.5 * size, owner.ink)


def _slot(canvas: Canvas, centre: complex, inwards: complex, slot: dict[str, Any]) -> None:
    astronaut = slot["astronaut"] and pieces.ASTRONAUTS[slot["astronaut"]]
    canvas.circle(centre, _SLOT_RADIUS, Paint(astronaut.fill, INK, 1.3) if astronaut else Paint(PAPER, RULE))
    pointer = [_SLOT_RADIUS + 11, _SLOT_RADIUS - 1 + 7j, _SLOT_RADIUS - 1 - 7j]
    canvas.polygon((centre + inwards * corner for corner in pointer), Paint(INK if astronaut else RULE))
    if not astronaut:
        canvas.label(str(slot["slot"]), centre - 4j, 13, FAINT)
        for coin in range(slot["fee"]):
            canvas.circle(centre + 7 * (coin - (slot["fee"] - 1) / 2) + 8j, 2.6, Paint(_COIN))
    elif slot["retriever"] is None:
        canvas.label(astronaut.label, centre, 18)
    else:
        canvas.label(astronaut.label, centre - 8j, 14)
        pieces.owner(slot["retriever"], canvas.first_seat)._replace(tip="").draw(canvas, centre + 9j, 14)


def draw_key(canvas: Canvas, box: Box, data: dict[str, Any]) -> None:
    in_play = {token["good"] for token in data["tokens"]}.union(*(board["tokens"] for board in data["corporations"]))
    chips = pieces.ASTRONAUTS | pieces.ORES | {good: chip for good, chip in pieces.TOKENS.items() if good in in_play}
    chips |= {"Tourist": pieces.TOURIST, "Free slot": pieces.FREE, "Neutral": pieces.owner("neutral")}
    grid = box.inset(0, 0, 56)
    cells = [cell for column in grid.columns(2) for cell in column.rows(_KEY_ROWS)]
    for name, cell in zip([*_STRUCTURES, "Solar Panel", "Asteroid threat", *chips], cells, strict=False):
        spot = complex(cell.x + 13, cell.centre.imag)
        canvas.text(name, spot + 19, 14)
        if name in chips:
            chips[name].draw(canvas, spot, 15)
        elif name in _STRUCTURES:
            _structure(canvas, spot, 19, name, Chip("", RULE))
        elif name == "Solar Panel":
            canvas.shape(_PANEL, spot, 23, _PANEL_PAINT)
        else:
            canvas.polygon((spot + corner / 6 for corner in _HEX), _THREAT)
    flow(canvas, box.inset(0, grid.height + 2, 0), [[faint(NUMBERS)]], 13)
