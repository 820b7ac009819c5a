"""What a language model is told."""

import functools
from collections.abc import Sequence

from moondog import Game, State

Messages = list[dict[str, str]]

LONGEST_QUOTE = 200  # characters of a reply that is asked again


@functools.lru_cache(maxsize=64)
def briefing(game: Game) -> str:
    """The same in every seat, so that a server can cache it."""
    aim = "to win" if game.definition.payoff == "win" else "the highest final score of your own, on average"
    return (
        f"You are playing a board game, and your aim is {aim}. At each decision you are shown what has happened, the "
        f"position as you may know it, and your choices. These are the rules.\n\n{game.rules()}"
    )


def question(state: State, seat: int, news: Sequence[str], choices: Sequence[str]) -> str:
    """A resumed run finds its answers by this text, or in an earlier release's transcripts by `news_of` it."""
    parts = [
        f"You are Player {seat}.",
        *(["Since your last decision:\n" + "\n".join(f"- {each}" for each in news)] if news else []),
        f"The position:\n{state.to_text(seat)}",
        "Your choices:\n" + "\n".join(f"{number}. {each}" for number, each in enumerate(choices, start=1)),
        f"You may reason first. {_form(len(choices))}",
    ]
    return "\n\n".join(parts)


def news_of(question: str) -> str:
    """The part of a question that tells who is asked, and what has happened."""
    return question.partition("\n\nThe position:\n")[0]


def question_again(first_question: str, reply: str, choices: int) -> str:
    """One message, since a long reply may have filled the context, and Ollama would then drop the question."""
    ending = reply[-LONGEST_QUOTE:].strip()
    quote = f"It ended:\n{ending}" if ending else "It was empty."
    return (
        f"{first_question}\n\nYour last reply to this named no choice in that form. {quote}\n\n"
        f"Reply again, briefly. {_form(choices)} Write nothing else on that line or after it."
    )


def _form(choices: int) -> str:
    return f'End with the line "Answer: N", where N is the number of your choice, from 1 to {choices}.'
