"""The endings that the rules do not have: a masked action, and a game that is cut off.

The libraries' checkers ignore masks, so by default a masked action forfeits rather than raises.
"""

import warnings
from collections.abc import Callable

from moondog import checks
from moondog.checks import IllegalAction
from moondog.engine.game import Game


def forfeit_reward(game: Game) -> float:
    """Where scores are paid and their range is known, a forfeit costs more than playing on ever could."""
    score_range = game.definition.score_range
    if score_range is None or game.options["reward"] not in ("score", "margin"):
        return -1.0
    least, most = score_range
    return min(-1.0, float(least - most))


def terminates(on_truncation: str) -> bool:
    """Whether a game that is cut off without a result counts as terminated, so that it is worth a tie."""
    return checks.one_of("on_truncation", on_truncation, ("truncate", "terminate")) == "terminate"


def step_limit(name: str, given: int | None) -> int | None:
    """Checks a limit on an episode's length. Gymnasium and PettingZoo both take -1 for no limit."""
    if given is None or checks.as_integer(given) == -1:
        return None
    return checks.integer(name, given, 1)


class Forfeits:
    def __init__(self, on_illegal: str) -> None:
        self.strict = checks.one_of("on_illegal", on_illegal, ("forfeit", "raise")) == "raise"
        self._warned = False

    def warn_once(self, refusal: Callable[[], IllegalAction], stacklevel: int) -> None:
        """Lazy, since a learner that ignores masks forfeits at nearly every step."""
        if not self._warned:
            warnings.warn(f"an illegal action forfeits the game (see its mask): {refusal()}", stacklevel=stacklevel + 1)
            self._warned = True
