"""What rules report as they run, and how a report becomes text."""

import re
import string
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from moondog.compiler import RuleError, beyond, rule
from moondog.compiler.places import at_their_line
from moondog.compiler.records import Array, Int8, Int16, Int32, Names, Record, sized
from moondog.engine.header import Header

LOG_CAPACITY = 2048
NOBODY = -1
# The engine's own events. A game's count from 0.
CHOSEN = -1
FORCED = -2


def _fields_of(template: str) -> list[str]:
    return [name for _, name, _, _ in string.Formatter().parse(template) if name and name != "seat"]


def _check_event(template: object, private: object) -> None:
    example = '`DRAWS = "{seat} draws {card}", True`'
    if not isinstance(template, str):
        raise TypeError(at_their_line(f"an event is a sentence, as in {example}", r"^\s+\w+\s*=\s*[^\s\"']"))
    if any(name is not None and not name.isidentifier() for _, name, _, _ in string.Formatter().parse(template)):
        problem = f"each field of an event has a name, as in {example}"
    elif not isinstance(private, bool):
        problem = f"only True may follow an event's sentence, which makes it private, as in {example}"
    elif len(_fields_of(template)) > 3:
        problem = "an event has at most three fields besides its seat; split this one in two"
    else:
        return
    raise ValueError(at_their_line(problem, re.escape(template)))


class Events(Names):
    """Each member is a sentence about `{seat}` with up to three more fields, reported in order.

    A field named like one of the pack's vocabularies is shown as a name, any other as a number.
    One that starts with `_` is only wording: it is left out of the event's values, so stored replays need not have it.
    A member declared as `"...", True` is private: only its seat may see it.
    """

    template: str
    private: bool

    def __new__(cls, template: str, private: bool = False) -> Self:
        _check_event(template, private)
        member = int.__new__(cls, len(cls.__members__))
        member._value_ = len(cls.__members__)
        member.template = template
        member.private = private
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
    entry = log.reports[min(log.count, LOG_CAPACITY - 1)]
    log.count += 1
    entry.kind = kind
    entry.seat = seat
    entry.values[0] = first
    entry.values[1] = second
    entry.values[2] = third


@rule
def report(state: Header, kind: int, seat: int, first: int = 0, second: int = 0, third: int = 0) -> None:
    """Logs an event: a member of the game's `Events`, the seat that it concerns or `NOBODY`, and its fields' values."""
    if state.log != 0:
        _write(beyond(Log, state, state.log), kind, seat, first, second, third)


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
        """Returns whether a seat may see it. None stands for a spectator, who sees everything."""
        return not self.private or viewer is None or viewer == self.seat

    def text(self, viewer: int | None = None) -> str | None:
        """The event in words, or None if the viewer may not see it. No viewer means all of it."""
        return self._sentence if self.visible_to(viewer) else None


class Narrator:
    """Turns a game's reports into events."""

    def __init__(
        self,
        events: type[Events],
        vocabularies: Mapping[str, Sequence[str]],
        polish: Callable[[str], str],
        public_actions: Container[int] | None,
    ) -> None:
        """`vocabularies` must include "action". `public_actions` is None in a game whose choices are no secret."""
        self._public_actions = public_actions
        self._vocabularies = vocabularies
        self._polish = polish
        self._kinds = {
            CHOSEN: ("chosen", "{seat} chooses: {action}", False),
            FORCED: ("forced", "{seat} has no choice: {action}", False),
            **{int(event): (event.name.lower(), event.template, event.private) for event in events},
        }
        self._fields = {kind: _fields_of(template) for kind, (_, template, _) in self._kinds.items()}

    def read(self, log: Log) -> list[Event]:
        if log.count > LOG_CAPACITY:
            raise RuleError(f"one step reported {log.count:,} events, and the log holds {LOG_CAPACITY:,}")
        return [self._event(log.reports[index]) for index in range(log.count)]

    def _event(self, entry: Report) -> Event:
        if entry.kind not in self._kinds:
            raise RuleError(f"a rule reported event {entry.kind}, which the definition's `events` does not have")
        kind, template, private = self._kinds[entry.kind]
        if entry.kind in (CHOSEN, FORCED) and self._public_actions is not None:
            private = entry.values[0] not in self._public_actions
            if not private:  # that it was forced would tell what else its player holds
                kind, template, _ = self._kinds[CHOSEN]
        words: dict[str, int | str] = {
            name: known[number] if (known := self._vocabularies.get(name.removeprefix("_"))) is not None else number
            for name, number in zip(self._fields[entry.kind], entry.values, strict=False)
        }
        values = {name: value for name, value in words.items() if not name.startswith("_")}
        sentence = template.format(seat=f"Player {entry.seat}", **words)
        sentence = self._polish(sentence) if 1 in values.values() else sentence
        return Event(kind, None if entry.seat == NOBODY else entry.seat, values, private, sentence)
