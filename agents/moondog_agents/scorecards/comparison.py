"""`compare`: the difference between two scorecards, paired by deal."""

import dataclasses
import os
from dataclasses import dataclass
from typing import Any

from moondog import checks
from moondog.storage import headers
from moondog.version import __version__
from moondog_agents import tables
from moondog_agents.arena.results import Result
from moondog_agents.scorecards.estimates import Estimate
from moondog_agents.scorecards.scorecard import Scorecard, task_rates, track_scores

KIND = "comparison"


@dataclass(frozen=True)
class Comparison(Result):
    protocol_id: str
    names: list[str]
    tracks: dict[str, Estimate]
    """The first's score less the second's."""
    tasks: dict[str, Estimate]
    """The first's outright wins less the second's."""

    def __str__(self) -> str:
        scores = {f"Score for {track}": each for track, each in self.tracks.items()}
        rows = [
            (label, f"{100 * each.value:+z.1f}", "{:+z.1f} to {:+z.1f}".format(*(100 * end for end in each.interval)))
            for label, each in (self.tasks | scores).items()
        ]
        title = checks.printable(f"{' less '.join(self.names)}, on {self._name}, protocol {self.protocol_id}")
        return f"{title}\n" + tables.table(("against", "difference, in points", "95% interval"), rows)


def compare(first: Scorecard | str | os.PathLike[str], second: Scorecard | str | os.PathLike[str]) -> Comparison:
    """Each is a scorecard or its file. Two of different protocols are refused."""
    one, other = (each if isinstance(each, Scorecard) else Scorecard.load(each) for each in (first, second))
    if difference := _difference(one._terms(), other._terms()):
        raise ValueError(f"these scorecards are of different protocols, so they cannot be compared: {difference}")
    tasks = {}
    for stratum, (own, theirs) in enumerate(zip(one.tasks, other.tasks, strict=True)):
        ours, others = task_rates([own, theirs], stratum)
        tasks[own.label] = Estimate.of(ours.mean(axis=1) - others.mean(axis=1))
    about = {each.name: getattr(one, each.name) for each in dataclasses.fields(Result)}
    about.update(format=headers.format_of(KIND), kind=KIND, library_version=__version__)
    return Comparison(
        **about,
        protocol_id=one.protocol_id,
        names=[one.name, other.name],
        tracks={track: Estimate.of(a - b) for track, (a, b) in track_scores([one.tasks, other.tasks]).items()},
        tasks=tasks,
    )


def _difference(one: dict[str, Any], other: dict[str, Any]) -> str | None:
    for term, own in one.items():
        if own == (theirs := other[term]):
            continue
        if term == "tasks" and len(own) == len(theirs):
            return next(
                f"against {a.label}, {_difference(vars(a), vars(b))}"
                for a, b in zip(own, theirs, strict=True)
                if a != b
            )
        shown = (len(own), len(theirs)) if term == "tasks" else (own, theirs)
        return "one has {} {}, and the other {}".format(term.replace("_", " "), *map(checks.show, shown))
    return None
