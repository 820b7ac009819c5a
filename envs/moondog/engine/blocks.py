"""Blocks: the parts of an observation that seldom change. The CPU keeps them, and rewrites the stale ones."""

import ctypes
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from moondog import checks
from moondog.compiler import rule
from moondog.compiler.records import Record, fields, size_of
from moondog.compiler.units import Function, slots
from moondog.engine.driver import MAX_BLOCKS, MAX_BYTE_FEATURES, MAX_STATE_WITH_BLOCKS, Blocks
from moondog.engine.header import Header

F = TypeVar("F", bound=Function)

_READ_BY_ALL = ("players", "pack_index")


@dataclass(frozen=True)
class Block:
    """A part of an observation that depends on only a few fields of the state, for `with_blocks`.

    Attributes:
        write: A rule with the parameters of `observe`. It finds its own fields zeroed, and must read no others.
        writes: Those fields of the observation. They must be neighbours, in order.
        reads: Every field of the state that it depends on, besides `players`. A path such as "ships.cash" stands for
            that field of every ship, and "ships.hold[2]" for one item of each. `check_game` finds any that is missing.
    """

    write: Callable[[Any, Any, int, Any], None]
    writes: Sequence[str]
    reads: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.writes, str) or isinstance(self.reads, str):
            raise ValueError("a block's writes and reads must be lists of names")


class Parts(NamedTuple):
    """A game's `observe`, as the engine runs it."""

    blocks: tuple[Block, ...]
    write_blocks: Function
    write_rest: Function
    table: Blocks


@rule
def _no_blocks(state: Header, pack: Record, seat: int, stale: int, observation: Record) -> None:
    pass


_NO_TABLE = Blocks()


def parts_of(observe: Function) -> Parts:
    parts: Parts = vars(observe).get("parts") or Parts((), _no_blocks, observe, _NO_TABLE)
    return parts


def with_blocks(*blocks: Block) -> Callable[[F], F]:
    """Decorates a game's `observe`, which then begins with these blocks written, and adds all the rest.

    It may change their bytes too, since it works on a copy. The observation is the same as if all were written anew.

    Raises:
        ValueError: A block names a field that does not exist, or writes one of another block.
    """

    def decorate(write_rest: F) -> F:
        functions = [write_rest, *(block.write for block in blocks)]
        state, pack, view = (max((slots(each)[i].stored for each in functions), key=size_of) for i in (0, 1, 3))
        write_blocks: Function = _no_blocks
        for block in reversed(blocks):
            write_blocks = _chained(rule(block.write), write_blocks, state, pack, view)
        whole = _whole(write_blocks, rule(write_rest), state, pack, view)
        vars(whole)["parts"] = Parts(blocks, write_blocks, write_rest, _table(blocks, state, view))
        return whole  # type: ignore[return-value]

    return decorate


def _chained(write: Function, write_later: Function, state_type: Any, pack_type: Any, view_type: Any) -> Function:
    """A rule cannot loop over rules, so each link of a chain writes one block and calls the next link."""

    @rule
    def write_blocks(state: state_type, pack: pack_type, seat: int, stale: int, view: view_type) -> None:
        if stale & 1:
            write(state, pack, seat, view)
        write_later(state, pack, seat, stale >> 1, view)

    return write_blocks


def _whole(write_blocks: Function, write_rest: Function, state_type: Any, pack_type: Any, view_type: Any) -> Function:
    @rule
    def observe(state: state_type, pack: pack_type, seat: int, view: view_type) -> None:
        write_blocks(state, pack, seat, -1, view)
        write_rest(state, pack, seat, view)

    return observe


def check_sizes(state: Any, view: Any) -> None:
    """Raises ValueError for types that would not fit the scratch space in which blocks are kept."""
    checks.integer("with blocks, the bytes of a state", size_of(state), 0, MAX_STATE_WITH_BLOCKS)
    checks.integer("with blocks, the bytes of an observation", size_of(view), 0, MAX_BYTE_FEATURES)


def _table(blocks: Sequence[Block], state: Any, view: Any) -> Blocks:
    checks.integer("the number of blocks", len(blocks), 1, MAX_BLOCKS)
    check_sizes(state, view)
    table = Blocks()
    table.count = len(blocks)
    written = [_span_written(block, view) for block in blocks]
    for one, other in itertools.pairwise(sorted(written, key=lambda span: span.start)):
        if one.stop > other.start:
            raise ValueError("two blocks write the same field of the observation")
    table.start = min(span.start for span in written)
    table.size = max(span.stop for span in written) - table.start
    for index, (block, span) in enumerate(zip(blocks, written, strict=True)):
        table.starts[index] = span.start
        table.sizes[index] = len(span)
        for path in (*_READ_BY_ALL, *block.reads):
            for offset in itertools.chain.from_iterable(_spans(state, re.findall(r"\w+", path))):
                table.readers[offset] |= 1 << index
    return table


def _span_written(block: Block, view: Any) -> range:
    spans = [span for name in block.writes for span in _spans(view, [name])]
    if not spans or any(one.stop != other.start for one, other in itertools.pairwise(spans)):
        raise ValueError(f"the block {block.write.__name__} must write neighbouring fields, named in their order")
    return range(spans[0].start, spans[-1].stop)


def _spans(kind: Any, path: Sequence[str], start: int = 0) -> Iterator[range]:
    """The bytes that a path of names and indices leads to, in a value of this type that lies at `start`."""
    if not path:
        yield range(start, start + size_of(kind))
    elif not issubclass(kind, ctypes.Array):
        known = fields(kind) if issubclass(kind, Record) else {}
        offset, part = known[checks.one_of("field", path[0], known)]
        yield from _spans(part, path[1:], start + offset)
    elif path[0].isdecimal():
        index = checks.integer("an index in a block's reads", int(path[0]), 0, kind._length_ - 1)
        yield from _spans(kind._type_, path[1:], start + index * size_of(kind._type_))
    else:
        for index in range(kind._length_):
            yield from _spans(kind._type_, path, start + index * size_of(kind._type_))
