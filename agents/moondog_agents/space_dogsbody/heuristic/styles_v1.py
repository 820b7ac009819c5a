"""Version 1's weights, from `benchmarks.fit`, and a style for each of the designer's six strategies."""

from moondog.kit import DEFAULT_STYLE
from moondog_agents.space_dogsbody.heuristic.styles import Style

_FITTED = dict(  # noqa: C408
    wage=0.5, step=0.62, haste=0.66, speed=0.28, foresight=0.35, pace=4.9, reputation=0.26, merchant=0.12,
    hacker=0.44, rewards=0.18, tinkering=0.33, rivalry=0.13, sprint=0.95, thrift=3.3, cargo_bay=0.59,
    engineering_bay=0.17, drill=0.31, spare_bed=2.1, booster=0.88, laser=0.35, two_lasers=4.2,
    advertising_space=3.6, business_cards=0.41, luxury_cabin=1.8, jolly_roger=4.1, second_copy=0.056, crowding=0.71,
    dealing=1.2, bookings=0.44, ore=1.2, selling=0.86, lots=0.33, closing=0.023, half_empty=1.1, progress=0.26,
    errand=1.2, forgone=0.35, haulage=0.52, prospecting=0.44, second_haul=0.75, refilling=0.37, fees=0.65,
    delivering=2.5, urgency=4.4, hurry=0.75, detour=0.53, lateness=1.1, hold_rent=0.068, fetching=4.4, tourists=1.7,
    rummaging=0.58, exploring=0.24, scouting=0.7, leads=0.074, hunting=0.99, lost_prey=0.59, stealing=2.6,
    chasing=0.5, dodging=0.28, banking=0.012, wariness=0.22,
)  # fmt: skip
_PEACEFUL = {"laser": 0.5, "two_lasers": 0.3, "jolly_roger": 0.2}


def _tilted(**factors: float) -> Style:
    return Style(**_FITTED | {name: _FITTED[name] * factor for name, factor in factors.items()})


STYLES_V1 = {
    DEFAULT_STYLE: _tilted(),
    "miner": _tilted(**_PEACEFUL, drill=2.5, cargo_bay=2.0, selling=1.3, spare_bed=0.5, fees=0.8),
    "courier": _tilted(**_PEACEFUL, booster=1.6, business_cards=2.5, fees=1.6, prospecting=0.8, advertising_space=0.6),
    "fighter": _tilted(laser=2.0, two_lasers=1.6, jolly_roger=1.3, hunting=2.0, spare_bed=0.5, advertising_space=0.7),
    "host": _tilted(**_PEACEFUL, spare_bed=1.5, luxury_cabin=1.8, tourists=1.4, advertising_space=1.1),
    "hustler": _tilted(pace=1.8, fees=1.3, selling=1.3, rewards=1.5, hacker=0.5, engineering_bay=0.3),
    "tinkerer": _tilted(
        pace=0.75, engineering_bay=2.5, hacker=1.6, tinkering=1.5, second_copy=2.0, fees=0.7, selling=0.8
    ),
}
