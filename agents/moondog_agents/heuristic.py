"""The `heuristic` agent: the compiled rules of thumb that a game's definition names."""

from moondog.engine import heuristics
from moondog.engine.game import Game
from moondog.engine.heuristics import DEFAULT_STYLE
from moondog.seats.actors import ChooserActor
from moondog_agents.specs import check_version


def heuristic_of(game: Game) -> heuristics.Heuristic | None:
    found: heuristics.Heuristic | None = game._definition.part("heuristic")
    return found


class Heuristic(ChooserActor):
    def __init__(self, game: Game, style: str = "") -> None:
        self.style = style or DEFAULT_STYLE
        super().__init__(game, f"heuristic:{self.style}")


def first(game: Game, style: str) -> Heuristic | str:
    check_version("heuristic", 0, game)
    return _own(game, style)


def later(game: Game, style: str) -> Heuristic | str:
    check_version("heuristic", 1, game)
    return _own(game, style)


def _own(game: Game, style: str) -> Heuristic | str:
    """In a game without one, `random` stands in."""
    return Heuristic(game, style) if style or heuristic_of(game) else "random"
