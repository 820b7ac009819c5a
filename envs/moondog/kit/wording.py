"""Phrases that every game's text shares."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def counted(names: Sequence[str], counts: Iterable[int]) -> dict[str, int]:
    """Pairs each name with its count, and leaves out those whose count is 0."""
    return {name: count for name, count in zip(names, counts, strict=True) if count}


def amounts(counts: Mapping[str, int]) -> str:
    """Returns text such as "2 Ore, 1 Credit", or "none"."""
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


def outcome(data: Mapping[str, Any]) -> str:
    """How the game in a `to_dict` ended."""
    if data.get("payoff") == "score":
        payoffs = ", ".join(f"Player {seat} gets {payoff:,.0f}" for seat, payoff in enumerate(data["returns"]))
        return f"The game {'was cut off' if data['truncated'] else 'is over'}: {payoffs}."
    winners = [str(seat) for seat, payoff in enumerate(data["returns"]) if payoff > 0]
    if not winners:
        return "The game was cut off, as a tie." if data["truncated"] else "The game ended in a tie."
    who = f"Player {winners[0]}" if len(winners) == 1 else f"Players {' and '.join(winners)}"
    if data["truncated"]:
        return f"The game was cut off with {who} ahead."
    return f"{who} won." if len(winners) == 1 else f"{who} shared the win."


def singulars(text: str, plurals: Sequence[str]) -> str:
    """Turns "1 Credits" into "1 Credit", for nouns whose plural adds an s."""
    return re.sub(rf"(?<!\d)(1 (?:{'|'.join(noun[:-1] for noun in plurals)}))s\b", r"\1", text) if plurals else text
