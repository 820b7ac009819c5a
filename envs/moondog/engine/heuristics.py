"""A game's heuristic rates the legal actions, and the best one is played."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from moondog.compiler import Unit, bits, hook, mix, rule
from moondog.compiler.records import Array, Float64, Record, Weights, sized
from moondog.compiler.units import mistake, slots
from moondog.engine.driver import Rules, pack_of
from moondog.engine.header import LEGAL_WORDS, MAX_ACTIONS, Header

DEFAULT_STYLE = "default"


class Ratings(Record):
    """In points of the game's score, so that a search can turn differences into priors."""

    of: Array[float] = sized(MAX_ACTIONS)


class Temper(Weights):
    """How far a search trusts its simulations of one game, against the heuristic's ratings."""

    rating_weight: float = 1.0  # a point of rating counts as this much utility, summed over simulations
    luck_per_lap: float = 1.0  # the gap in summed utility that one more simulation of each action might close
    rival_whim: float = 0.0  # the most, in points, that is added at random to a simulated rival's ratings
    weight_of_winning: Float64 = 0.2  # in a utility; the rest is the margin of score
    playout_share: Float64 = 0.0  # of the simulations of `guided-v1`; the rest are positions that its network judges
    least_players_for_playouts: int = 2  # at a smaller table, the network gets them all
    trust_beside_network: Float64 = 0.5  # the share of `rating_weight` that is left at the root of those playouts


@hook
def rate(state: Header, pack: Record, style: Record, ratings: Ratings) -> None:
    """Writes a finite rating for each legal action. It may read nothing that is hidden from the player who decides."""


@dataclass(frozen=True, eq=False)
class Heuristic:
    """`rate(state, pack, style, ratings)` is a rule, and `styles` has its weights for each way of playing."""

    rate: Callable[[Any, Any, Any, Ratings], None]
    styles: Mapping[str, Record] = field(default_factory=lambda: {DEFAULT_STYLE: Record()})
    temper: Temper = field(default_factory=Temper)

    def __post_init__(self) -> None:
        wanted = slots(self.unit.provided[rate])[2].stored
        if DEFAULT_STYLE not in self.styles or not all(isinstance(each, wanted) for each in self.styles.values()):
            raise mistake(self.rate, f"its styles must each be a {wanted.__name__}, and one must be {DEFAULT_STYLE!r}")

    @functools.cached_property
    def unit(self) -> Unit:
        return Unit(f"{self.rate.__module__}.{self.rate.__name__}", {rate: self.rate})


@rule
def best_rated(rules: Rules, state: Header, style: Record, ratings: Ratings, luck: int) -> int:
    """Fills in zeroed ratings, and gives the best action; of equals, any."""
    rate(state, pack_of(rules, state), style, ratings)
    choice, best, best_draw = -1, -math.inf, 0
    for word in range(LEGAL_WORDS):
        for bit in bits(state.legal[word]):
            action = 64 * word + bit
            rating, draw = ratings.of[action], mix(luck, action)
            if rating > best or (rating == best and draw > best_draw):
                choice, best, best_draw = action, rating, draw
    return choice
