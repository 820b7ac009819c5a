"""The contract that every game keeps, as checks of one position or one step."""

import contextlib
import ctypes
import itertools
import json
import math
import random
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from moondog.compiler import Unit
from moondog.compiler.records import Record, extended, fields
from moondog.compiler.units import FAULTS
from moondog.engine import heuristics, kernels
from moondog.engine.blocks import parts_of
from moondog.engine.driver import Rules, pack_of
from moondog.engine.events import Event
from moondog.engine.game import Game
from moondog.engine.header import Header
from moondog.engine.heuristics import Ratings
from moondog.engine.state import State
from moondog.kit.broken import Broken, difference
from moondog.kit.knowledge import Recall, World, check_announced, check_unseen

_ACTIONS_COMPARED = 3  # in a close look
_unit = Unit("ratings")


@_unit.kernel()
def rate(rules: Rules, state: Header, style: Record, ratings: Ratings) -> None:
    heuristics.rate(state, pack_of(rules, state), style, ratings)


class Referee:
    """Plays on the checked build, which cannot hang or crash, and holds the users' build and plain Python to it."""

    def __init__(self, game: Game) -> None:
        definition = self._definition = game.definition
        self.game, self._fast = (Game(definition, game.options, game._source, checked) for checked in (True, False))
        self._builds = self.game._kernels, self._fast._kernels  # a mistake that does not compile has no seed
        self._names = game.observation_names
        self._floats = extended(Record, **dict.fromkeys(self._names, ctypes.c_float))
        self.heuristic = definition.part("heuristic")
        self._rater = self.heuristic and self.game._link(_unit, self.heuristic.unit)
        self._recall = Recall() if definition.perfect_recall else None

    def deal(self, seed: int, with_plain: bool) -> State:
        world, other = (World(self.game.new_state(each, log := list[Event]()), log) for each in (seed, seed + 1))
        state = world.state
        self._compare("set_up", State(self.game, self._definition.state()), "deal", (seed,), state._record, with_plain)
        check_unseen(world, other)
        if self._recall is not None:
            self._recall.deal(world)
        return state

    def step(self, state: State, action: int, with_plain: bool, luck: random.Random) -> None:
        before = state.clone()
        log = list[Event]()
        state.step(action, log if with_plain or self._recall else None)
        self._compare("apply", before, "step", (action,), state._record, with_plain)
        if state.truncated and state._record.decisions >= self._definition.max_decisions:
            raise Broken(f"an endless game: it is not over after max_decisions, which is {state._record.decisions:,}")
        if with_plain and state._record.chance.drawn != before._record.chance.drawn:
            before._record.chance.key = luck.getrandbits(63)
            check_unseen(World(state, log), World.after(before, action))
        if self._recall is not None:
            self._recall.follow(World(state, log))
        if state.is_over:
            self._check_payoffs(state.returns().tolist())

    def _check_payoffs(self, returns: list[float]) -> None:
        least, most = self._definition.score_range or (-math.inf, math.inf)
        if not least <= min(returns) <= max(returns) <= most:
            raise Broken(f"the scores end as {returns}, outside the score_range of {least} to {most}")
        if self._definition.zero_sum and sum(returns) != 0:
            raise Broken(f"the scores end as {returns}, which do not add up to 0 as zero_sum says")

    def look(self, state: State, luck: random.Random) -> None:
        """The quick checks, for every position."""
        record = state._record
        seat = luck.randrange(self.game.players)
        before = bytes(record)
        observation = state.observe(seat)
        if (beyond := int.from_bytes(bytes(record.legal), "little").bit_length()) > self.game.num_actions:
            raise Broken(f"list_legal allows action {beyond - 1}, and there are only {self.game.num_actions}")
        if not np.abs(observation).max() <= 1:
            index = int((np.abs(observation) <= 1).argmin())
            raise Broken(f"an observation out of range: {self._names[index]} is {observation[index]:g}, not -1 to 1")
        self._check_blocks(record, seat)
        self._builds[0].settle(self.game._rules, record)
        if bytes(record) != before:
            raise Broken(f"observe or list_legal changes {difference(type(record).from_buffer_copy(before), record)}")
        twin = self._relisted(state.determinize(seat, luck.getrandbits(63)), seat)
        if (differing := np.flatnonzero(twin.observe(seat) != observation)).size:
            raise self._leak(seat, f"its observation's {self._names[differing[0]]}")

    def look_closely(self, state: State, luck: random.Random, is_first_or_last: bool) -> None:
        seat = state._record.player if luck.random() < 0.5 else luck.randrange(self.game.players)
        seed = luck.getrandbits(63)
        twin = state.determinize(seat, seed)
        views: dict[str, Callable[[State], object]] = {"its to_dict": lambda each: json.dumps(each.to_dict(seat))}
        if seat == state.current_player:
            views["the words for its actions"] = lambda each: [
                *map(each.describe, each.legal_actions()),
                each.refusals(),
            ]
            views |= {"the heuristic's ratings": self.ratings} if self.heuristic else {}
        views["what redraw leaves"] = lambda each: bytes(each.determinize(seat, seed + 1)._record)
        for what, view in views.items():
            if view(state) != view(twin):
                raise self._leak(seat, what)
        self._compare("redraw", state, "determinize", (seat, seed), twin._record, True)
        self._compare("observe", state, "observe", (seat,), self._floats.from_buffer(state.observe(seat)), True)
        if is_first_or_last:
            state.to_text()
            ElementTree.fromstring(state.to_svg(seat))
        if self._definition.has_hidden_facts and not state.is_over:
            self._compare_actions(state, luck)

    def _compare_actions(self, state: State, luck: random.Random) -> None:
        legal = state.legal_actions()
        # A mistake in one of these steps is found when it is played, with the actions that show it.
        with contextlib.suppress(*FAULTS):
            worlds = [World.after(state, action) for action in luck.sample(legal, min(len(legal), _ACTIONS_COMPARED))]
            for one, other in itertools.combinations(worlds, 2):
                check_announced(one, other, state._record.player)
                check_unseen(one, other)

    def ratings(self, state: State) -> dict[int, float]:
        ratings = Ratings()
        self._rater.rate(self.game._rules, state._record, self.heuristic.styles[heuristics.DEFAULT_STYLE], ratings)
        legal = {action: ratings.of[action] for action in state.legal_actions()}
        if not all(map(math.isfinite, legal.values())):
            raise Broken(f"the heuristic's ratings are not all finite: {legal}")
        return legal

    def _check_blocks(self, record: Header, seat: int) -> None:
        """A kept block may come from a state that shares only its `reads` with this one, and must be as if new."""
        rules = self.game._rules
        readers = np.frombuffer(rules.blocks.readers, np.uint8)[: rules.state_bytes]
        for index, block in enumerate(parts_of(self._definition.observe).blocks):
            name = block.write.__name__
            anew = self._block(record, seat, index)
            start = rules.blocks.starts[index]
            if anew[:start].any() or anew[start + rules.blocks.sizes[index] :].any():
                raise Broken(f"the block {name} writes a field that is not among its writes")
            stripped = type(record).from_buffer(np.frombuffer(bytes(record), np.uint8) * (readers >> index & 1))
            if self._block(stripped, seat, index).tobytes() != anew.tobytes():
                field = self._missing_read(record, stripped, seat, index)
                raise Broken(f"the block {name} would be kept when it is stale, since its reads leave out {field}")

    def _block(self, record: Header, seat: int, index: int) -> NDArray[np.uint8]:
        written = np.zeros(self.game._rules.observation_bytes, np.uint8)
        self._builds[0].write_blocks(self.game._rules, record, seat, 1 << index, written)
        return written

    def _missing_read(self, record: Header, stripped: Header, seat: int, index: int) -> str:
        """Puts the state's fields back one by one, and names the one after which the block is right."""
        anew = self._block(record, seat, index)
        for name in fields(type(record)):
            setattr(stripped, name, getattr(record, name))
            if np.array_equal(self._block(stripped, seat, index), anew):
                break
        return f"some of {name}"

    def _relisted(self, twin: State, seat: int) -> State:
        """Whether a decision is asked at all, and what is legal in it, must not depend on a secret either."""
        if seat == twin.current_player or self._definition.open_choices:
            listed = twin.clone()._record
            self._builds[0].settle(self.game._rules, listed)
            if bytes(listed) != bytes(twin._record):
                whose = "" if seat == twin.current_player else " for a rival, which open_choices says that it knows,"
                raise self._leak(seat, f"which actions are legal{whose}")
        if twin._record.fault:
            raise Broken(f"a dead end: after redraw for seat {seat}, whoever decides has no legal action")
        return twin

    def _compare(
        self, rule: str, start: State, kernel: str, given: tuple[int, ...], expected: Any, plain: bool
    ) -> None:
        ways = {"the build without checks": getattr(self._builds[1], kernel)}
        for way, run in (ways | {"plain Python": getattr(kernels, kernel)} if plain else ways).items():
            found = record = start.clone()._record
            more = (found := type(expected)(),) if kernel == "observe" else ()
            with self._definition.unit.plain():
                run(self.game._rules, record, *given, *more)
            if bytes(found) != bytes(expected):
                raise Broken(f"compiled play differs from {way}: {rule} leaves {difference(expected, found)}")

    def _leak(self, seat: int, what: str) -> Broken:
        return Broken(f"a leak: for seat {seat}, {what} depends on future chance or on a fact that redraw hides")
