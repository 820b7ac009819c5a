"""What every game's picture has: a heading, panels, the seats' colours, and tracks."""

from collections.abc import Mapping, Sequence
from typing import Any

from moondog.drawing.canvas import FAINT, INK, PAPER, RULE, Box, Canvas, Paint, remembered
from moondog.drawing.flow import Chip
from moondog.drawing.lettering import width

MARGIN = 12
HEADING = 48
GAP = 8

# Okabe and Ito's hues, which colour-blind readers can tell apart, darkened until white text on each has a contrast of
# 4.5 to 1. A piece always shows its seat's number too.
SEAT_COLOURS = ("#0072b2", "#bf5400", "#00805d", "#b04a83")
PANEL = "#f5f6f8"
HIGHLIGHT = "#fbeeb0"


def sheet(size: tuple[int, int], title: str, status: str, data: Mapping[str, Any]) -> Canvas:
    """A new canvas with a heading: the title, the status, and whose view the `to_dict` is."""
    canvas = Canvas(*size, f"{title}. {status}")
    level = HEADING / 2 * 1j
    view = "As a spectator sees it" if data["viewer"] is None else f"As Player {data['viewer']} sees it"
    start = MARGIN + width(title, 22, True) + 24
    end = size[0] - MARGIN
    canvas.text(title, MARGIN + level, 22, bold=True)
    canvas.text(status, start + level, 17, room=end - start - width(view, 13) - 24)
    canvas.text(view, end + level, 13, FAINT, anchor="end")
    return canvas


def seat_chip(seat: int, first_seat: int = 0) -> Chip:
    """A round marker with a seat's colour and number. To draw it on a board, give the canvas's `first_seat`."""
    return Chip(str(first_seat + seat), SEAT_COLOURS[seat], PAPER, round=True, tip=f"Player {seat}")


def panel(canvas: Canvas, box: Box, title: str, note: str = "") -> Box:
    """Returns the room under the title."""
    canvas.rectangle(box, Paint(PANEL, RULE))
    return _titled(canvas, box, title, note, INK)


def player_panel(canvas: Canvas, box: Box, seat: int, note: str, data: Mapping[str, Any]) -> Box:
    """Draws a seat's panel in its colour, from a `to_dict`, and returns the room under the title."""
    colour = SEAT_COLOURS[seat]
    deciding = data["current_player"] == seat
    canvas.rectangle(box, Paint(PANEL, colour, 3.5 if deciding else 1))
    canvas.rectangle(box._replace(height=26), Paint(colour))
    role = ", to decide" if deciding else ", winner" if data["returns"][seat] > 0 else ""
    return _titled(canvas, box, f"Player {seat}{role}", note, PAPER)


def _titled(canvas: Canvas, box: Box, title: str, note: str, ink: str) -> Box:
    inside = box.inset(9, 29, 4)
    level = (box.y + 13.5) * 1j
    canvas.text(title, inside.x + level, 15, ink, bold=True)
    if note:
        room = inside.width - width(title, 15, True) - 12
        canvas.text(note, inside.right + level, 14, ink, bold=ink == PAPER, anchor="end", room=room)
    return inside


@remembered
def track(
    canvas: Canvas, box: Box, spaces: Sequence[int], markers: Mapping[int, Sequence[Chip]], notes: Mapping[int, str]
) -> None:
    """A numbered cell for each space, highlighted if it has a note, with its markers in two rows."""
    for space, cell in zip(spaces, box.columns(len(spaces)), strict=True):
        canvas.rectangle(cell, Paint(HIGHLIGHT if space in notes else PAPER, RULE), 0)
        top = (cell.y + 7) * 1j
        number = str(space)
        canvas.text(number, cell.x + 2 + top, 9.5, FAINT)
        if notes.get(space):
            room = cell.width - width(number, 9.5) - 6
            canvas.text(notes[space], cell.right - 2 + top, 9.5, bold=True, anchor="end", room=room)
        here = markers.get(space, ())
        floor = cell.inset(1, 13, 1)
        for index, chip in enumerate(here):
            row = floor.rows(1 + (len(here) > 2))[index // 2]
            spot = row.columns(min(2, len(here)))[index % 2]
            chip.draw(canvas, spot.centre, min(14, spot.width / 1.3, spot.height / 1.3))


def seats_by_space(spaces: Sequence[int]) -> dict[int, list[Chip]]:
    """The markers on each space of a track, from the space of each seat."""
    return {space: [seat_chip(seat) for seat, own in enumerate(spaces) if own == space] for space in spaces}
