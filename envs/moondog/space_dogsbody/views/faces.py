"""What the observation shows of the components. It is worked out once, and then copied without a branch."""

from moondog.kit import Array, Content, Record, UInt8, UInt32, UInt64, bits, fill, has, lowest_bit, rule, sized, table
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.components import MAX_PRICE, RESOURCES, TILES, Card, Highlight, Pack
from moondog.space_dogsbody.model.terms import Kind, Mission
from moondog.space_dogsbody.views.layout import FEW, OfferView, UpgradeView

NO_TILE = TILES
_BITS_FOR: Array[int] = table([(1 << min(count, FEW)) - 1 for count in range(256)], UInt8)


class CardFace(Record):
    needs: UInt64  # as `tile_set` gives them
    destination: UInt8
    shown: OfferView


class UpgradeFace(Record):
    cost: UInt64
    station: UInt8


class RewardFace(Record):
    """The next reward, as seen from one space of a track. It is blank once there are no more."""

    space: UInt8
    steps: UInt8
    cash: Array[UInt8] = sized(2)  # without the first bonus, and with it


class Slot(Record):
    """A place where a mission is offered."""

    tile: UInt8
    index: UInt8


class ShownPack(Pack):
    card_faces: Array[CardFace] = sized(1 + components.MAX_CARDS_V1)  # the first is blank, for NONE
    upgrade_faces: Array[UpgradeFace] = sized(components.UPGRADES)
    shown_upgrades: Array[UpgradeView] = sized(components.UPGRADES)
    reward_faces: Array[Array[RewardFace]] = sized(components.TRACKS, 1 + components.LONGEST_TRACK)
    slots: Array[Slot] = sized(components.MAX_MISSION_SLOTS)
    slot_count: UInt8
    cards_of_kind: Array[UInt32] = sized(len(Mission))  # as bits
    cards_of_tourist: Array[UInt32] = sized(components.TOURISTS)


@rule
def tile_set(counts: Array[UInt8]) -> int:
    """A bit for each resource tile, so that what is lacking is one set less another."""
    tiles = 0
    for resource in range(RESOURCES):
        tiles |= _BITS_FOR[counts[resource]] << FEW * resource
    return tiles


def with_faces(content: Content[Pack]) -> Content[Pack]:
    pack = ShownPack.from_buffer_copy(bytes(content.pack).ljust(len(bytes(ShownPack())), b"\0"))
    for blank in pack.card_faces:
        blank.destination = NO_TILE
    for index in range(pack.card_count):
        _add_card(pack, index, pack.cards[index], pack.card_faces[1 + index])
    for upgrade, face in enumerate(pack.upgrade_faces):
        face.station = lowest_bit(pack.stations_offering[upgrade] | 1 << NO_TILE)
        for station in bits(pack.stations_offering[upgrade]):
            pack.shown_upgrades[upgrade].cost = pack.tiles[station].costs[upgrade]
        face.cost = tile_set(pack.shown_upgrades[upgrade].cost)
    for highlights, faces in zip(pack.highlights, pack.reward_faces, strict=True):
        _add_rewards(highlights, faces)
    for tile in bits(pack.tiles_with_missions):
        for index in range(pack.tiles[tile].mission_slots):
            pack.slots[pack.slot_count].tile = tile
            pack.slots[pack.slot_count].index = index
            pack.slot_count += 1
    return Content(pack, content.names)


def _add_rewards(highlights: Array[Highlight], faces: Array[RewardFace]) -> None:
    passed = 0
    for highlight in highlights:
        for space in range(passed, highlight.space):
            faces[space].space = highlight.space
            faces[space].steps = min(highlight.space - space, FEW)
            fill(faces[space].cash, [highlight.cash, min(highlight.cash + highlight.first_bonus, MAX_PRICE)])
        passed = highlight.space


def _add_card(pack: ShownPack, index: int, card: Card, face: CardFace) -> None:
    pack.cards_of_kind[card.kind] |= 1 << index
    if card.kind == Mission.TOURIST:
        pack.cards_of_tourist[card.tourist] |= 1 << index
        face.shown.tourist[card.tourist] = True
        return
    view, face.needs, face.destination = face.shown.card, tile_set(card.needs), card.destination
    view.supply, view.passenger = card.kind == Mission.SUPPLY, card.kind == Mission.PASSENGER
    view.package = card.kind in (Mission.PACKAGE, Mission.URGENT)
    view.fee, view.falls_by, view.ready = card.fee, min(card.falls_by, 5), True
    fill(view.needs, list(card.needs))
    view.to_station = has(pack.tiles_of_kind[Kind.STATION], card.destination)
