"""The entry points of `Positions` and `Batch`, on any device. They release the GIL, and trust all but the actions.

Arrays of numbers arrive flat, and masks arrive zeroed. A row is flagged if its game has a fault, unless the kernel says
otherwise. Where a kernel takes `rows`, they pick games out of `states`, and the other arrays have an entry for each of
those. No rows at all stand for every game.
"""

from moondog.compiler import Unit, copy_bytes, mix, rule
from moondog.compiler.records import Array, Float64, Record, UInt8
from moondog.engine import driver
from moondog.engine.driver import Rules
from moondog.engine.header import Header, is_legal, rng_key_of
from moondog.engine.kernels import Ints, States

NEXT = -1  # in place of a key: the game that follows the row's last one
SKIP = -1  # in place of an action
NOBODY = -1  # in place of a seat, once the game is over

unit = Unit("positions")
_kernel = unit.kernel(by_row=True, parallel=True)


class Refusals(Record):
    """The illegal actions that a row has been given on a device, until somebody asks."""

    count: int
    first: int


@rule
def row_at(rows: Ints, index: int) -> int:
    return rows[index] if len(rows) > 0 else index


@rule
def _decider(state: Header) -> int:
    return NOBODY if state.over else state.player


@rule
def seat_for(row: int, state: Header, seats: Ints) -> int:
    """Without any seats, each row's is whoever decides."""
    return seats[row] if len(seats) > 0 else _decider(state)


@rule
def _takes(row: int, rules: Rules, state: Header, action: int, refusals: Array[Refusals]) -> bool:
    if is_legal(state, action):
        driver.advance(rules, state, action)
        return True
    if refusals[row].count == 0:
        refusals[row].first = action
    refusals[row].count += 1
    return False


@_kernel
def deal(row: int, rules: Rules, states: States, chosen: Array[bool], key: int) -> bool:
    state = states[row]
    if chosen[row]:
        driver.deal(rules, state, driver.next_seed(state.seed) if key == NEXT else mix(key, row))
    return state.fault != 0


@_kernel
def deal_from_seeds(index: int, rules: Rules, states: States, rows: Ints, seeds: Ints) -> bool:
    state = states[row_at(rows, index)]
    driver.deal(rules, state, seeds[index])
    return state.fault != 0


@_kernel
def find_illegal(index: int, rules: Rules, states: States, rows: Ints, actions: Ints, may_skip: bool) -> bool:
    """Flags the illegal actions."""
    return not (is_legal(states[row_at(rows, index)], actions[index]) or (may_skip and actions[index] == SKIP))


@_kernel
def step(index: int, rules: Rules, states: States, rows: Ints, actions: Ints, refusals: Array[Refusals]) -> bool:
    row = row_at(rows, index)
    if actions[index] == SKIP:
        return False
    return _takes(row, rules, states[row], actions[index], refusals) and states[row].fault != 0


@_kernel
def determinize(
    index: int, rules: Rules, states: States, rows: Ints, seats: Ints, seeds: Ints, key: int, copies: States
) -> None:
    """Without any seeds, each row's comes from the key."""
    state = copies[index]
    copy_bytes(state, states[row_at(rows, index)], rules.state_bytes)
    seat = seat_for(index, state, seats)
    if seat != NOBODY:
        driver.determinize(rules, state, seat, seeds[index] if len(seeds) > 0 else mix(key, index))


@_kernel
def observe_on_zeros(
    index: int, rules: Rules, states: States, rows: Ints, seats: Ints, observations: Array[Record]
) -> None:
    """A GPU clears and widens a whole array much faster than each thread would its own row."""
    state = states[row_at(rows, index)]
    seat = seat_for(index, state, seats)
    if seat != NOBODY:
        driver.write_observation(rules, state, seat, observations[index])


@_kernel
def mark_legal(index: int, rules: Rules, states: States, rows: Ints, masks: Array[UInt8]) -> None:
    driver.mark_legal(rules, states[row_at(rows, index)], masks, index)


@_kernel
def collect_rewards(index: int, rules: Rules, states: States, rows: Ints, seats: Ints, rewards: Array[Float64]) -> None:
    rewards[index] = driver.collect_reward(rules, states[row_at(rows, index)], seats[index])


@_kernel
def copy_before_restart(
    row: int, rules: Rules, states: States, finals: States, ended: Array[bool], copies: States
) -> None:
    if ended[row]:
        copy_bytes(copies[row], finals[row], rules.state_bytes)
    else:
        copy_bytes(copies[row], states[row], rules.state_bytes)


@_kernel
def read_rng_keys(row: int, rules: Rules, states: States, keys: Ints) -> None:
    keys[row] = rng_key_of(states[row])


@_kernel
def read_players(row: int, rules: Rules, states: States, players: Ints) -> None:
    players[row] = _decider(states[row])


@_kernel
def read_scores(row: int, rules: Rules, states: States, scores: Ints) -> None:
    for seat in range(rules.players):
        scores[row * rules.players + seat] = states[row].scores[seat]


@_kernel
def read_returns(row: int, rules: Rules, states: States, returns: Array[Float64]) -> None:
    for seat in range(rules.players):
        returns[row * rules.players + seat] = driver.payoff(rules, states[row], seat)


@_kernel
def read_keys(row: int, rules: Rules, states: States, keys: Ints) -> None:
    keys[row] = driver.key_of(rules, states[row])


@_kernel
@rule
def step_and_restart(
    row: int,
    rules: Rules,
    states: States,
    finals: States,
    actions: Ints,
    refusals: Array[Refusals],
    players: Ints,
    rewards: Array[float],
    terminated: Array[bool],
    truncated: Array[bool],
) -> bool:
    state = states[row]
    taken = _takes(row, rules, state, actions[row], refusals)
    for seat in range(rules.players):
        rewards[row * rules.players + seat] = driver.collect_reward(rules, state, seat) if taken else 0.0
    terminated[row] = driver.is_decided(state)
    truncated[row] = state.over and not terminated[row]
    if state.over and not state.fault:
        copy_bytes(finals[row], state, rules.state_bytes)
        driver.deal(rules, state, driver.next_seed(state.seed))
    players[row] = state.player
    return state.fault != 0


_CPU_ONLY = (deal_from_seeds, find_illegal, collect_rewards)
ON_DEVICES = [kernel for kernel in unit.kernels if kernel.function not in _CPU_ONLY]
