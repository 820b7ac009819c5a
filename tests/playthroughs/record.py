"""Rewrites the recorded games: `python -m tests.playthroughs.record [GAME ...]`.

Do so only when the rules, pack, text or heuristic were meant to change, and read the difference.
"""

import hashlib
import itertools
import json
import sys
from pathlib import Path

import numpy as np

import moondog
from tests.support.games import VERSIONS, contract, play

FOLDER = Path(__file__).parent
CARE = {"random": 0.0, "heuristic": 1.0}
PICTURES = 2  # positions shown, besides the last
CHECKSUM_EVERY = 25


def path_of(name, title):
    return FOLDER / name / f"{title}.txt"


def transcript(name, title):
    plan = contract(name).PLAYTHROUGHS[title]
    game, seed, log = moondog.load(name, **plan["options"]), plan["seed"], []
    actions = list(play(game.new_state(seed), seed, CARE[plan["agent"]]))
    state, checksum = game.new_state(seed, log), hashlib.sha256()
    lines = [
        f"game: {game.name}-v{game.version}",
        f"options: {json.dumps(game.options)}",
        f"pack: {game.content_hash}",
        f"seed: {seed}",
        f"agent: {plan['agent']}",
        "",
        *_told(log),
    ]
    for count, action in enumerate(actions):
        if count in {len(actions) * part // PICTURES for part in range(PICTURES)}:
            lines += ["", state.to_text(), ""]
        checksum.update(_seen(state))
        if count % CHECKSUM_EVERY == 0:
            lines.append(f"[decision {count}; observations and masks so far: {checksum.hexdigest()[:12]}]")
        state.step(action, log := [])
        lines += _told(log)
    checksum.update(_seen(state))
    lines += [
        "",
        state.to_text(),
        "",
        f"decisions: {len(actions)}",
        f"truncated: {state.truncated}",
        f"scores: {state.scores().tolist()}",
        f"returns: {state.returns().round(4).tolist()}",
        f"observations and masks: {checksum.hexdigest()}",
    ]
    return "".join(f"{line.rstrip()}\n" for line in itertools.chain(*(line.split("\n") for line in lines)))


def _told(events):
    for event in events:
        yield ("" if event.kind == "chosen" else "  ") + event.text() + (" (private)" if event.private else "")


def _seen(state):
    observations = np.array([state.observe(seat) for seat in range(state.game.players)], "<f4")
    return observations.tobytes() + state.action_mask().tobytes()


def main(names):
    for name in names:
        texts = {path_of(name, title): transcript(name, title) for title in contract(name).PLAYTHROUGHS}
        (FOLDER / name).mkdir(exist_ok=True)
        for stale in set((FOLDER / name).glob("*.txt")) - set(texts):
            stale.unlink()
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"{path.relative_to(FOLDER)}: {len(text) // 1000} KB")


if __name__ == "__main__":
    main(sys.argv[1:] or VERSIONS)
