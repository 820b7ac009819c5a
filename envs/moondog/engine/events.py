"""What rules report as they run, and how a report becomes text."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from moondog.engine.header import Header
from moondog.engine.native import at, rule
from moondog.engine.records import Array, Int8, Int16, Int32, Names, Record, sized

LOG_CAPACITY = 2048
NOBODY = -1
# The engine's own events. A game's count from 0.
CHOSEN = -1
FORCED = -2


class Events(Names):
    """Each member is a sentence about `{seat}` with up to three more fields, reported in order.

    A field named like one of the pack's vocabularies is shown as a name, any other as a number.
    A member declared as `"...", True` is private: only its seat may see it.
    """

    template: str
    private: bool

    def __new__(cls, template: str, private: bool = False) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_ = len(cls.__members__)
        member.template, member.private = template, private
        return member


class Report(Record):
    kind: Int16
    seat: Int8
    values: Array[Int32] = sized(3)


class Log(Record):
    count: int
    reports: Array[Report] = sized(LOG_CAPACITY)


@rule
def _write(log: Log, kind: int, seat: int, first: int, second: int, third: int) -> None:
    if log.count == LOG_CAPACITY:
        raise RuntimeError("one step reported more events than the log holds")
    entry = log.reports[log.count]
    log.count += 1
    entry.kind, entry.seat = kind, seat
    entry.values[0], entry.values[1], entry.values[2] = first, second, third


@rule
def report(state: Header, kind: int, seat: int, first: int = 0, second: int = 0, third: int = 0) -> None:
    if state.log != 0:
        _write(at(Log, state.log), kind, seat, first, second, third)


@dataclass(frozen=True)
class Event:
    """Something that happened in a step: a choice, a roll, a draw, a payment or an automatic move."""

    kind: str
    seat: int | None
    """Whom it concerns, if anyone."""
    values: Mapping[str, int | str]
    private: bool
    """Whether only `seat` may see it."""
    _sentence: str = field(repr=False)

    def visible_to(self, viewer: int | None) -> bool:
        return not self.private or viewer is None or viewer == self.seat

    def text(self, viewer: int | None = None) -> str | None:
        """The event in words, or None if the viewer may not see it. No viewer means all of it."""
        return self._sentence if self.visible_to(viewer) else None


def read_log(log: Log, events: Sequence[Events], vocabularies: Mapping[str, Sequence[str]]) -> list[Event]:
    """`vocabularies` must include "action", for the engine's own events."""
    return [_read(log.reports[index], events, vocabularies) for index in range(log.count)]


def _read(entry: Report, events: Sequence[Events], vocabularies: Mapping[str, Sequence[str]]) -> Event:
    if entry.kind == CHOSEN:
        kind, template, private = "chosen", "{seat} chooses: {action}", False
    elif entry.kind == FORCED:
        kind, template, private = "forced", "{seat} has no choice: {action}", False
    else:
        event = events[entry.kind]
        kind, template, private = event.name.lower(), event.template, event.private
    names = [name for _, name, _, _ in string.Formatter().parse(template) if name and name != "seat"]
    values = {
        name: vocabularies[name][number] if name in vocabularies else number
        for name, number in zip(names, entry.values, strict=False)
    }
    sentence = template.format(seat=f"Player {entry.seat}", **values)
    return Event(kind, None if entry.seat == NOBODY else entry.seat, values, private, sentence)
