"""A position as SVG, made from its `to_dict`."""

from typing import Any

from moondog.kit import drawing
from moondog.kit.drawing import GAP, HEADING, MARGIN, Box, Canvas, Mark, Paragraph, Part, bold, faint
from moondog.space_dogsbody.views import text
from moondog.space_dogsbody.views.picture import pieces
from moondog.space_dogsbody.views.picture.sector import draw_sector

SIZE = (1392, 912)
_SECTOR = Box(MARGIN, HEADING, 900, 808)
_SHIPS = Box(_SECTOR.right + GAP, HEADING, SIZE[0] - MARGIN - _SECTOR.right - GAP, 612)
_TRACKS = _SHIPS._replace(y=_SHIPS.bottom + GAP, height=SIZE[1] - MARGIN - _SHIPS.bottom - GAP)
_KEY = _SECTOR._replace(y=_SECTOR.bottom + 4, height=SIZE[1] - MARGIN - _SECTOR.bottom - 4)
_MOST_CELLS = 10
_CASH = "Both count at the end. Raiders and rivals can take only what is on board."
_SLOTS = "Each upgrade fills a slot. Stations install them for resource tiles."
_HOLDS = "Each hold carries one resource tile, Package or Passenger."


def to_svg(data: dict[str, Any]) -> str:
    canvas = drawing.sheet(SIZE, f"Space Dogsbody, round {data['round']}", text.status(data), data)
    draw_sector(canvas, _SECTOR, data)
    for seat, box in enumerate(_SHIPS.rows(len(data["ships"]), GAP)):
        ship = data["ships"][seat]
        inside = drawing.player_panel(canvas, box, seat, f"at {ship['space']}", data)
        drawing.flow(canvas, inside, ship_board(seat, ship), 17)
    _reputation(canvas, data)
    drawing.flow(canvas, _KEY, _key(data), 13)
    return canvas.finish()


def ship_board(seat: int, ship: dict[str, Any]) -> list[Paragraph]:
    upgrades = [pieces.upgrade(name) for name, count in ship["upgrades"].items() for _ in range(count)]
    holds = pieces.resources(ship["resources"]) + [
        pieces.cargo(card) for card in ship["missions"] if card["in"] == "hold"
    ]
    return [
        [Mark(_CASH), bold(f"${ship['cash']}"), "on board,", bold(text.bank_text(ship)), "in the bank"],
        [Mark(_SLOTS, f"upgrades {seat}"), faint("Upgrades"), *upgrades, *[pieces.EMPTY] * ship["free_slots"]],
        [Mark(_HOLDS, f"holds {seat}"), faint("Holds"), *holds, *[pieces.EMPTY] * ship["free_holds"]],
        *(_mission(seat, card) for card in ship["missions"]),
    ]


def _mission(seat: int, card: dict[str, Any]) -> Paragraph:
    label = "Tourist" if card["kind"] == "tourist" else f"Mission {card['place']}"
    berth = [faint(f"(in a {card['in']})")] if card["in"] not in ("nowhere", "hold") else []
    return [Mark(pieces.card_tip(card), f"job {seat} {card['place']}"), faint(label), *pieces.card(card), *berth]


def _reputation(canvas: Canvas, data: dict[str, Any]) -> None:
    inside = drawing.panel(canvas, _TRACKS, "Reputation", "reward + bonus for the first")
    rewards = data["reputation_rewards"]
    for (name, highlights), row in zip(rewards.items(), inside.rows(len(rewards), 3), strict=True):
        reached = [ship["reputation"][name] for ship in data["ships"]]
        notes = {
            each["space"]: f"${each['cash']}" + (f"+{each['first_bonus']}" if each["first_bonus"] else "")
            for each in highlights
        }
        spaces = sorted({0, *notes, *reached})
        if spaces[-1] < _MOST_CELLS:  # a longer track shows only the spaces that matter
            spaces = list(range(spaces[-1] + 1))
        canvas.text(name.title(), complex(row.x, row.centre.imag), 12)
        cells = row._replace(x=row.x + 64, width=row.width - 64)
        drawing.track(canvas, cells, spaces, drawing.seats_by_space(reached), notes)


def _key(data: dict[str, Any]) -> list[Paragraph]:
    resources: list[Part] = [chip._replace(label=name) for name, chip in pieces.RESOURCES.items()]
    deck = f"Mission deck: {data['deck_size']} cards, {len(data['discards'])} discarded."
    market = " The market variant is in play." if data["market"] else ""
    return [
        [faint("Resources, by their first two letters:"), *resources, faint("A free hold or slot:"), pieces.EMPTY],
        [faint(f"Ships carry their player's number, and Raiders an R. {deck}{market}")],
    ]
