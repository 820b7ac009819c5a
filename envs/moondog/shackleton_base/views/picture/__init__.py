"""A position as SVG, made from its `to_dict`."""

from typing import Any

from moondog.kit import drawing
from moondog.kit.drawing import GAP, HEADING, MARGIN, Box, Canvas, Chip
from moondog.shackleton_base.model.counts import IN_PLAY, MAX_ENERGY, MAX_REPUTATION
from moondog.shackleton_base.views import text
from moondog.shackleton_base.views.picture import boards
from moondog.shackleton_base.views.picture.crater import draw_crater, draw_key

SIZE = (1600, 1200)
_CRATER = Box(MARGIN, HEADING, 640, 700)
_TRACKS = Box(MARGIN, _CRATER.bottom + 4, 640, 96)
_MAIN_BOARD = Box(_CRATER.right + GAP, HEADING, 312, 450)
_KEY = _MAIN_BOARD._replace(y=_MAIN_BOARD.bottom + GAP, height=_TRACKS.bottom - _MAIN_BOARD.bottom - GAP)
_CORPORATIONS = Box(_KEY.right + GAP, HEADING, SIZE[0] - MARGIN - _KEY.right - GAP, _TRACKS.bottom - HEADING)
_AGENCIES = Box(MARGIN, _TRACKS.bottom + GAP, SIZE[0] - 2 * MARGIN, SIZE[1] - MARGIN - _TRACKS.bottom - GAP)


def to_svg(data: dict[str, Any]) -> str:
    canvas = drawing.sheet(SIZE, text.title(data), text.status(data), data)
    draw_crater(canvas, _CRATER.centre, data)
    _tracks(canvas, data)
    drawing.flow(canvas, drawing.panel(canvas, _MAIN_BOARD, "Main board"), boards.main_board(data), 17)
    draw_key(canvas, drawing.panel(canvas, _KEY, "Key"), data)
    for board, box in zip(data["corporations"], _CORPORATIONS.rows(IN_PLAY, GAP), strict=True):
        inside = drawing.panel(canvas, box, board["name"], boards.price(board))
        drawing.flow(canvas, inside, boards.corporation(board), 16)
    for seat, box in enumerate(_AGENCIES.columns(len(data["agencies"]), GAP)):
        agency = data["agencies"][seat]
        inside = drawing.player_panel(canvas, box, seat, f"upkeep {agency['upkeep']} · {agency['vp']} VP", data)
        drawing.flow(canvas, inside, boards.agency(seat, agency, data["corporations"]), 17)
    return canvas.finish()


def _tracks(canvas: Canvas, data: dict[str, Any]) -> None:
    energy, reputation = _TRACKS.rows(2, 4)
    marks = dict.fromkeys(data["reputation_marks"], "Rep")
    reached = drawing.seats_by_space([agency["reputation"] for agency in data["agencies"]])
    for name, row, last, markers, notes in (
        ("Energy", energy, MAX_ENERGY, {data["energy"]: [Chip(str(data["energy"]), "#f0e442")]}, marks),
        ("Reputation", reputation, MAX_REPUTATION, reached, {}),
    ):
        canvas.text(name, complex(row.x, row.centre.imag), 13, bold=True)
        drawing.track(canvas, row._replace(x=row.x + 76, width=row.width - 76), range(last + 1), markers, notes)
