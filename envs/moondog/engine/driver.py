"""Runs any game through a few hooks, which its definition provides."""

from enum import auto

from moondog.compiler import beyond, bits, clear, clear_bytes, count_bits, further, hook, local, mix, rule, widen
from moondog.compiler.records import Array, Names, Record, UInt8, size_of, sized
from moondog.engine.chance import Purpose, open_stream, scale
from moondog.engine.events import CHOSEN, FORCED, report
from moondog.engine.header import Header, nth_legal

MAX_BYTE_FEATURES = 2048
MAX_BLOCKS = 8
ALL_BLOCKS = 2**MAX_BLOCKS - 1
MAX_STATE_WITH_BLOCKS = 4096  # bytes
LONGEST_CHAIN = 10_000  # of decisions with one answer
_HEADER_BYTES = size_of(Header)


class Reward(Names):
    WIN = auto()
    RANK = auto()
    SCORE = auto()
    MARGIN = auto()


class Fault(Names):
    """Compiled code cannot raise. It truncates the game and notes why, and the caller in Python raises."""

    NONE = auto()
    DEAD_END = auto()
    ENDLESS_CHAIN = auto()
    NO_DECISION = auto()
    NO_SUCH_SEAT = auto()
    NO_CHOICE = auto()


FAULTS: dict[int, str] = {
    Fault.DEAD_END: "a dead end: the game is not over, but no action is legal",
    Fault.ENDLESS_CHAIN: f"an endless chain: {LONGEST_CHAIN:,} decisions in a row have had only one answer",
    Fault.NO_DECISION: "the game was over before anyone had a choice",
    Fault.NO_SUCH_SEAT: "state.player is not one of the seats",
    Fault.NO_CHOICE: "the heuristic chose no action, since a rating is NaN",
}


class Bytes(Record):
    of: Array[UInt8] = sized(MAX_BYTE_FEATURES)


class _Word(Record):
    value: int


class Floats(Record):
    of: Array[float] = sized(MAX_BYTE_FEATURES)


class Blocks(Record):
    """Where the blocks of an observation lie, in bytes, and what they read."""

    count: int
    start: int  # of the span that holds them all
    size: int
    starts: Array[int] = sized(MAX_BLOCKS)
    sizes: Array[int] = sized(MAX_BLOCKS)
    readers: Array[UInt8] = sized(MAX_STATE_WITH_BLOCKS)  # of each byte of the state, as bits


class Rules(Record):
    """One game with its options. The components of each of its packs follow, in the same block of memory."""

    players: int
    reward: int
    pays_score: bool  # the payoff is the final score, and not the win
    secret_choices: bool  # a seat may not know what is legal for another
    actions: int
    max_decisions: int
    state_bytes: int
    observation_bytes: int
    byte_features: int  # 0 for a game that writes floats
    packs: int
    pack_bytes: int
    scale: Floats
    blocks: Blocks
    pack: Record


@rule
def pack_of(rules: Rules, state: Header) -> Record:
    """The components that this state is played with."""
    return further(rules.pack, state.pack_index * rules.pack_bytes)


@hook
def set_up(state: Header, pack: Record) -> None:
    """Deals onto a zeroed state whose header is filled in."""


@hook
def list_legal(state: Header, pack: Record) -> None:
    """Calls `allow` for each legal action, and changes nothing else."""


@hook
def apply(state: Header, pack: Record, action: int) -> None:
    """Takes a legal action."""


@hook
def write_blocks(state: Header, pack: Record, seat: int, stale: int, observation: Record) -> None:
    """Fills in the blocks whose bits are in `stale`, which are zeroed. Most games have none."""


@hook
def complete_observation(state: Header, pack: Record, seat: int, observation: Record) -> None:
    """Completes an observation that is zeroed, but for its blocks."""


@hook
def redraw(state: Header, pack: Record, seat: int) -> None:
    """Draws anew, from `state.chance`, all that the seat may not know."""


