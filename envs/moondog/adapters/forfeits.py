"""What a masked action does. The libraries' checkers ignore masks, so by default it forfeits rather than raises."""

import warnings

from moondog.engine import checks
from moondog.engine.checks import IllegalAction

FORFEIT_REWARD = -1.0


class Forfeits:
    def __init__(self, on_illegal: str) -> None:
        self.strict = checks.one_of("on_illegal", on_illegal, ("forfeit", "raise")) == "raise"
        self._warned = False

    def warn_once(self, refusal: IllegalAction, stacklevel: int) -> None:
        if not self._warned:
            warnings.warn(f"an illegal action forfeits the game (see its mask): {refusal}", stacklevel=stacklevel + 1)
            self._warned = True
