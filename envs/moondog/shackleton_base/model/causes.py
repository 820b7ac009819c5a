"""Why a player gains or loses something. It is only reported, and decides nothing."""

from collections.abc import Mapping, Sequence
from enum import auto

from moondog.kit import Names
from moondog.shackleton_base.model.counts import CORPORATIONS, PROJECTS


class Cause(Names):
    """Each reads as the end of "gains 2 Credits from"."""

    THE_SHUTTLE = auto()
    THE_CRATER = auto()
    THE_GATEWAY = auto()
    THE_LEADER = auto()
    A_TOKEN = auto()
    THE_PANEL = auto()
    A_PURCHASE = auto()
    A_MARK_ON_THE_ENERGY_TRACK = auto()
    THE_REPUTATION_TRACK = auto()
    REPUTATION_BEYOND_THE_TRACK = auto()
    THE_NEW_DOME = auto()
    THE_LABORATORIES = auto()
    ASTRONAUTS_IN_DOMES = auto()
    ASTRONAUTS_IN_THE_HEADQUARTERS = auto()
    ASTRONAUTS_IN_LABORATORIES = auto()
    UNPAID_UPKEEP = auto()
    A_NEW_TOURIST = auto()
    THE_FARES = auto()
    THE_HOLD = auto()
    BEING_THE_BIGGEST_SHIPPER = auto()
    THE_CONTRACT = auto()
    A_NEW_GREENHOUSE = auto()
    THE_HARVEST = auto()
    A_MEAL = auto()
    THE_CONTRIBUTION = auto()
    CATCHING_UP = auto()
    THE_ASTEROID = auto()
    A_ROBOT = auto()
    THE_BERTH = auto()
    CREWING_A_MODULE = auto()


# After those, one for each corporation, project or technology.
A_GOAL_OF = len(Cause)
FINAL_SCORING_OF = A_GOAL_OF + CORPORATIONS
THE_PROJECT = FINAL_SCORING_OF + CORPORATIONS
THE_TECHNOLOGY = THE_PROJECT + CORPORATIONS * PROJECTS

_CAPITALISED = {"shuttle", "gateway", "energy", "reputation", "dome", "domes", "laboratories", "headquarters"}


def in_words(names: Mapping[str, Sequence[str]]) -> list[str]:
    return [
        *(" ".join(word.title() if word in _CAPITALISED else word for word in each.split()) for each in Cause.labels()),
        *(f"a goal of {name}, with the Reputation bonus" for name in names["corporation"]),
        *(f"the final scoring of {name}" for name in names["corporation"]),
        *(f"the project {name}" for name in names["project"]),
        *(f"the technology {name}" for name in names["technology"]),
    ]