@rule
def stop(state: Header, fault: int) -> None:
    state.over = True
    state.truncated = True
    state.fault = fault
    state.player = 0
    state.legal_count = 0
    clear(state.legal)


@rule
def _list_anew(rules: Rules, state: Header) -> None:
    clear(state.legal)
    if not state.over:
        list_legal(state, pack_of(rules, state))
    count = 0
    for word in state.legal:
        count += count_bits(word)
    state.legal_count = count
    if count == 0 and not state.over:
        stop(state, Fault.DEAD_END)


@rule
def settle(rules: Rules, state: Header) -> None:
    """Lists the legal actions, taking every decision that has only one answer."""
    for _ in range(LONGEST_CHAIN):
        if state.player >= state.players:
            return stop(state, Fault.NO_SUCH_SEAT)
        _list_anew(rules, state)
        if state.legal_count > 1 or state.over:
            return None
        action = nth_legal(state, 0)
        if rules.secret_choices:  # or the count would tell a rival which were forced
            state.decisions += 1
        report(state, FORCED, state.player, action)
        apply(state, pack_of(rules, state), action)
    return stop(state, Fault.ENDLESS_CHAIN)


@rule
def deal(rules: Rules, state: Header, seed: int) -> None:
    clear_for_deal(rules, state, seed)
    finish_deal(rules, state)


@rule
def clear_for_deal(rules: Rules, state: Header, seed: int) -> None:
    log = state.log
    clear_bytes(state, rules.state_bytes)
    state.seed = seed
    state.players = rules.players
    state.log = log
    state.pack_index = scale(mix(seed, Purpose.PACK), rules.packs)
    open_stream(state.chance, seed, Purpose.DEAL)


@rule
def finish_deal(rules: Rules, state: Header) -> None:
    set_up(state, pack_of(rules, state))
    settle(rules, state)
    if state.over and not state.fault:
        stop(state, Fault.NO_DECISION)


@rule
def next_seed(seed: int) -> int:
    """The seed of the game that follows, wherever games are dealt one after another."""
    return mix(seed, Purpose.NEXT_GAME)


@rule
def advance(rules: Rules, state: Header, action: int) -> None:
    """Takes a legal action and runs on to the next real decision."""
    state.decisions += 1
    report(state, CHOSEN, state.player, action)
    apply(state, pack_of(rules, state), action)
    if state.decisions >= rules.max_decisions and not state.over:
        state.over = state.truncated = True
    settle(rules, state)


@rule
def take_alone(rules: Rules, state: Header, action: int) -> None:
    """Takes a legal action and lists the next ones. Unlike `settle`, it does not take one that is forced."""
    apply(state, pack_of(rules, state), action)
    if state.player >= state.players:
        stop(state, Fault.NO_SUCH_SEAT)
    _list_anew(rules, state)


@rule
def random_action(state: Header, key: int) -> int:
    return nth_legal(state, scale(key, state.legal_count))


@rule
def begin_playout(rules: Rules, state: Header, seed: int, number: int) -> int:
    """Determinizes for whoever decides, and gives the key to its players' choices."""
    key = mix(mix(seed, Purpose.PLAYOUT), number)
    if not state.over:
        determinize(rules, state, state.player, key)
    return mix(key, Purpose.AGENT)


@rule
def _due(rules: Rules, state: Header, seat: int) -> int:
    """A dense reward's sum so far. The margin is summed over the rivals, so that it is a whole number."""
    if rules.reward != Reward.MARGIN:
        return state.scores[seat]
    lead = 0
    for other in range(state.players):
        lead += state.scores[seat] - state.scores[other]
    return lead


@rule
def is_decided(state: Header) -> bool:
    """Whether the game is over with a result to pay. Such a step is terminal, even where the game was cut off."""
    return state.over and (state.ranked or not state.truncated)


