"""Redrawing what a player may not know."""

from moondog.kit import Array, Record, UInt8, below, bits, local, reshuffle, rule, sized
from moondog.space_dogsbody.model.components import Pack
from moondog.space_dogsbody.model.sector import ALL_SPACES, SPACES
from moondog.space_dogsbody.model.state import State
from moondog.space_dogsbody.rules.money import count_money

LARGEST_GUESSED_DEPOSIT = 20


class _TileStack(Record):
    tiles: Array[UInt8] = sized(SPACES)


@rule
def redraw(state: State, pack: Pack, viewer: int) -> None:
    _redraw_face_down_tiles(state)
    reshuffle(state.chance, state.deck, 0, state.deck_size)
    for seat in range(state.players):
        if seat != viewer:
            ship = state.ships[seat]
            ship.bank = ship.known_bank
            for _ in range(ship.deposits):
                ship.bank += 1 + below(state.chance, LARGEST_GUESSED_DEPOSIT)
    count_money(state)


@rule
def _redraw_face_down_tiles(state: State) -> None:
    face_down = ALL_SPACES & ~state.face_up
    stack, count = local(_TileStack), 0
    for space in bits(face_down):
        stack.tiles[count] = state.tile_at[space]
        count += 1
    reshuffle(state.chance, stack.tiles, 0, count)
    for space in bits(face_down):
        count -= 1
        state.tile_at[space] = stack.tiles[count]
        state.space_of[stack.tiles[count]] = space
