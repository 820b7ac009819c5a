"""Whist with two suits of six cards, and no trumps. Seats 0 and 2 play against seats 1 and 3, a point a trick."""

from moondog import kit

RANKS = 6
CARDS = 2 * RANKS
SUIT = (1 << RANKS) - 1


class State(kit.Header):
    hands: kit.Array[kit.UInt16] = kit.sized(4)
    played: kit.UInt16
    in_trick: kit.UInt8
    best: kit.UInt8
    taker: kit.UInt8


class Observation(kit.Record):
    hand: kit.Array[bool] = kit.sized(CARDS)
    played: kit.Array[bool] = kit.sized(CARDS)
    best: kit.Array[bool] = kit.sized(CARDS)
    partner_takes: bool


class Action(kit.Actions):
    PLAY = "play {1}{0}", "DS", range(2, 2 + RANKS)


@kit.rule
def deal(state: State, cards: int, seat: int, count: int) -> int:
    """Gives a seat so many of these cards, and returns the others."""
    state.hands[seat] = kit.sample_bits(state.chance, cards, count)
    return cards & ~state.hands[seat]


def set_up(state: State, pack: kit.Record) -> None:
    left = (1 << CARDS) - 1
    for seat in range(4):
        left = deal(state, left, seat, CARDS // 4)


def list_legal(state: State, pack: kit.Record) -> None:
    hand = state.hands[state.player]
    following = hand & SUIT << RANKS * (state.best // RANKS) if state.in_trick else 0
    kit.allow_each(state, Action.PLAY, following if following else hand)


def apply(state: State, pack: kit.Record, action: int) -> None:
    state.hands[state.player] ^= 1 << action
    state.played |= 1 << action
    if state.in_trick == 0 or (action // RANKS == state.best // RANKS and action > state.best):
        state.best = action
        state.taker = state.player
    state.in_trick = (state.in_trick + 1) % 4
    state.player = kit.seat_after(state, state.player, 1)
    if state.in_trick == 0:
        state.player = state.taker
        state.scores[state.taker] += 1
        state.scores[state.taker ^ 2] += 1
        state.over = not any(state.hands)


def observe(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:
    for card in range(CARDS):
        seen.hand[card] = kit.has(state.hands[seat], card)
        seen.played[card] = kit.has(state.played, card)
    seen.best[state.best] = state.in_trick > 0
    seen.partner_takes = state.in_trick > 0 and state.taker == seat ^ 2


def redraw(state: State, pack: kit.Record, seat: int) -> None:
    left = sum(state.hands) - state.hands[seat]
    for other in range(4):
        if other != seat:
            left = deal(state, left, other, kit.count_bits(state.hands[other]))


GAME = kit.Definition(
    name="tricks",
    players=(4,),
    state=State,
    observation=Observation,
    actions=Action,
    set_up=set_up,
    list_legal=list_legal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    public_actions=[Action.PLAY],
)
