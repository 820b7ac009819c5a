"""The `random` agent: any legal action, each as likely as the next."""

from moondog.engine.game import Game
from moondog.seats.actors import ChooserActor


class Uniform(ChooserActor):
    def __init__(self, game: Game, argument: str = "") -> None:
        if argument:
            raise ValueError(f"the agent 'random' takes no setting, so not {argument!r}")
        super().__init__(game, "random")
