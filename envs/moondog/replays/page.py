"""A game as one HTML page that needs no other file and no network."""

import base64
import gzip
import hashlib
import importlib.resources
import json
import string
from collections.abc import Callable, Sequence

from moondog.drawing.furniture import SEAT_COLOURS
from moondog.engine.events import Event
from moondog.engine.state import State
from moondog.replays.steps import Step


def build(
    heading: Sequence[str],
    ending: Sequence[str],
    agents: Sequence[str],
    deal: Sequence[Event],
    steps: Sequence[Step],
    states: Sequence[State],
    progress: Callable[[int, int], None] | None,
) -> str:
    """`states` may end before `steps` does."""
    # One picture differs from the next in a few lines, so each line is kept once and pictures list their numbers.
    lines: dict[str, int] = {}
    pictures = []
    for state in states:
        pictures.append([lines.setdefault(line, len(lines)) for line in state.to_svg().split("\n")])
        if progress is not None:
            progress(len(pictures), len(states))
    data = {
        "heading": heading,
        "ending": ending,
        "agents": agents,
        "colours": SEAT_COLOURS,
        "lines": list(lines),
        "pictures": pictures,
        "deal": [event.text() for event in deal],
        "firstScores": states[0].scores().tolist() if states else [0] * len(agents),
        "steps": [
            {
                "player": step.player,
                "text": step.text,
                "choices": [[each.text, each.probability, each.action == step.action] for each in step.choices],
                "events": [event.text() for event in step.consequences],
                "scores": step.scores,
            }
            for step in steps
        ],
    }
    script = _asset("page.js")
    return string.Template(_asset("page.html")).substitute(
        data=base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (importlib.resources.files(__package__) / name).read_text("utf-8")
