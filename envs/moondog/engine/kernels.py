"""The entry points of `State`. They trust their arguments, which callers check first."""

from moondog.compiler import Unit, copy_bytes, mix
from moondog.compiler.records import Array, Record, UInt8
from moondog.engine import driver
from moondog.engine.driver import Rules
from moondog.engine.header import Header, is_legal, nth_legal

States = Array[Header]
Ints = Array[int]

unit = Unit("engine")


@unit.kernel()
def deal(rules: Rules, state: Header, seed: int) -> bool:
    driver.deal(rules, state, seed)
    return not state.fault


@unit.kernel()
def finish_deal(rules: Rules, state: Header, argument: int) -> bool:
    """Deals onto a state that has only its header. It ignores `argument`, which lets it be called as `step` is."""
    driver.finish_deal(rules, state)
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
def write_blocks(rules: Rules, state: Header, seat: int, stale: int, observation: Record) -> None:
    driver.write_blocks(state, driver.pack_of(rules, state), seat, stale, observation)


@unit.kernel()
def write_mask(rules: Rules, state: Header, seat: int, mask: Array[UInt8]) -> None:
    driver.write_mask(rules, state, seat, mask, 0)


@unit.kernel()
def payoff(rules: Rules, state: Header, seat: int) -> float:
    return driver.payoff(rules, state, seat)


@unit.kernel()
def collect_reward(rules: Rules, state: Header, seat: int) -> float:
    return driver.collect_reward(rules, state, seat)


@unit.kernel()
def determinize(rules: Rules, state: Header, seat: int, seed: int) -> None:
    driver.determinize(rules, state, seat, seed)


@unit.kernel()
def key_of(rules: Rules, state: Header) -> int:
    return driver.key_of(rules, state)


@unit.kernel()
def redraw_each(rules: Rules, state: Header, worlds: States) -> None:
    """Fills the worlds with copies of a state, each determinized for its decider with a fixed seed."""
    for row in range(len(worlds)):
        copy_bytes(worlds[row], state, rules.state_bytes)
        driver.determinize(rules, worlds[row], state.player, row)


@unit.kernel()
def take_alone(rules: Rules, worlds: States, action: int) -> int:
    """Gives the action that is then forced on one seat in every world, or -1."""
    forced = -1
    is_alike = True
    for row in range(len(worlds)):
        world = worlds[row]
        driver.take_alone(rules, world, action)
        own = nth_legal(world, 0) if world.legal_count == 1 else -1
        forced = own if row == 0 else forced
        is_alike = is_alike and own == forced and world.player == worlds[0].player
    return forced if is_alike else -1


@unit.kernel()
def settle_each(rules: Rules, worlds: States) -> None:
    for row in range(len(worlds)):
        driver.settle(rules, worlds[row])


@unit.kernel()
def known_keys(rules: Rules, worlds: States, scratch: Header, seat: int, keys: Ints) -> None:
    """Hashes all that a seat knows of each world."""
    for row in range(len(worlds)):
        copy_bytes(scratch, worlds[row], rules.state_bytes)
        driver.determinize(rules, scratch, seat, 0)
        keys[row] = driver.key_of(rules, scratch)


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
            returns[game * state.players + seat] = driver.payoff(rules, state, seat)
