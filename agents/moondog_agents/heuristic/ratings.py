"""What every game's heuristic has in common: it rates the legal actions, and the best one is played."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from moondog.engine.driver import Rules
from moondog.engine.header import LEGAL_WORDS, MAX_ACTIONS, Header
from moondog.engine.native import Unit, bits, call, local, mix, rule
from moondog.engine.records import Array, Record, sized

R = TypeVar("R", bound=Record)

DEFAULT_STYLE = "default"

unit = Unit("heuristic", __name__)


class Ratings(Record):
    """In points of the game's score, so that a search can turn differences into priors."""

    of: Array[float] = sized(MAX_ACTIONS)


class Temper(Record):
    """How far a search trusts its simulations of one game, against the heuristic's ratings."""

    rating_weight: float  # a point of rating counts as this much utility, summed over simulations
    luck_per_lap: float  # the gap in summed utility that one more simulation of each action might close
    rival_whim: float  # the most, in points, that is added at random to a simulated rival's ratings


def filled(record: R, /, **weights: float) -> R:
    for name, weight in weights.items():
        setattr(record, name, weight)
    return record


@dataclass(frozen=True)
class Knowledge:
    """A game's package of heuristics holds one of these as KNOWLEDGE.

    Neither function may read anything that is hidden from the player who decides.
    """

    unit: Unit
    styles: Mapping[str, Record]
    """The weights of each way of playing, DEFAULT_STYLE among them."""
    rate: Callable[[Any, Any, Any, Ratings], None]
    """`(state, pack, style, ratings)`: writes a finite rating for each legal action."""
    temper: Temper

    def __post_init__(self) -> None:
        self.unit.routine(self.rate)


class Rater(Record):
    rate: int  # the address of `Knowledge.rate`
    style: int  # the address of its weights


@rule
def best_rated(rules: Rules, state: Header, rater: Rater, ratings: Ratings, luck: int) -> int:
    """Fills in zeroed ratings, and gives the best action; of equals, any."""
    call(rater.rate, state, rules.pack, rater.style, ratings)
    choice, best, best_draw = -1, -math.inf, 0
    for word in range(LEGAL_WORDS):
        for bit in bits(state.legal[word]):
            action = 64 * word + bit
            rating, draw = ratings.of[action], mix(luck, action)
            if rating > best or (rating == best and draw > best_draw):
                choice, best, best_draw = action, rating, draw
    return choice


@unit.routine
@rule
def choose(rules: Rules, state: Header, rater: Rater, luck: int) -> int:
    return best_rated(rules, state, rater, local(Ratings), luck)
