"""Components as version 1's observation shows them: in bytes, and by what they do.

They are worked out when a pack is read, so that observing one is a copy.
A *worth* sums unlike goods, roughly in Credits.
"""

from typing import Annotated

from moondog.kit import Array, Record, UInt8, sized
from moondog.shackleton_base.model.counts import WHENS

UpTo2 = Annotated[UInt8, 2]
UpTo3 = Annotated[UInt8, 3]
UpTo4 = Annotated[UInt8, 4]
UpTo6 = Annotated[UInt8, 6]
UpTo8 = Annotated[UInt8, 8]
UpTo12 = Annotated[UInt8, 12]
UpTo20 = Annotated[UInt8, 20]
UpTo40 = Annotated[UInt8, 40]
UpTo100 = Annotated[UInt8, 100]

TIMINGS = WHENS - 1  # every When but NEVER


class GoodsFace(Record):
    credits: UpTo8
    titanium: UpTo8
    rare_earth: UpTo8
    tokens: UpTo8  # the goods that tokens give, together
    energy: UpTo8
    reputation: UpTo8
    vp: UpTo8
    activations: UpTo8
    astronauts: UpTo8


class CostFace(Record):
    tokens: UpTo8
    worth: UpTo20  # of the other goods


class GainFace(Record):
    vp: UpTo12
    worth: UpTo20  # of the other goods


class DealFace(Record):
    cost: CostFace
    gain: GainFace


class TechnologyFace(Record):
    cost: CostFace
    when: Annotated[UInt8, TIMINGS]
    worth: UpTo20


class CardFace(Record):
    vp: UpTo12
    now: GoodsFace
    when: Array[bool] = sized(TIMINGS)
    cost: CostFace
    gain: GoodsFace
    once_per_round: bool
    per: UpTo8
    times: UpTo12  # what `per` counts now, for the viewer
