"""Replays for the tests to open."""

import json
from pathlib import Path

from moondog import Replay
from moondog.replays.storage import checksum
from tests.packs.editing import put
from tests.support.games import finished

FORMAT_1 = Path(__file__).parent / "format-1.json"  # never rewrite it


def recorded(game, seed=3):
    return Replay.record(game, seed, finished(game, seed, care=0.9)[1])


def forged(folder, changes):
    """The frozen replay with other values and a checksum to match, as other rules or a forger would write it."""
    data = json.loads(FORMAT_1.read_text("utf-8"))
    del data["checksum"]
    for path, value in changes.items():
        put(data, [int(step) if step.isdigit() else step for step in path.split(".")], value)
    (folder / "mine.json").write_text(json.dumps(data | {"checksum": checksum(data)}))
    return folder / "mine.json"
