"""The text and the picture of a game that has none of its own: its data, a field to a line."""

from typing import Any

from moondog.drawing.canvas import Box
from moondog.drawing.flow import bold, flow
from moondog.drawing.furniture import HEADING, MARGIN, sheet
from moondog.kit.wording import outcome

SIZE = (720, 400)
_SHARED = ("game", "version", "viewer", "current_player", "is_over", "truncated", "returns", "payoff")


def to_text(data: dict[str, Any]) -> str:
    """Shows a `to_dict` as text, for a game that has no view of its own."""
    return "\n".join([_status(data), *(f"{name} {value}" for name, value in _fields(data))])


def to_svg(data: dict[str, Any]) -> str:
    """Shows a `to_dict` as a picture of its text, for a game that has no picture of its own."""
    canvas = sheet(SIZE, data["game"].replace("_", " ").title(), _status(data), data)
    room = Box(0, 0, *SIZE).inset(MARGIN, HEADING + MARGIN, MARGIN)
    flow(canvas, room, [[bold(name), value] for name, value in _fields(data)], 20)
    return canvas.finish()


def _status(data: dict[str, Any]) -> str:
    return outcome(data) if data["is_over"] else f"Player {data['current_player']} to decide."


def _fields(data: dict[str, Any]) -> list[tuple[str, str]]:
    return [(f"{name.replace('_', ' ')}:", str(value)) for name, value in data.items() if name not in _SHARED]
