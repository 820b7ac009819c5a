"""What each thing on the table is, in the words of the rules."""

import functools
from pathlib import Path

from moondog.kit.rulebook import for_version, glossary
from moondog.shackleton_base.rules.maintenance import VP_PER_MISSING_CREDIT

GOAL = (
    "Score the most victory points (VP) in three rounds of six turns. Each turn deploys one astronaut: to the crater "
    "for goods, to a command to spend them, or to the Gateway. VP come from projects, the corporations' actions and "
    "goals, staffed structures, and Reputation."
)
GATEWAY = (
    "An astronaut sent here stays, and brings 3 Credits, another astronaut for your base, and a corporation action."
)
PANELS = "Once in a turn with a command, 1 Rare Earth builds one. It raises Energy, and can power a new sector."
ENERGY = "All players share it. Projects and large structures need it. Raising it to a mark earns 1 Reputation."
REPUTATION = (
    "It unlocks corporation actions, adds a bonus to goals, raises upkeep, and is worth 1 VP a step at the end."
)
ASTEROID = (
    "In each Maintenance the asteroid grows stronger, and threatens another row. Unless all players' Defence Steps "
    "together match its strength at the end, structures in those rows cost VP."
)
SHUTTLE = "Take one for this round's six astronauts and its cargo. A lower number plays earlier."
PROJECT = "Buy it with the Fund command. Its VP count at the end."
GOALS = "At the end of a turn you may claim one goal of each corporation, once in the game. Waiting can pay more."
AT_THE_END = "Projects and Reputation score at the end, as shown. Laboratories and the corporations then add more."
UNPAID_UPKEEP = f"each that you still lack after your income costs 1 Reputation, or else {VP_PER_MISSING_CREDIT} VP"
STOCK = (
    "Credits pay for fees, commands, projects and upkeep. Titanium and Rare Earth are the ores that you build with.\n"
    "Structures and Reputation raise the upkeep. Engineers in Workshops and idle Robots lower it. It is paid in "
    f"Credits at the end of each round, and {UNPAID_UPKEEP}."
)
BASE = "Astronauts come to your base from the Gateway, and in Maintenance from rows where your structures are biggest."


@functools.cache
def _table(heading: str, version: int = 1) -> dict[str, str]:
    text = (Path(__file__).parents[1] / "rules.md").read_text(encoding="utf-8")
    return glossary(for_version(text, version, components=""), heading)


def astronaut(name: str) -> str:
    return f"{name}. At the crater, each sector that it activates gives: {_table('Astronaut')[name]}"


def command(name: str, version: int) -> str:
    return f"Any astronaut may take the next slot, at its price in Credits.\n{_table('Command', version)[name]}"


def structure(kind: str) -> str:
    return f"{kind}\n{_table('Structure')[kind]}"


def corporation(name: str) -> str:
    return _table("Corporation")[name]
