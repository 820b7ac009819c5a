"""The `random` agent: any legal action, each as likely as the next."""

from moondog.engine.driver import Rules, random_action
from moondog.engine.game import Game
from moondog.engine.header import Header
from moondog.engine.native import Unit
from moondog.engine.records import Record
from moondog.seats.actors import CompiledActor

_unit = Unit("random", __name__)


@_unit.routine
def _choose(rules: Rules, state: Header, settings: Record, luck: int) -> int:
    return random_action(state, luck)


class Uniform(CompiledActor):
    def __init__(self, game: Game, argument: str = "") -> None:
        if argument:
            raise ValueError(f"the agent 'random' takes no setting, so not {argument!r}")
        super().__init__(game)

    def compile(self) -> tuple[int, Record]:
        return _unit.address(_choose), Record()
