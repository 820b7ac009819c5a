"""Which game a reset deals."""

from moondog import checks
from moondog.engine.driver import next_seed


def seed_to_deal(given: int | None, last: int | None) -> int:
    """Without a seed, the game that follows the last one, or a random one the first time."""
    return next_seed(last) if given is None and last is not None else checks.seed(given)
