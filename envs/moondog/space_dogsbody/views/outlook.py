"""The map and the cards as seen from one ship."""

from moondog.kit import Array, Record, UInt8, bits, copy_capped, rule, sized, table
from moondog.space_dogsbody.model.components import TILES
from moondog.space_dogsbody.model.sector import ALL_SPACES, SPACES, offset
from moondog.space_dogsbody.model.state import Ship, State
from moondog.space_dogsbody.views.bearings import NOWHERE
from moondog.space_dogsbody.views.faces import NO_TILE, CardFace, tile_set
from moondog.space_dogsbody.views.layout import Bearing, CardView


class Outlook(Record):
    space: int
    tiles: int  # on board, as `tile_set` gives them
    places: Array[UInt8] = sized(TILES + 1)  # each tile's space, or NOWHERE


def _bearing(start: int, end: int) -> tuple[int, ...]:
    # The jump makes the way to go stand out, even for a place next door.
    east, north = offset(start, end)
    return tuple(4 + steps if steps > 0 else 1 for steps in (north, east, -north, -east)) if end < SPACES else (0,) * 4


_BEARINGS: Array[Array[Bearing]] = table(
    [[_bearing(start, end) for end in range(NOWHERE + 1)] for start in range(SPACES)], Bearing
)


@rule
def find_places(state: State, outlook: Outlook) -> None:
    copy_capped(outlook.places, state.space_of, NOWHERE)
    for space in bits(ALL_SPACES & ~state.face_up):
        outlook.places[state.tile_at[space]] = NOWHERE
    outlook.places[NO_TILE] = NOWHERE


@rule
def look_from(ship: Ship, outlook: Outlook) -> None:
    outlook.space, outlook.tiles = ship.space, tile_set(ship.resources)


@rule
def bearing_to(outlook: Outlook, space: int) -> Bearing:
    return _BEARINGS[outlook.space][space]


@rule
def bearing_to_tile(outlook: Outlook, tile: int) -> Bearing:
    return bearing_to(outlook, outlook.places[tile])


@rule
def complete_card(face: CardFace, outlook: Outlook, view: CardView) -> None:
    """Adds, to a copy of the face, what depends on the ship."""
    view.ready = face.shown.card.ready & (face.needs & ~outlook.tiles == 0)
    view.destination = bearing_to_tile(outlook, face.destination)
