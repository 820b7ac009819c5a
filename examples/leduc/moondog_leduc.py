"""Leduc hold'em, the small poker of Southey and others (2005), for two players.

The deck has two jacks, two queens and two kings. Each player antes one chip and is dealt one card. After a round of
betting one more card is turned up, and a second round follows. Player 0 begins both. A raise is of two chips in the
first round and four in the second, and a round has at most two. A pair wins the pot, or else the higher card.
"""

from typing import Any

import moondog
from moondog import kit

CARDS = ("jack", "queen", "king")
RANKS = len(CARDS)
ROUNDS = 2
MOST_RAISES = 2  # in a round
MOST_MOVES = 4  # in a round: a check, two raises and a call
MOST_CHIPS = 13  # that one player can stake


class State(kit.Header):
    deck: kit.Array[kit.UInt8] = kit.sized(RANKS)  # how many of each rank are left
    cards: kit.Array[kit.UInt8] = kit.sized(2)
    board: kit.UInt8  # the card that is turned up for the second round
    stakes: kit.Array[kit.UInt8] = kit.sized(2)
    round: kit.UInt8
    moves: kit.Array[kit.UInt8] = kit.sized(ROUNDS)
    raised: kit.Array[kit.Array[bool]] = kit.sized(ROUNDS, MOST_MOVES)  # whether each move was a raise
    shown: bool


class Observation(kit.Record):
    card: kit.Array[bool] = kit.sized(RANKS)
    board: kit.Array[bool] = kit.sized(RANKS)
    calls: kit.Array[kit.Array[bool]] = kit.sized(ROUNDS, MOST_MOVES)
    raises: kit.Array[kit.Array[bool]] = kit.sized(ROUNDS, MOST_MOVES)
    second_seat: bool


class Action(kit.Actions):
    FOLD = "fold"
    CALL = "call"  # with nothing to call, it is a check
    RAISE = "raise"


class Event(kit.Events):
    DEALT = "{seat} is dealt a {card}", True
    TURNED = "The board is a {card}"
    SHOWS = "{seat} shows a {card}"


@kit.rule
def draw(state: State) -> int:
    card = kit.weighted(state.chance, state.deck)
    state.deck[card] -= 1
    return card


def set_up(state: State, pack: kit.Record) -> None:
    for rank in range(RANKS):
        state.deck[rank] = 2
    for seat in range(2):
        state.stakes[seat] = 1
        state.cards[seat] = draw(state)
        kit.report(state, Event.DEALT, seat, state.cards[seat])


def list_legal(state: State, pack: kit.Record) -> None:
    kit.allow(state, Action.CALL)
    if state.stakes[state.player] < max(state.stakes):
        kit.allow(state, Action.FOLD)
    if sum(state.raised[state.round]) < MOST_RAISES:
        kit.allow(state, Action.RAISE)


@kit.rule
def pay(state: State, winner: int) -> None:
    loser = 1 - winner
    state.scores[winner] = state.stakes[loser]
    state.scores[loser] = -state.stakes[loser]


@kit.rule
def strength(state: State, seat: int) -> int:
    return RANKS if state.cards[seat] == state.board else state.cards[seat]


@kit.rule
def show_down(state: State) -> None:
    state.shown = True
    state.over = True
    for seat in range(2):
        kit.report(state, Event.SHOWS, seat, state.cards[seat])
        if strength(state, seat) > strength(state, 1 - seat):
            pay(state, seat)


def apply(state: State, pack: kit.Record, action: int) -> None:
    seat = state.player
    if action == Action.FOLD:
        pay(state, 1 - seat)
        state.over = True
        return
    move = state.moves[state.round]
    state.moves[state.round] += 1
    state.stakes[seat] = max(state.stakes)
    state.player = 1 - seat
    if action == Action.RAISE:
        state.raised[state.round][move] = True
        state.stakes[seat] += 2 if state.round == 0 else 4
    elif move > 0 and state.round == 0:
        state.round = 1
        state.player = 0
        state.board = draw(state)
        kit.report(state, Event.TURNED, kit.NOBODY, state.board)
    elif move > 0:
        show_down(state)


def observe(state: State, pack: kit.Record, seat: int, seen: Observation) -> None:
    seen.card[state.cards[seat]] = True
    seen.board[state.board] = state.round == 1
    seen.raises = state.raised
    for each in range(ROUNDS):
        for move in range(state.moves[each]):
            seen.calls[each][move] = not state.raised[each][move]
    seen.second_seat = seat == 1


def redraw(state: State, pack: kit.Record, seat: int) -> None:
    """The rival's card goes back into the deck, and is drawn again."""
    if not state.shown:
        state.deck[state.cards[1 - seat]] += 1
        state.cards[1 - seat] = draw(state)


def to_dict(state: State, content: kit.Content[kit.Record], viewer: int | None) -> dict[str, Any]:
    cards = [CARDS[state.cards[seat]] if state.shown or viewer in (None, seat) else "?" for seat in range(2)]
    return {"cards": cards, "board": CARDS[state.board] if state.round == 1 else "?", "stakes": list(state.stakes)}


LEDUC = kit.Definition(
    name="leduc",
    players=(2,),
    state=State,
    observation=Observation,
    actions=Action,
    events=Event,
    names={"card": CARDS},
    set_up=set_up,
    list_legal=list_legal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    to_dict=to_dict,
    public_actions=[Action.FOLD, Action.CALL, Action.RAISE],
    payoff="score",
    score_range=(-MOST_CHIPS, MOST_CHIPS),
    zero_sum=True,
    perfect_recall=True,
)
moondog.register(LEDUC)
