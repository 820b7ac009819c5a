"""What a game's module tells about one finished game.

The module defines `components(game)`, which lists the names in each category, and `study(state, events)`.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self


@dataclass(frozen=True)
class Facts:
    rounds: int
    used: list[set[tuple[str, str]]]
    """By seat: the category and name of each component that it used."""
    sources: list[Counter[str]]
    """By seat: its score by source. A source that could not occur in this game is left out."""
    outcomes: dict[str, bool] = field(default_factory=dict)
    """Whether each thing happened that could have."""

    @classmethod
    def blank(cls, rounds: int, players: int) -> Self:
        return cls(rounds, [set() for _ in range(players)], [Counter() for _ in range(players)])