@rule
def determinize(rules: Rules, state: Header, seat: int, seed: int) -> None:
    """Redraws future chance, and all that the seat may not know, from a seed of 63 bits. It works in place."""
    state.seed = -1 - seed
    open_stream(state.chance, seed, Purpose.REDRAW)
    redraw(state, pack_of(rules, state), seat)
    if rules.secret_choices and seat != state.player:  # the old list would show a rival's real hand
        _list_anew(rules, state)
    # What rivals have been paid would give away their hidden scores.
    for other in range(state.players):
        if other != seat or rules.reward == Reward.MARGIN:
            state.rewarded[other] = _due(rules, state, other)


@rule
def write_observation(rules: Rules, state: Header, seat: int, observation: Record) -> None:
    """Fills in a zeroed observation, with every block written anew."""
    write_blocks(state, pack_of(rules, state), seat, ALL_BLOCKS, observation)
    complete_observation(state, pack_of(rules, state), seat, observation)


@rule
def observe(rules: Rules, state: Header, seat: int, observation: Record) -> None:
    if rules.byte_features == 0:
        clear_bytes(observation, rules.observation_bytes)
        write_observation(rules, state, seat, observation)
        return
    narrow = local(Bytes)
    write_observation(rules, state, seat, narrow)
    widen(beyond(Floats, observation, 0).of, narrow.of, rules.scale.of, rules.byte_features)


@rule
def mark_legal(rules: Rules, state: Header, masks: Array[UInt8], row: int) -> None:
    """Fills in a zeroed mask."""
    for word in range((rules.actions + 63) >> 6):
        for bit in bits(state.legal[word]):
            masks[row * rules.actions + 64 * word + bit] = 1


@rule
def write_mask(rules: Rules, state: Header, seat: int, masks: Array[UInt8], row: int) -> None:
    """It is all zero unless the seat is the one to decide."""
    start = row * rules.actions
    for action in range(start, start + rules.actions):
        masks[action] = 0
    if seat == state.player:
        mark_legal(rules, state, masks, row)


@rule
def key_of(rules: Rules, state: Header) -> int:
    """Hashes the position, but not the way to it nor the dice to come: of the header, only what the rules set."""
    key = mix(
        state.player + 8 * state.players + 64 * state.pack_index, state.over + 2 * state.truncated + 4 * state.ranked
    )
    for seat in range(state.players):
        key = mix(key, _standing(state, seat))
    for offset in range(_HEADER_BYTES, rules.state_bytes, 8):
        key ^= mix(offset, beyond(_Word, state, offset).value) << (offset >> 3 & 1)  # the shift fills the 64th bit
    return key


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
    """Winners share 1 and the others share -1. A game that is undecided or all tied pays nothing."""
    if not is_decided(state):
        return 0.0
    winners = 0
    for other in range(state.players):
        winners += _rivals_ahead_and_behind(state, other)[0] == 0
    if winners == state.players:
        return 0.0
    return 1 / winners if _rivals_ahead_and_behind(state, seat)[0] == 0 else -1 / (state.players - winners)


@rule
def payoff(rules: Rules, state: Header, seat: int) -> float:
    """What the game pays a seat in the end. It is 0 until then."""
    if rules.pays_score:
        return state.scores[seat] if state.over else 0.0
    return win_payoff(state, seat)


@rule
def collect_reward(rules: Rules, state: Header, seat: int) -> float:
    """What the seat has earned since it last collected."""
    if rules.reward == Reward.SCORE or rules.reward == Reward.MARGIN:
        earned = _due(rules, state, seat) - state.rewarded[seat]
        state.rewarded[seat] += earned
        return earned / (state.players - 1 if rules.reward == Reward.MARGIN else 1)
    if not is_decided(state):
        return 0.0
    if rules.reward == Reward.WIN:
        return win_payoff(state, seat)
    ahead, behind = _rivals_ahead_and_behind(state, seat)
    return (behind - ahead) / (state.players - 1)
