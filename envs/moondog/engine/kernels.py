"""The entry points of `State` and `Rows`. They trust their arguments: callers check them first.

Arrays of numbers arrive flat, whatever their shape. `rows` picks games out of `states`, and the other arrays then
hold one entry for each of those rows. A row is flagged if its game has a fault, unless the kernel says otherwise.
"""

import math

from moondog.compiler import Unit, copy_bytes, mix
from moondog.compiler.records import Array, Float64, Record, UInt8
from moondog.engine import driver
from moondog.engine.chance import fraction, log
from moondog.engine.driver import Rules
from moondog.engine.header import Header, is_legal, nth_legal

NEXT = -1  # in place of a seed: the game that follows the row's last one

States = Array[Header]
Ints = Array[int]

unit = Unit("engine")


@unit.kernel()
def deal(rules: Rules, state: Header, seed: int) -> bool:
    driver.deal(rules, state, seed)
    return not state.fault


@unit.kernel()
def settle(rules: Rules, state: Header) -> None:
    driver.settle(rules, state)


@unit.kernel()
def step(rules: Rules, state: Header, action: int) -> bool:
    """False after a fault, or with nothing changed if the action is not legal."""
    if not is_legal(state, action):
        return False
    driver.advance(rules, state, action)
    return not state.fault


@unit.kernel()
def observe(rules: Rules, state: Header, seat: int, observation: Record) -> None:
    driver.observe(rules, state, seat, observation)


@unit.kernel()
def write_mask(rules: Rules, state: Header, seat: int, mask: Array[UInt8]) -> None:
    driver.write_mask(rules, state, seat, mask, 0)


@unit.kernel()
def win_payoff(state: Header, seat: int) -> float:
    return driver.win_payoff(state, seat)


@unit.kernel()
def collect_reward(rules: Rules, state: Header, seat: int) -> float:
    return driver.collect_reward(rules, state, seat)


@unit.kernel()
def determinize(rules: Rules, state: Header, seat: int, seed: int) -> None:
    driver.determinize(rules, state, seat, seed)


@unit.kernel()
def key_of(rules: Rules, state: Header) -> int:
    return driver.key_of(rules, state)


@unit.kernel(parallel=True)
def playouts(rules: Rules, start: Header, state: Header, seed: int, returns: Array[float], lengths: Ints) -> None:
    """Stops at a fault, which is left in `state`."""
    for game in range(len(lengths)):
        copy_bytes(state, start, rules.state_bytes)
        key = driver.begin_playout(rules, state, seed, game)
        while not state.over:
            driver.advance(rules, state, driver.random_action(state, mix(key, state.decisions)))
        if state.fault:
            return
        lengths[game] = state.decisions - start.decisions
        for seat in range(state.players):
            returns[game * state.players + seat] = driver.win_payoff(state, seat)


@unit.kernel(by_row=True)
def deal_rows(index: int, rules: Rules, states: States, rows: Ints, seeds: Ints) -> bool:
    state = states[rows[index]]
    driver.deal(rules, state, driver.next_seed(state.seed) if seeds[index] == NEXT else seeds[index])
    return state.fault != 0


@unit.kernel(by_row=True)
def find_illegal(index: int, states: States, rows: Ints, actions: Ints) -> bool:
    return not is_legal(states[rows[index]], actions[index])


@unit.kernel(by_row=True)
def step_rows(index: int, rules: Rules, states: States, rows: Ints, actions: Ints) -> bool:
    """An illegal action flags its row too, and leaves it alone."""
    state = states[rows[index]]
    if not is_legal(state, actions[index]):
        return True
    driver.advance(rules, state, actions[index])
    return state.fault != 0


@unit.kernel(by_row=True)
def observe_rows(
    index: int, rules: Rules, states: States, rows: Ints, seats: Ints, observations: Array[Record]
) -> None:
    driver.observe(rules, states[rows[index]], seats[index], observations[index])


@unit.kernel(by_row=True)
def mask_rows(index: int, rules: Rules, states: States, rows: Ints, masks: Array[UInt8]) -> None:
    driver.write_mask(rules, states[rows[index]], states[rows[index]].player, masks, index)


@unit.kernel(by_row=True)
def collect_rows(index: int, rules: Rules, states: States, rows: Ints, seats: Ints, rewards: Array[Float64]) -> None:
    rewards[index] = driver.collect_reward(rules, states[rows[index]], seats[index])


@unit.kernel(by_row=True)
def pick_by_logits(
    index: int, states: States, rows: Ints, logits: Array[float], luck: Ints, greedy: bool, actions: Ints
) -> bool:
    """Samples a game's legal actions by their softmax. Flags it if that is not defined."""
    state, start = states[rows[index]], index * (len(logits) // len(rows))
    top = best = -math.inf
    for nth in range(state.legal_count):
        if logits[start + nth_legal(state, nth)] > top:
            top = logits[start + nth_legal(state, nth)]
    for nth in range(state.legal_count):
        action = nth_legal(state, nth)
        logit = logits[start + action] - top  # or huge logits would round the noise away
        if not logit < math.inf:
            return True
        if not greedy:  # the Gumbel-max trick
            logit -= log(-log(fraction(mix(luck[index], action))))
        if logit > best:
            best, actions[index] = logit, action
    return state.legal_count == 0


@unit.kernel(by_row=True)
def mix_each(index: int, keys: Ints, numbers: Ints, mixed: Ints) -> None:
    mixed[index] = mix(keys[index], numbers[index])
