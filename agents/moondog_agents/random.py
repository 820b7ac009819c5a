"""The `random` agent: any legal action, each as likely as the next."""

from collections.abc import Sequence

from moondog.compiler import Unit
from moondog.compiler.records import Record
from moondog.engine.driver import Rules, random_action
from moondog.engine.game import Game
from moondog.engine.header import Header
from moondog.seats import kernels
from moondog.seats.actors import CompiledActor


def _choose(rules: Rules, state: Header, settings: Record, luck: int) -> int:
    return random_action(state, luck)


_unit = Unit("random", {kernels.choose: _choose})


class Uniform(CompiledActor):
    def __init__(self, game: Game, argument: str = "") -> None:
        if argument:
            raise ValueError(f"the agent 'random' takes no setting, so not {argument!r}")
        super().__init__(game)

    def compile(self) -> tuple[Sequence[Unit], Record]:
        return (_unit,), Record()
