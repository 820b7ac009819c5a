"""All that a game's picture is drawn with."""
# ruff: noqa: F401

from moondog.drawing.canvas import FAINT, INK, PAPER, RULE, Box, Canvas, Paint, remembered
from moondog.drawing.flow import Chip, Mark, Paragraph, Part, bold, faint, flow
from moondog.drawing.furniture import (
    GAP,
    HEADING,
    HIGHLIGHT,
    MARGIN,
    SEAT_COLOURS,
    panel,
    player_panel,
    seat_chip,
    seats_by_space,
    sheet,
    track,
)
from moondog.drawing.scene import Panel, Place, Scene
