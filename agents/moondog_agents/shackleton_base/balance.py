"""Reads finished games of Shackleton Base."""

from collections.abc import Sequence
from statistics import fmean

from moondog import Event, Game, State
from moondog.kit import Content, Facts
from moondog.shackleton_base import public as rules
from moondog.shackleton_base.public import Command, Corporation, Pack, counts

_KEENEST = "most VP from a corporation"


def components(game: Game, content: Content[Pack]) -> dict[str, Sequence[str]]:
    """Only those of the corporations that the game's options can draw."""
    names = content.names
    drawn = sorted({each for triple in rules.triples(game.options["corporations"]) for each in triple})
    corporations = [names["corporation"][each] for each in drawn]
    projects = [counts.PROJECTS * each + card for each in drawn for card in range(counts.PROJECTS)]
    return {
        "leader": names["leader"],
        _KEENEST: corporations,
        "structure": names["structure"],
        "command": Command.labels(),
        "goal": [f"{name} {level + 1}" for name in corporations for level in range(counts.GOAL_LEVELS)],
        "project": [names["project"][card] for card in projects],
        "technology": names["technology"] if Corporation.SPACE_ROBOTICS in drawn else [],
    }


def study(state: State, events: Sequence[Event], content: Content[Pack]) -> Facts:
    data = state.to_dict()
    facts = Facts.blank(data["round"], state.game.players)
    for agency, used, sources in zip(data["agencies"], facts.used, facts.sources, strict=True):
        used.add(("leader", agency["leader"]["name"]))
        for source, vp in agency["vp_breakdown"].items():
            sources[source.partition(":")[0]] += vp  # a corporation's parts count together
    for board in data["corporations"]:
        earned = [sources[board["name"]] for sources in facts.sources]
        if earned.count(max(earned)) == 1:
            facts.used[earned.index(max(earned))].add((_KEENEST, board["name"]))
    for event in events:
        if event.kind in ("asteroid_stopped", "asteroid_strikes"):
            facts.outcomes["the asteroid is stopped"] = event.kind == "asteroid_stopped"
        elif event.seat is not None and (component := _used(event)):
            facts.used[event.seat].add(component)
    at_the_top = [agency["reputation"] == counts.MAX_REPUTATION for agency in data["agencies"]]
    facts.measures["share of players at the top of Reputation"] = fmean(at_the_top)
    for name in content.names["structure"]:
        builders = [("structure", name) in used for used in facts.used]
        facts.measures[f"share of players with a {name}"] = fmean(builders)
    return facts


def _used(event: Event) -> tuple[str, str] | None:
    values = event.values
    match event.kind:
        case "builds":
            return "structure", str(values["structure"])
        case "funds":
            return "project", str(values["project"])
        case "develops":
            return "technology", str(values["technology"])
        case "claims":
            return "goal", f"{values['corporation']} {values['level']}"
        case "chosen" | "forced" if (place := str(values["action"]).rpartition(" to ")[2]) in Command.labels():
            return "command", place
    return None
