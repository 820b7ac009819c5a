"""What a masked action does. The libraries' checkers ignore masks, so by default it forfeits rather than raises."""

import warnings
from collections.abc import Callable

from moondog.engine import checks
from moondog.engine.checks import IllegalAction

FORFEIT_REWARD = -1.0


class Forfeits:
    def __init__(self, on_illegal: str) -> None:
        self.strict = checks.one_of("on_illegal", on_illegal, ("forfeit", "raise")) == "raise"
        self._warned = False

    def warn_once(self, refusal: Callable[[], IllegalAction], stacklevel: int) -> None:
        """Lazy, since a learner that ignores masks forfeits at nearly every step."""
        if not self._warned:
            warnings.warn(f"an illegal action forfeits the game (see its mask): {refusal()}", stacklevel=stacklevel + 1)
            self._warned = True
