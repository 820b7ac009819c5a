"""The `heuristic` agent: the compiled rules of thumb that a game's definition names."""

from collections.abc import Sequence

from moondog import checks
from moondog.compiler import Unit, local
from moondog.compiler.records import Record
from moondog.engine import heuristics
from moondog.engine.driver import Rules
from moondog.engine.game import Game
from moondog.engine.header import Header
from moondog.engine.heuristics import DEFAULT_STYLE, Ratings, best_rated
from moondog.seats import kernels
from moondog.seats.actors import CompiledActor
from moondog.seats.specs import OtherVersion


def heuristic_of(game: Game) -> heuristics.Heuristic | None:
    found: heuristics.Heuristic | None = game._definition.part("heuristic")
    return found


def _choose(rules: Rules, state: Header, style: Record, luck: int) -> int:
    return best_rated(rules, state, style, local(Ratings), luck)


_unit = Unit("heuristic", {kernels.choose: _choose})


class Heuristic(CompiledActor):
    def __init__(self, game: Game, style: str = "") -> None:
        super().__init__(game)
        styles = found.styles if (found := heuristic_of(game)) else {}
        self.style = checks.one_of("heuristic style", style or DEFAULT_STYLE, styles)

    def compile(self) -> tuple[Sequence[Unit], Record]:
        found = self.game._definition.part("heuristic")
        return (_unit, found.unit), found.styles[self.style]


def first(game: Game, style: str) -> Heuristic | str:
    if game.version > 0:
        raise OtherVersion(f"heuristic-v0 plays version 0 of a game; {game._definition.id} has heuristic-v1")
    return _own(game, style)


def later(game: Game, style: str) -> Heuristic | str:
    if game.version == 0:
        raise OtherVersion(f"heuristic-v1 plays a game's later versions; {game._definition.id} has heuristic-v0")
    return _own(game, style)


def _own(game: Game, style: str) -> Heuristic | str:
    """In a game without one, `random` stands in."""
    return Heuristic(game, style) if style or heuristic_of(game) else "random"
