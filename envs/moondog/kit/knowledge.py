"""Checks that what a seat is told, what it observes and what `redraw` keeps for it all agree."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from moondog.engine.events import Event
from moondog.engine.state import State
from moondog.kit.broken import Broken, difference


class World(NamedTuple):
    """One way in which a step or a deal can turn out."""

    state: State
    events: Sequence[Event]

    @classmethod
    def after(cls, start: State, action: int) -> "World":
        state = start.clone()
        events: list[Event] = []
        state.step(action, events)
        return cls(state, events)

    def told(self, seat: int) -> list[Event]:
        return [event for event in self.events if event.visible_to(seat)]

    def known(self, seat: int) -> State:
        """Two positions give the same one here if `redraw` hides all that they differ in."""
        return self.state.determinize(seat, 0)


def check_unseen(one: World, other: World) -> None:
    """Two worlds that look the same to a seat must be the same to it, once determinized."""
    for seat in range(one.state.game.players):
        if one.told(seat) != other.told(seat) or (one.state.observe(seat) != other.state.observe(seat)).any():
            continue
        first = one.known(seat)
        second = other.known(seat)
        if first.key() != second.key() and one.state.to_dict(seat) == other.state.to_dict(seat):
            unseen = difference(first._record, second._record)
            raise Broken(
                f"a leak: seat {seat} is never shown {unseen}, yet redraw leaves it for a search to see; "
                "redraw it, or if it is no secret, observe it or list the action that sets it in public_actions"
            )


def check_announced(one: World, other: World, mover: int) -> None:
    """If two of a seat's actions differ only in facts hidden from a rival, the rival must hear the same of both."""
    if one.state.key() == other.state.key():
        return
    for seat in range(one.state.game.players):
        if seat == mover or one.told(seat) == other.told(seat) or one.known(seat).key() != other.known(seat).key():
            continue
        telling = next((event for event in one.told(seat) if event not in other.told(seat)), None)
        telling = telling or other.told(seat)[-1]
        hidden = difference(one.state._record, other.state._record)
        remedy = "leave it out of public_actions" if telling.kind == "chosen" else "make that event private"
        raise Broken(
            f'a leak: seat {seat} is told "{telling.text()}", which gives away {hidden}, and redraw hides that; '
            f"{remedy}, or if the fact is no secret, let redraw keep it"
        )


class Recall:
    """Holds a game to `perfect_recall`: no two pasts of a seat may lead to one observation."""

    def __init__(self) -> None:
        self._past_of: dict[tuple[int, bytes], bytes] = {}
        self._pasts: list[bytes] = []

    def deal(self, world: World) -> None:
        self._pasts = [b""] * world.state.game.players
        self.follow(world)

    def follow(self, world: World) -> None:
        state = world.state
        self._pasts = [remembered(past, world, seat) for seat, past in enumerate(self._pasts)]
        seat = state.current_player
        if seat is None:
            return
        observation = hashlib.sha256(state.observe(seat).tobytes()).digest()
        if self._past_of.setdefault((seat, observation), self._pasts[seat]) != self._pasts[seat]:
            raise Broken(
                f"seat {seat} has had this observation before, after other actions or events; "
                "add what it forgets to the observation, or leave out perfect_recall"
            )


def remembered(past: bytes, world: World, seat: int) -> bytes:
    """Adds a step to a digest of a seat's past: the events that it is told, and its observation if it is to decide.

    Where one step ends and the next begins leaves no trace, since that would tell which actions were forced.
    """
    news = [str(event.text()).encode() for event in world.told(seat)]
    if world.state.current_player == seat:
        news.append(world.state.observe(seat).tobytes())
    for each in news:
        past = hashlib.sha256(past + each).digest()[:16]
    return past
