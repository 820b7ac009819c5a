"""The 5x5 map, with its tiles, ships and Raiders."""

from typing import Any

from moondog.kit import drawing
from moondog.kit.drawing import FAINT, INK, PAPER, RULE, Box, Canvas, Paint, Paragraph, Part, bold, faint
from moondog.kit.rulebook import sentence
from moondog.space_dogsbody.model.sector import SIDE
from moondog.space_dogsbody.views import glossary, text
from moondog.space_dogsbody.views.picture import pieces

_MARGIN, _GAP, _TITLE, _DOCK = 20, 5, 24, 40
_SMALL_TITLE, _SMALL_DOCK, _ROW = 21, 32, 16
_TINTS = {"green": ("#bfe3cf", "#f1faf5"), "yellow": ("#f6e7a4", "#fffcee"), "red": ("#f3c1b4", "#fef4f1")}
_BACK, _BACK_INK = "#5d4a52", "#e9dde0"
_SHIP = "M0-12C7-7 8 0 7 4L11 10L4 8H-4L-11 10L-7 4C-8 0-7-7 0-12Z"
_RAIDER = "M0-11L4-7L11-9L9-2L12 3L5 6L0 11L-5 6L-12 3L-9-2L-11-9L-4-7Z"
_ICONS = {
    "bank": "M-9-3L0-9L9-3ZM-6-1V6M0-1V6M6-1V6M-9 8H9",
    "wholesale": "M-9 1H-1V9H-9ZM1 1H9V9H1ZM-4-9H4V-1H-4Z",
    "trading post": "M-8-4H8L4-8M8 4H-8L-4 8",
    "station": "M-3-3H3V3H-3ZM-10-6H-6V6H-10ZM6-6H10V6H6ZM-6 0H-3M3 0H6M0-3V-8",
    "asteroid belt": "M-9 1L-6-4L0-3L2 3L-2 8L-7 7ZM3-8L7-9L9-5L6-2L3-4ZM6 4L9 4L9 7L6 8Z",
    "settlement": "M-9 7A9 9 0 0 1 9 7ZM-2 7V3H2V7M0-2V-9L5-7L0-5",
    "warpgate": "M0-9A6 9 0 1 0 .01-9ZM0-5A2.5 5 0 1 0 .01-5Z",
    "salvage": "M-9-4H-2L-4-1L-1 2L-3 5H-9ZM3-5L10-1L2 7L3 3L1 0Z",
    "vortex": "M0 0A2 2 0 0 1 3 2A4 4 0 0 1-4 2A6 6 0 0 1 6-4A8 8 0 0 1 2 9M-8 5A9 9 0 0 1-1-9",
    "lair": "M-4 8V4A8 7.5 0 1 1 4 4V8ZM-4-3L-2-1M-2-3L-4-1M4-3L2-1M2-3L4-1M0 5V8",
}
_USES = {"bank": "Deposit cash", "warpgate": "Warp to the other gate", "vortex": "A toll for leaving"}
_SHORT_USES = _USES | {"warpgate": "Warp from here", "lair": "Home of Raiders", "trading post": "Buy here"}
_SHORT_USES |= {"asteroid belt": "Empty: prospect", "salvage": "Nothing left", "vortex": "Has a toll."}


def draw_sector(canvas: Canvas, box: Box, data: dict[str, Any]) -> None:
    grid = Box(box.x + _MARGIN, box.y + _MARGIN, box.width - _MARGIN, box.height - _MARGIN)
    cells = [cell for row in reversed(grid.rows(SIDE, _GAP)) for cell in row.columns(SIDE, _GAP)]
    for index, (space, cell) in enumerate(zip(data["spaces"], cells, strict=True)):
        if index < SIDE:
            canvas.label(space["space"][0], complex(cell.centre.real, box.y + 8), 15, FAINT)
        if index % SIDE == 0:
            canvas.label(space["space"][1], complex(box.x + 7, cell.centre.imag), 15, FAINT)
        with canvas.thing(_tip(space, data) if canvas.pointable else "", f"space {space['space']}"):
            if space["face_up"]:
                (_small_face if canvas.pointable else _face)(canvas, cell, space, data["lair_destroyed"])
            else:
                _back(canvas, cell, space)
            _craft(canvas, cell, space["space"], data)


def _tip(space: dict[str, Any], data: dict[str, Any]) -> str:
    if not space["face_up"]:
        return f"{space['space']} is face down. A ship that enters it turns it face up."
    facts = map(sentence, text.details(space, data["lair_destroyed"]))
    kind = f" ({space['kind'].title()})" * (space["kind"] not in space["tile"].lower())
    return "\n".join(
        [f"{space['space']}: {space['tile']}{kind}", glossary.space(space["kind"], data["version"]), *facts]
    )


def _back(canvas: Canvas, cell: Box, space: dict[str, Any]) -> None:
    canvas.rectangle(cell, Paint(_BACK))
    canvas.label("?", cell.centre - 22j, 40, _BACK_INK)
    under = "face down" if space["tile"] is None else f"({space['tile']})"
    canvas.text(under, cell.centre + 18j, 13, _BACK_INK, anchor="middle", room=cell.width - 10)


