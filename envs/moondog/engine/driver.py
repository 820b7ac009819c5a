"""Runs any game through its five functions, which it knows only by their addresses.

Calling by address costs a few nanoseconds. In return the engine, and a search on top of it, compile
once for all games, and a game compiles nothing but its own rules.
"""

from enum import auto

from moondog.engine.chance import Purpose, open_stream, scale
from moondog.engine.events import CHOSEN, FORCED, report
from moondog.engine.header import LEGAL_WORDS, NO_SEED, Header, nth_legal
from moondog.engine.native import bits, call, clear, clear_bytes, count_bits, mix, rule
from moondog.engine.records import Array, Names, Record, UInt8


class Reward(Names):
    WIN = auto()
    RANK = auto()
    SCORE = auto()


class Rules(Record):
    """One game with its options and components."""

    set_up: int  # (state, pack): deals onto a zeroed state whose header is filled in
    list_legal: int  # (state, pack): calls `allow` for each legal action, and changes nothing else
    apply: int  # (state, pack, action)
    observe: int  # (state, pack, seat, observation): fills in a zeroed observation
    redraw: int  # (state, pack, seat): draws anew, from state.chance, all that the seat may not know
    pack: int
    players: int
    reward: int
    actions: int
    state_bytes: int
    observation_bytes: int


@rule
def settle(rules: Rules, state: Header) -> None:
    """Lists the legal actions, taking every decision that has only one answer."""
    while True:
        clear(state.legal)
        if not state.over:
            call(rules.list_legal, state, rules.pack)
        count = 0
        for word in state.legal:
            count += count_bits(word)
        state.legal_count = count
        if count > 1 or state.over:
            return
        if count == 0:
            raise RuntimeError("a running game has no legal action: this is a fault in its rules")
        action = nth_legal(state, 0)
        report(state, FORCED, state.player, action)
        call(rules.apply, state, rules.pack, action)


@rule
def deal(rules: Rules, state: Header, seed: int, log: int = 0) -> None:
    clear_bytes(state, rules.state_bytes)
    state.seed, state.players, state.log = seed, rules.players, log
    open_stream(state.chance, seed, Purpose.DEAL)
    call(rules.set_up, state, rules.pack)
    settle(rules, state)
    state.log = 0


@rule
def next_seed(seed: int) -> int:
    """The seed of the game that follows, where games are dealt one after another."""
    return mix(seed, Purpose.NEXT_GAME)


@rule
def advance(rules: Rules, state: Header, action: int) -> None:
    """Takes a legal action and runs on to the next real decision."""
    state.decisions += 1
    report(state, CHOSEN, state.player, action)
    call(rules.apply, state, rules.pack, action)
    settle(rules, state)


@rule
def random_action(state: Header, luck: int) -> int:
    return nth_legal(state, scale(luck, state.legal_count))


@rule
def play_out(rules: Rules, state: Header, key: int) -> None:
    while not state.over:
        advance(rules, state, random_action(state, mix(key, state.decisions)))


@rule
def determinize(rules: Rules, state: Header, seat: int, seed: int) -> None:
    state.seed = NO_SEED
    open_stream(state.chance, seed, Purpose.REDRAW)
    call(rules.redraw, state, rules.pack, seat)
    # What rivals have been paid would give away their hidden scores.
    for other in range(state.players):
        if other != seat:
            state.rewarded[other] = state.scores[other]


@rule
def observe(rules: Rules, state: Header, seat: int, observation: Record) -> None:
    clear_bytes(observation, rules.observation_bytes)
    call(rules.observe, state, rules.pack, seat, observation)


@rule
def mark_legal(state: Header, masks: Array[UInt8], start: int) -> None:
    """Sets the legal actions in a zeroed mask that begins at `start`."""
    for word in range(LEGAL_WORDS):
        for bit in bits(state.legal[word]):
            masks[start + 64 * word + bit] = 1


@rule
def _standing(state: Header, seat: int) -> int:
    return 256 * state.scores[seat] + state.tie_breaks[seat]


@rule
def _rivals_ahead_and_behind(state: Header, seat: int) -> tuple[int, int]:
    ahead = behind = 0
    for other in range(state.players):
        ahead += _standing(state, other) > _standing(state, seat)
        behind += _standing(state, other) < _standing(state, seat)
    return ahead, behind


@rule
def win_payoff(state: Header, seat: int) -> float:
    """Winners share 1 and the others share -1. A running, truncated or all-tied game pays nothing."""
    if not state.over or state.truncated:
        return 0.0
    winners = 0
    for other in range(state.players):
        winners += _rivals_ahead_and_behind(state, other)[0] == 0
    if winners == state.players:
        return 0.0
    return 1 / winners if _rivals_ahead_and_behind(state, seat)[0] == 0 else -1 / (state.players - winners)


@rule
def collect_reward(rules: Rules, state: Header, seat: int) -> float:
    """What the seat has earned since it last collected."""
    if rules.reward == Reward.SCORE:
        earned = state.scores[seat] - state.rewarded[seat]
        state.rewarded[seat] = state.scores[seat]
        return earned
    if not state.over or state.truncated:
        return 0.0
    if rules.reward == Reward.WIN:
        return win_payoff(state, seat)
    ahead, behind = _rivals_ahead_and_behind(state, seat)
    return (behind - ahead) / (state.players - 1)
