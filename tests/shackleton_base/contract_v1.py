"""Version 1 keeps version 0's contract, except that a sector's room has no limit."""

import functools

from tests.shackleton_base import contract
from tests.shackleton_base.contract import REVEALING, SHORT, TRUNCATING, VARIANTS, disturb_hidden, hidden_facts

__all__ = ["REVEALING", "SHORT", "TRUNCATING", "VARIANTS", "disturb_hidden", "hidden_facts"]

PLAYTHROUGHS = {
    "random-2": {"agent": "random", "seed": 1, "options": {"players": 2, **VARIANTS[1]}},
    "heuristic-2": {"agent": "heuristic", "seed": 2, "options": {"players": 2, **VARIANTS[0]}},
    "heuristic-3": {"agent": "heuristic", "seed": 3, "options": {"players": 3, **VARIANTS[2]}},
}

check_invariants = functools.partial(contract.check_invariants, room=None)