@drawing.remembered
def _face(canvas: Canvas, cell: Box, space: dict[str, Any], lair_destroyed: bool) -> None:
    band, ground = _TINTS[space["colour"]]
    canvas.rectangle(cell, Paint(ground, RULE))
    canvas.rectangle(cell._replace(height=_TITLE), Paint(band))
    canvas.shape(_ICONS[space["kind"]], complex(cell.x + 14, cell.y + _TITLE / 2), 17, Paint("none", INK, 1.2))
    canvas.text(space["tile"], complex(cell.x + 28, cell.y + _TITLE / 2), 14, bold=True, room=cell.width - 32)
    drawing.flow(canvas, cell.inset(6, _TITLE + 3, _DOCK), _details(space, lair_destroyed), 14)


@drawing.remembered
def _small_face(canvas: Canvas, cell: Box, space: dict[str, Any], lair_destroyed: bool) -> None:
    """For a table, whose panels and tips have the rest."""
    band, ground = _TINTS[space["colour"]]
    canvas.rectangle(cell, Paint(ground, RULE))
    canvas.rectangle(cell._replace(height=_SMALL_TITLE), Paint(band))
    canvas.shape(_ICONS[space["kind"]], complex(cell.right - 16, cell.bottom - 16), 22, Paint("none", RULE, 1.5))
    title = complex(cell.centre.real, cell.y + _SMALL_TITLE / 2)
    canvas.text(space["tile"], title, 13, bold=True, anchor="middle", room=cell.width - 8)
    prices = space["asks"] or space["pays"]
    lying: list[Part] = [*pieces.resources(space["resources"]), *([bold(f"${space['cash']}")] if space["cash"] else [])]
    lying += [pieces.tagged(name, f"${price}") for name, price in prices.items()]
    rows = [offer["name"] for offer in space["upgrades"]]
    rows += [
        card["name"] if card["kind"] == "tourist" else f"+${card['fee']} {card['name']}" for card in space["offers"]
    ]
    if not (lying or rows) or space["kind"] in ("trading post", "vortex"):
        rows.append("Destroyed" if space["kind"] == "lair" and lair_destroyed else _SHORT_USES.get(space["kind"], ""))
    body = cell.inset(7, _SMALL_TITLE + 3, _SMALL_DOCK)
    rows = rows[: int(body.height / _ROW) - bool(lying)]
    for index, row in enumerate(filter(None, rows)):
        canvas.text(row, complex(body.x, body.y + (index + 0.5) * _ROW), 12, room=body.width + 1)
    if lying:
        drawing.flow(canvas, body.inset(0, _ROW * len(rows), 0), [lying], 14)


def _details(space: dict[str, Any], lair_destroyed: bool) -> list[Paragraph]:
    kind = space["kind"]
    details: list[Paragraph] = [[faint(_USES[kind])]] if kind in _USES else []
    if kind == "lair":
        details.append([faint("Destroyed" if lair_destroyed else "Raiders come from here")])
    lying: list[Part] = [*pieces.resources(space["resources"]), *([bold(f"${space['cash']}")] if space["cash"] else [])]
    if lying or kind in ("asteroid belt", "salvage"):
        details.append([faint("Mine" if kind == "asteroid belt" else "Loot"), *(lying or [faint("(empty)")])])
    for verb in "pays", "asks":
        if space[verb]:
            prices = [pieces.tagged(name, f"${price}") for name, price in space[verb].items()]
            details.append([faint(verb.title()), *prices])
    for offer in space["upgrades"]:
        surcharge = [f"+${offer['surcharge']}"] if offer["surcharge"] else []
        details.append([offer["name"], *pieces.resources(offer["cost"]), *surcharge])
    if space["stock"]:
        details.append([faint("Stock"), *(pieces.tagged(name, str(count)) for name, count in space["stock"].items())])
    return details + [pieces.card(card) for card in space["offers"]]


def _craft(canvas: Canvas, cell: Box, space: str, data: dict[str, Any]) -> None:
    seats = [seat for seat, ship in enumerate(data["ships"]) if ship["space"] == space]
    craft = [
        (_SHIP, drawing.SEAT_COLOURS[seat], str(canvas.first_seat + seat), f"The ship of Player {seat}")
        for seat in seats
    ]
    raiders = [number for number, at in enumerate(data["raiders"], start=1) if at == space]
    craft += [(_RAIDER, INK, f"R{number}", glossary.raider()) for number in raiders]
    dock = _SMALL_DOCK + 4 if canvas.pointable else _DOCK
    pitch = min(dock, (cell.width - 4) / max(1, len(craft)))
    for index, (outline, colour, label, tip) in enumerate(craft):
        centre = complex(cell.centre.real + pitch * (index - (len(craft) - 1) / 2), cell.bottom - dock / 2)
        with canvas.thing(tip):
            canvas.shape(outline, centre, 0.8 * pitch, Paint(colour, PAPER))
            canvas.label(label, centre, pitch * (0.45 if outline == _SHIP else 0.35), PAPER)
