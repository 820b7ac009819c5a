"""Compares the events that a replay holds with those that today's rules give."""

from collections.abc import Sequence

from moondog.engine.events import Event

# By game, the kinds of event that earlier releases reported too soon. The games themselves are the same.
_ONCE_TOO_EARLY = {"shackleton_base": {"project_revealed"}}


class EventComparison:
    """Follows one replay from its deal, step by step. The wording of an event may change, so only its facts count."""

    def __init__(self, game: str) -> None:
        self._early_kinds = _ONCE_TOO_EARLY.get(game, set())
        self._awaited: dict[object, Event] = {}  # recorded already, and not yet given by today's rules

    def step(self, recorded: Sequence[Event], today: Sequence[Event]) -> str | None:
        """Describes the first difference between the events of one step, or gives None if they agree."""
        for event in recorded:
            if event.kind in self._early_kinds:
                self._awaited[_facts(event)] = event
        for event in today:
            if event.kind in self._early_kinds and self._awaited.pop(_facts(event), None) is None:
                return _difference(self._first_awaited(), event)
        old_events = [event for event in recorded if event.kind not in self._early_kinds]
        new_events = [event for event in today if event.kind not in self._early_kinds]
        for old, new in zip([*old_events, None], [*new_events, None], strict=False):
            if _facts(old) != _facts(new):
                return _difference(old, new)
        return None

    def end(self) -> str | None:
        """Describes a recorded event that today's rules have not given by the end of the game, if there is one."""
        return _difference(self._first_awaited(), None) if self._awaited else None

    def _first_awaited(self) -> Event | None:
        return next(iter(self._awaited.values()), None)


def _facts(event: Event | None) -> object:
    """Whether a public action is told as forced depends on what the game keeps secret, and not on its rules."""
    return event and (
        "chosen" if event.kind == "forced" else event.kind,
        event.seat,
        repr(sorted(event.values.items())),
    )


def _difference(recorded: Event | None, today: Event | None) -> str:
    before, now = (f'"{event.text()}"' if event else "nothing more" for event in (recorded, today))
    return f"the replay has {before}, and today's rules give {now}"
