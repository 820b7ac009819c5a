"""The engine's entry points from Python. They trust their arguments: callers check them first.

Arrays of numbers arrive flat, whatever their shape. `rows` picks games out of `states`, and the
other arrays then hold one entry for each of those rows.
"""

import math

from moondog.engine import driver
from moondog.engine.chance import Purpose, fraction
from moondog.engine.driver import Rules
from moondog.engine.header import Header, is_legal, nth_legal
from moondog.engine.native import Unit, call, clear, copy_bytes, mix, rule
from moondog.engine.records import Array, Float64, Record, UInt8

_unit = Unit("engine")

CALLER = -1  # in a seating: the seat that the environment's user plays


class Chooser(Record):
    """A compiled agent: `call(routine, rules, state, settings, luck)` gives a legal action."""

    routine: int  # 0 for an agent that is not compiled
    settings: int


@_unit.kernel
def deal(rules: Rules, state: Header, seed: int, log: int) -> None:
    driver.deal(rules, state, seed, log)


@_unit.kernel
def settle(rules: Rules, state: Header) -> None:
    driver.settle(rules, state)


@_unit.kernel
def step(rules: Rules, state: Header, action: int, log: int) -> bool:
    """False, with nothing changed, if the action is not legal."""
    if not is_legal(state, action):
        return False
    state.log = log
    driver.advance(rules, state, action)
    state.log = 0
    return True


@_unit.kernel
def observe(rules: Rules, state: Header, seat: int, observation: Record) -> None:
    driver.observe(rules, state, seat, observation)


@_unit.kernel
def mark_legal(state: Header, mask: Array[UInt8]) -> None:
    driver.mark_legal(state, mask, 0)


@_unit.kernel
def win_payoff(state: Header, seat: int) -> float:
    return driver.win_payoff(state, seat)


@_unit.kernel
def collect_reward(rules: Rules, state: Header, seat: int) -> float:
    return driver.collect_reward(rules, state, seat)


@_unit.kernel
def determinize(rules: Rules, state: Header, seat: int, seed: int) -> None:
    driver.determinize(rules, state, seat, seed)


@_unit.parallel_kernel
def playouts(
    rules: Rules, start: Header, state: Header, seed: int, returns: Array[float], decisions: Array[int]
) -> None:
    for game in range(len(decisions)):
        key = mix(mix(seed, Purpose.PLAYOUT), game)
        copy_bytes(state, start, rules.state_bytes)
        if not state.over:
            driver.determinize(rules, state, state.player, key)
            driver.play_out(rules, state, mix(key, Purpose.AGENT))
        decisions[game] = state.decisions - start.decisions
        for seat in range(state.players):
            returns[game * state.players + seat] = driver.win_payoff(state, seat)


@_unit.kernel
def mix_each(keys: Array[int], numbers: Array[int], mixed: Array[int]) -> None:
    for index in range(len(mixed)):
        mixed[index] = mix(keys[index], numbers[index])


@_unit.kernel
def deal_rows(rules: Rules, states: Array[Header], rows: Array[int], seeds: Array[int]) -> None:
    for index in range(len(rows)):
        driver.deal(rules, states[rows[index]], seeds[index])


@_unit.kernel
def first_illegal(states: Array[Header], rows: Array[int], actions: Array[int]) -> int:
    """The index of the first action that is not legal, or -1."""
    for index in range(len(rows)):
        if not is_legal(states[rows[index]], actions[index]):
            return index
    return -1


@_unit.kernel
def step_rows(rules: Rules, states: Array[Header], rows: Array[int], actions: Array[int]) -> None:
    for index in range(len(rows)):
        if not is_legal(states[rows[index]], actions[index]):
            raise RuntimeError("the game changed after its action was checked: is another thread stepping it?")
        driver.advance(rules, states[rows[index]], actions[index])


@_unit.kernel
def view_rows(
    rules: Rules,
    states: Array[Header],
    rows: Array[int],
    seats: Array[int],
    observations: Array[Record],
    masks: Array[UInt8],
) -> None:
    """A mask is all zero unless its seat is the one to decide."""
    clear(masks)
    for index in range(len(rows)):
        state = states[rows[index]]
        driver.observe(rules, state, seats[index], observations[index])
        if seats[index] == state.player:
            driver.mark_legal(state, masks, index * rules.actions)


