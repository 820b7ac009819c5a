"""What a language model is told."""

import functools
from collections.abc import Sequence

from moondog.engine.game import Game
from moondog.engine.state import State

Messages = list[dict[str, str]]


@functools.lru_cache(maxsize=64)
def briefing(game: Game) -> str:
    """The same in every seat, so that a server can cache it."""
    return (
        "You are playing a board game, and your aim is to win. At each decision you are shown what has happened, the "
        f"position as you may know it, and your choices. These are the rules.\n\n{game.rules()}"
    )


def question(state: State, seat: int, news: Sequence[str], choices: Sequence[str]) -> str:
    parts = [
        f"You are Player {seat}.",
        *(["Since your last decision:\n" + "\n".join(f"- {each}" for each in news)] if news else []),
        f"The position:\n{state.to_text(seat)}",
        "Your choices:\n" + "\n".join(f"{number}. {each}" for number, each in enumerate(choices, start=1)),
        f"You may reason first. {_form(len(choices))}",
    ]
    return "\n\n".join(parts)


def correction(choices: int) -> str:
    return f"That reply does not name exactly one of the choices. {_form(choices)}"


def _form(choices: int) -> str:
    return f'End with the line "Answer: N", where N is the number of your choice, from 1 to {choices}.'
