"""A decision's choices, as a menu that is short at every step."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from moondog import State
from moondog.kit.drawing import Place
from moondog.kit.rulebook import sentence

LONGEST = 9  # so that one key picks any line


class Entry(NamedTuple):
    """An action, or a heading over more entries."""

    label: str
    action: int | None = None
    spots: Sequence[str] = ()
    entries: Sequence["Entry"] = ()

    def actions(self) -> Iterator[int]:
        if self.action is not None:
            yield self.action
        for entry in self.entries:
            yield from entry.actions()

    def to_data(self) -> dict[str, Any]:
        return self._asdict() | {"entries": [entry.to_data() for entry in self.entries]}


class _Listed(NamedTuple):
    entry: Entry
    headings: Sequence[str]
    short: str  # for naming a page


def menu(state: State) -> list[Entry]:
    names = state.game.action_names
    phrases = state.game.action_phrases
    listed = []
    for action, place in _in_order(state):
        name = names[action]
        entry = Entry(state.describe(action), action, place.spots)
        listed.append(_Listed(entry, place.headings, phrases.get(name, name)))
    return _arranged(listed, 0)


def _in_order(state: State) -> list[tuple[int, Place]]:
    """Actions with the same first heading stand together, by their ranks."""
    groups: dict[str | int, list[tuple[int, Place]]] = {}
    for action in state.legal_actions():
        place = state.locate(action) or Place(state.game.action_names[action].split()[:1])
        groups.setdefault(place.headings[0] if place.headings else action, []).append((action, place))
    return [each for group in groups.values() for each in sorted(group, key=lambda each: each[1].rank)]


def path_to(entries: Sequence[Entry], action: int) -> list[int]:
    """Returns the number of the line to pick at each step, counted from 1."""
    number, entry = next((number, entry) for number, entry in enumerate(entries, start=1) if action in entry.actions())
    return [number, *(path_to(entry.entries, action) if entry.entries else ())]


def _arranged(listed: Sequence[_Listed], depth: int) -> list[Entry]:
    if len(listed) <= LONGEST:
        return [each.entry for each in listed]
    groups: dict[str | int, list[_Listed]] = {}
    for index, each in enumerate(listed):
        groups.setdefault(each.headings[depth] if len(each.headings) > depth else index, []).append(each)
    if len(groups) == 1:
        return _arranged(listed, depth + 1)
    lines = [
        own[0] if len(own) == 1 else _heading(str(name), _arranged(own, depth + 1)) for name, own in groups.items()
    ]
    opened = [each for line in lines for each in _opened(line)] if depth else lines
    return _paged(opened if len(opened) <= LONGEST else lines)


def _opened(line: _Listed) -> list[_Listed]:
    """A heading over nothing but further menus gives way to them, which saves a step."""
    entries = line.entry.entries
    if entries and all(entry.entries for entry in entries):
        return [_heading(f"{line.short}. {entry.label}", entry.entries) for entry in entries]
    return [line]


def _heading(label: str, entries: Sequence[Entry]) -> _Listed:
    return _Listed(Entry(label, entries=entries), (), label)


def _paged(listed: Sequence[_Listed]) -> list[Entry]:
    if len(listed) <= LONGEST:
        return [line.entry for line in listed]
    count = min(LONGEST, -(-len(listed) // LONGEST))
    pages = [
        listed[start:stop] for start, stop in itertools.pairwise(len(listed) * n // count for n in range(count + 1))
    ]
    return [Entry(_span([line.short for line in page]), entries=_paged(page)) for page in pages]


def _span(shorts: Sequence[str]) -> str:
    """Returns the heading of a page. It names the lines by their last words, if they differ in no other."""
    stems, _, ends = zip(*(short.rpartition(" ") for short in shorts), strict=True)
    if not stems[0] or len(set(stems)) > 1:
        return f'From "{shorts[0]}" to "{shorts[-1]}"'
    amounts = [end.lstrip("$") for end in ends]
    numbers = [int(amount) for amount in amounts if amount.isdecimal()]
    unbroken = bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(ends)))
    return sentence(f"{stems[0]} {ends[0]} to {ends[-1]}" if unbroken else f"{stems[0]} {', '.join(ends)}")
