"""The `heuristic` agent: compiled rules of thumb, one package for each game."""

import importlib

from moondog.engine import checks
from moondog.engine.game import Game
from moondog.engine.records import Record, address_of
from moondog.seats.actors import CompiledActor
from moondog_agents.heuristic import ratings
from moondog_agents.heuristic.ratings import DEFAULT_STYLE, Knowledge, Rater


def knowledge_of(game: Game) -> Knowledge:
    knowledge: Knowledge = importlib.import_module(f"{__name__}.{game.name}").KNOWLEDGE
    return knowledge


class Heuristic(CompiledActor):
    def __init__(self, game: Game, style: str = "") -> None:
        super().__init__(game)
        self.style = checks.one_of("heuristic style", style or DEFAULT_STYLE, knowledge_of(game).styles)

    def rater(self) -> Rater:
        knowledge, rater = knowledge_of(self.game), Rater()
        rater.rate = knowledge.unit.address(knowledge.rate)
        rater.style = address_of(knowledge.styles[self.style])
        return rater

    def compile(self) -> tuple[int, Record]:
        return ratings.unit.address(ratings.choose), self.rater()
