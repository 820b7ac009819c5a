"""What an action does, in words, with all that follows it before the next real decision.

The engine takes forced actions unasked, so they are a part of the choice that leads to them. The action is tried in
some worlds, in which the dice and the decider's hidden facts are redrawn. Only what holds in all of them is told, so a
description owes nothing to a hidden fact.
"""

from typing import Any

import numpy as np

from moondog.engine.base_game import BaseGame
from moondog.engine.driver import LONGEST_CHAIN
from moondog.engine.header import Header

WORLDS = 64  # a face of a die is missing from so many once in 100,000 times
MOST_FORCED = 12  # actions that are named
_WORLDS_COMPARED = 4  # for the words of an action that is forced in them all


class _Worlds:
    """Redrawn copies of a position, which take the same actions."""

    def __init__(self, game: BaseGame, state: Header) -> None:
        self._game = game
        self._seat = state.player
        self._states = np.empty((WORLDS, game._rules.state_bytes), np.uint8)
        game._kernels.redraw_each(game._rules, state, self._states)
        self.first = self._record(0)

    def take(self, action: int) -> int | None:
        """Takes this action alone. It returns the next, if that is the same seat's only one in every world."""
        forced: int = self._game._kernels.take_alone(self._game._rules, self._states, action)
        return None if forced < 0 else forced

    def settle(self) -> None:
        """Lets each world run on to its own next decision."""
        self._game._kernels.settle_each(self._game._rules, self._states)

    def distinct(self) -> list[Header]:
        """One of each set of worlds that the decider could not tell apart."""
        game = self._game
        keys = np.empty(WORLDS, np.int64)
        game._kernels.known_keys(game._rules, self._states, game.definition.state(), self._seat, keys)
        return [self._record(row) for row in {key: row for row, key in enumerate(keys.tolist())}.values()]

    def _record(self, row: int) -> Any:
        return self._game.definition.state.from_buffer(self._states[row])


def briefly(game: BaseGame, state: Header, action: int) -> str:
    describe = game.definition.describe_briefly or game.definition.describe
    return game.content.polish(describe(state, game.content, action)) if describe else game.action_names[action]


def in_full(game: BaseGame, own_game: BaseGame, state: Header, action: int) -> str:
    """`own_game` is the one of `game.packs` that the state is played with."""
    definition = game.definition
    content = own_game.content
    text = definition.describe(state, content, action) if definition.describe else game.action_names[action]
    worlds = _Worlds(game, state)
    forced = _forced_actions(own_game, worlds, state.player, action)
    sentences = [text]
    if forced:
        sentences.append(f"Then, with no choice: {'; '.join(forced)}")
    if forced or definition.changes:
        worlds.settle()
        sentences += _net(own_game, state, worlds.distinct())
    return content.polish(". ".join(sentence.removesuffix(".") for sentence in sentences) if sentences[1:] else text)


def _forced_actions(game: BaseGame, worlds: _Worlds, seat: int, action: int) -> list[str]:
    """Takes the action and all that are sure to follow, and describes those that are taken for this seat."""
    described: list[str] = []
    for _ in range(LONGEST_CHAIN):
        forced = worlds.take(action)
        if forced is None:
            break
        if len(described) > MOST_FORCED:
            return [*described[:MOST_FORCED], "and more"]
        action = forced
        if worlds.first.player != seat:
            continue
        name = game.action_names[action]
        texts = {briefly(game, world, action) for world in worlds.distinct()[:_WORLDS_COMPARED]}
        described += filter(None, texts) if len(texts) == 1 else [game.action_phrases.get(name, name)]
    return described


def _net(game: BaseGame, before: Header, ends: list[Header]) -> list[str]:
    """The sentence on what the step changes for the decider, if there is anything to say."""
    changes_of = game.definition.changes or _score_change
    first, *others = (changes_of(before, end, game.content, before.player) for end in ends)
    certain = [change for change in first if all(change in other for other in others)]
    if any(len(changes) > len(certain) for changes in (first, *others)):
        certain.append("more that chance decides" if certain else "chance decides")
    return [f"Net: {', '.join(certain)}"] if certain else []


def _score_change(before: Header, after: Header, content: object, seat: int) -> list[str]:
    gain = after.scores[seat] - before.scores[seat]
    return [f"{gain:+} to your score"] if gain else []