@_unit.kernel
def mark_rows(rules: Rules, states: Array[Header], rows: Array[int], masks: Array[UInt8]) -> None:
    for index in range(len(rows)):
        driver.mark_legal(states[rows[index]], masks, index * rules.actions)


@_unit.kernel
def collect_rows(
    rules: Rules, states: Array[Header], rows: Array[int], seats: Array[int], rewards: Array[Float64]
) -> None:
    for index in range(len(rows)):
        rewards[index] = driver.collect_reward(rules, states[rows[index]], seats[index])


@_unit.parallel_kernel
def step_batch(
    rules: Rules,
    states: Array[Header],
    finals: Array[Header],
    actions: Array[int],
    observations: Array[Record],
    masks: Array[UInt8],
    players: Array[int],
    rewards: Array[float],
    terminated: Array[bool],
    truncated: Array[bool],
) -> None:
    """Steps, restarts and observes each game in one visit, while it is in the processor's cache."""
    clear(masks)
    for game in range(len(states)):
        state = states[game]
        driver.advance(rules, state, actions[game])
        for seat in range(rules.players):
            rewards[game * rules.players + seat] = driver.collect_reward(rules, state, seat)
        terminated[game] = state.over and not state.truncated
        truncated[game] = state.truncated
        if state.over:
            copy_bytes(finals[game], state, rules.state_bytes)
            driver.deal(rules, state, driver.next_seed(state.seed))
        players[game] = state.player
        driver.observe(rules, state, state.player, observations[game])
        driver.mark_legal(state, masks, game * rules.actions)


@_unit.kernel
def pick_by_logits(
    states: Array[Header],
    rows: Array[int],
    logits: Array[float],
    luck: Array[int],
    greedy: bool,
    actions: Array[int],
) -> None:
    """Samples each game's legal actions by their softmax. Gives -1 where that is not defined."""
    for index in range(len(rows)):
        state, start = states[rows[index]], index * (len(logits) // len(rows))
        top = best = -math.inf
        for nth in range(state.legal_count):
            if logits[start + nth_legal(state, nth)] > top:
                top = logits[start + nth_legal(state, nth)]
        actions[index] = -1
        for nth in range(state.legal_count):
            action = nth_legal(state, nth)
            logit = logits[start + action] - top  # or huge logits would round the noise away
            if not logit < math.inf:
                actions[index] = -1
                break
            if not greedy:  # the Gumbel-max trick
                logit -= math.log(-math.log(fraction(mix(luck[index], action))))
            if logit > best:
                best, actions[index] = logit, action


@rule
def _ask(rules: Rules, state: Header, chooser: Chooser, luck: int) -> int:
    if state.over:
        raise RuntimeError("the game ended while an agent was being asked: is another thread stepping it?")
    action = call(chooser.routine, rules, state, chooser.settings, luck)
    if not is_legal(state, action):
        raise RuntimeError("a compiled agent chose an illegal action")
    return action


@_unit.kernel
def choose_rows(
    rules: Rules,
    states: Array[Header],
    rows: Array[int],
    chooser: Chooser,
    luck: Array[int],
    actions: Array[int],
) -> None:
    for index in range(len(rows)):
        actions[index] = _ask(rules, states[rows[index]], chooser, luck[index])


@_unit.kernel
def play_compiled(
    rules: Rules,
    states: Array[Header],
    rows: Array[int],
    seating: Array[int],
    choosers: Array[Chooser],
    keys: Array[int],
) -> None:
    """Plays each game for as long as a compiled agent is to decide. `seating` and `keys` cover all games."""
    for row in rows:
        state = states[row]
        while not state.over:
            place = row * rules.players + state.player
            if seating[place] == CALLER or choosers[seating[place]].routine == 0:
                break
            luck = mix(keys[place], state.decisions)
            driver.advance(rules, state, _ask(rules, state, choosers[seating[place]], luck))
