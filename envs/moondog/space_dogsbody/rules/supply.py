"""The die, the bags and the mission deck."""

from moondog.kit import NOBODY, below, bits, report, rule, shuffle, weighted
from moondog.space_dogsbody.model.components import NONE, Pack
from moondog.space_dogsbody.model.events import Event
from moondog.space_dogsbody.model.state import State


@rule
def roll(state: State) -> int:
    number = 1 + below(state.chance, 6)
    report(state, Event.ROLL, state.player, number)
    return number


@rule
def fill_squares(state: State, pack: Pack, tile: int) -> None:
    """Puts a resource on each square of a tile and $1 on each circle."""
    printed, site = pack.tiles[tile], state.sites[tile]
    for square in range(printed.yellow_squares + printed.red_squares):
        resource = weighted(state.chance, pack.yellow_bag if square < printed.yellow_squares else pack.red_bag)
        site.resources[resource] += 1
        report(state, Event.RESOURCE_DRAWN, NOBODY, resource, tile)
    site.cash += printed.cash_circles


@rule
def discard_card(state: State, card: int) -> None:
    state.discards |= 1 << card
    report(state, Event.CARD_DISCARDED, NOBODY, card)


@rule
def form_deck(state: State, cards: int) -> None:
    for card in bits(cards):
        state.deck[state.deck_size] = card
        state.deck_size += 1
    shuffle(state.chance, state.deck, 0, state.deck_size)


@rule
def _draw_for(state: State, pack: Pack, tile: int) -> int:
    """The next card that does not end on this tile, or NONE if there is no such card."""
    reshuffled = False
    while True:
        if state.deck_size == 0:
            if reshuffled or state.discards == 0:
                return NONE
            form_deck(state, state.discards)
            state.discards = 0
            reshuffled = True
            report(state, Event.DECK_RESHUFFLED, NOBODY)
        state.deck_size -= 1
        card = state.deck[state.deck_size]
        state.deck[state.deck_size] = 0
        if pack.cards[card].destination != tile:
            report(state, Event.CARD_DRAWN, NOBODY, card, tile)
            return card
        discard_card(state, card)


@rule
def fill_offers(state: State, pack: Pack, tile: int) -> None:
    offers = state.sites[tile].offers
    for slot in range(pack.tiles[tile].mission_slots):
        if offers[slot] == NONE:
            offers[slot] = _draw_for(state, pack, tile)
