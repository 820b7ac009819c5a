"""Rules of thumb for Space Dogsbody."""

from moondog.engine.native import Unit
from moondog.engine.records import Record
from moondog.space_dogsbody.components import Pack
from moondog.space_dogsbody.state import State
from moondog_agents.heuristic.ratings import DEFAULT_STYLE, Knowledge, Ratings


def rate(state: State, pack: Pack, style: Record, ratings: Ratings) -> None:
    ratings.of[0] = 0.0


KNOWLEDGE = Knowledge(
    unit=Unit("space_dogsbody_heuristic", __name__, "moondog.space_dogsbody", "moondog_agents.heuristic.ratings"),
    styles={DEFAULT_STYLE: Record()},
    rate=rate,
)
