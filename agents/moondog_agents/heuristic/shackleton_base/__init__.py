"""Rules of thumb for Shackleton Base."""

from moondog.engine.native import Unit
from moondog.engine.records import Record
from moondog.shackleton_base.components import Pack
from moondog.shackleton_base.state import State
from moondog_agents.heuristic.ratings import DEFAULT_STYLE, Knowledge, Ratings


def rate(state: State, pack: Pack, style: Record, ratings: Ratings) -> None:
    ratings.of[0] = 0.0


KNOWLEDGE = Knowledge(
    unit=Unit("shackleton_base_heuristic", __name__, "moondog.shackleton_base", "moondog_agents.heuristic.ratings"),
    styles={DEFAULT_STYLE: Record()},
    rate=rate,
)
