"""The CPU's own entry points for observing many games. They trust their arguments, and release the GIL.

Each loops over its rows itself, so that it can keep an observation's blocks from one call or row to the next.
"""

from moondog.compiler import (
    Unit,
    beyond,
    clear_bytes,
    copy_bytes,
    differences,
    further,
    local,
    prefetch,
    rule,
    unpack_words,
    widen,
)
from moondog.compiler.records import Array, Record, UInt8, sized
from moondog.engine import driver
from moondog.engine.driver import ALL_BLOCKS, MAX_STATE_WITH_BLOCKS, Bytes, Floats, Rules
from moondog.engine.header import MAX_PLAYERS, Header
from moondog.engine.kernels import Ints, States
from moondog.engine.position_kernels import NOBODY, Refusals, row_at, seat_for, step_and_restart

# So many games are stepped, and then observed. A core's cache holds their states, but the code of only one job.
TILE = 32

unit = Unit("host")


class Stale(Record):
    """For each seat of a game, the blocks that must be rewritten, as bits."""

    of: Array[UInt8] = sized(MAX_PLAYERS)


class _Scratch(Record):
    state: Array[UInt8] = sized(MAX_STATE_WITH_BLOCKS)
    narrow: Bytes
    kept: Bytes


@rule
def _bytes_out(rules: Rules, to_floats: bool) -> int:
    return rules.observation_bytes * (4 if to_floats else 1)


@rule
def _prefetch_third(rules: Rules, observation: Record, to_floats: bool, third: int) -> None:
    """A core waits when it is asked for many cache lines at once, so the requests are spread between other work."""
    size = _bytes_out(rules, to_floats) // 3
    prefetch(observation, third * size, size)


@rule
def _rewrite_blocks(rules: Rules, state: Header, seat: int, stale: int, kept: Record) -> None:
    for block in range(rules.blocks.count):
        if stale >> block & 1:
            clear_bytes(further(kept, rules.blocks.starts[block]), rules.blocks.sizes[block])
    driver.write_blocks(state, driver.pack_of(rules, state), seat, stale, kept)


@rule
def _observe(
    rules: Rules, state: Header, seat: int, stale: int, kept: Record, narrow: Bytes, to_floats: bool, out: Record
) -> None:
    """Rewrites the stale blocks in `kept`, copies all of them, and adds the rest of the observation."""
    # Floats are written last. Bytes are written at once, so the memory that is asked for is the next row's.
    wanted = out if to_floats else further(out, rules.observation_bytes)
    _prefetch_third(rules, wanted, to_floats, 1)
    if rules.blocks.count > 0 and stale != 0:
        _rewrite_blocks(rules, state, seat, stale, kept)
    written = beyond(Record, narrow, 0) if to_floats else out
    clear_bytes(written, rules.observation_bytes)
    copy_bytes(further(written, rules.blocks.start), further(kept, rules.blocks.start), rules.blocks.size)
    _prefetch_third(rules, wanted, to_floats, 2)
    driver.complete_observation(state, driver.pack_of(rules, state), seat, written)
    if to_floats:
        widen(beyond(Floats, out, 0).of, narrow.of, rules.scale.of, rules.byte_features)


@unit.kernel(parallel=True)
def observe(
    count: int, rules: Rules, states: States, rows: Ints, seats: Ints, to_floats: bool, observations: Array[Record]
) -> int:
    """A row keeps the blocks that it shares with the row before, as the children of one position mostly do."""
    scratch = local(_Scratch)
    last_row = 0
    last_seat = NOBODY
    for index in range(count):
        row = row_at(rows, index)
        seat = seat_for(index, states[row], seats)
        if seat == NOBODY:
            clear_bytes(observations[index], _bytes_out(rules, to_floats))
            continue
        stale = ALL_BLOCKS
        if rules.blocks.count > 0 and seat == last_seat:
            stale = differences(states[last_row], states[row], rules.blocks.readers, rules.state_bytes)
        prefetch(states[row_at(rows, min(index + 1, count - 1))], 0, rules.state_bytes)
        _observe(rules, states[row], seat, stale, scratch.kept, scratch.narrow, to_floats, observations[index])
        _prefetch_third(rules, observations[min(index + 1, count - 1)], to_floats, 0)
        last_row = row
        last_seat = seat
    return -1


@rule
def _kept_for(rules: Rules, kept: Array[Record], row: int, seat: int) -> Record:
    return further(kept[row], seat * rules.observation_bytes * (rules.blocks.count > 0))


@unit.kernel(parallel=True)
def step_batch(
    count: int,
    rules: Rules,
    to_floats: bool,
    states: States,
    finals: States,
    actions: Ints,
    refusals: Array[Refusals],
    kept: Array[Record],
    stale: Array[Stale],
    observations: Array[Record],
    masks: Array[UInt8],
    players: Ints,
    rewards: Array[float],
    terminated: Array[bool],
    truncated: Array[bool],
) -> int:
    """Steps, restarts and observes each game, and gives the first that has a fault, or -1.

    A row of `kept` has an observation for each seat, of which only the blocks are written.
    """
    scratch = local(_Scratch)
    has_blocks = rules.blocks.count > 0
    faulty = -1
    for first in range(0, count, TILE):
        end = min(first + TILE, count)
        for row in range(first, end):
            state = states[row]
            prefetch(state, rules.state_bytes, rules.state_bytes)
            if has_blocks:
                copy_bytes(scratch, state, rules.state_bytes)
            if step_and_restart(row, rules, states, finals, actions, refusals, players, rewards, terminated, truncated):
                faulty = row if faulty < 0 else faulty
            _prefetch_third(rules, observations[row], to_floats, 0)
            if has_blocks:
                changed = differences(scratch, state, rules.blocks.readers, rules.state_bytes)
                for seat in range(MAX_PLAYERS):
                    stale[row].of[seat] |= changed
            unpack_words(masks, row * rules.actions, state.legal, rules.actions)
        for row in range(first, end):
            state = states[row]
            seat = state.player
            following = min(row + 1, end - 1)
            prefetch(_kept_for(rules, kept, following, states[following].player), rules.blocks.start, rules.blocks.size)
            own = _kept_for(rules, kept, row, seat)
            _observe(rules, state, seat, stale[row].of[seat], own, scratch.narrow, to_floats, observations[row])
            stale[row].of[seat] = 0
    return faulty
