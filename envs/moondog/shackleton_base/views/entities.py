"""Which features and actions belong to each sector, slot, offer and so on."""

from moondog.kit import MAX_PLAYERS, Entity, bits
from moondog.shackleton_base.model import components, counts, crater
from moondog.shackleton_base.model.actions import Action


def _sector(sector: int) -> Entity:
    neighbours = [other for other in bits(crater.AROUND[sector]) if other != sector]
    return Entity(
        features=[f"sectors[{sector}]", f"sheets.threatened[{sector}]"],
        actions=[Action.SECTOR + sector],
        links={"corners": list(bits(crater.CORNERS_OF[sector])), "sectors": neighbours},
    )


def _corner(corner: int) -> Entity:
    sectors = [sector for sector in range(crater.SECTORS) if corner in bits(crater.CORNERS_OF[sector])]
    return Entity(features=[f"corners[{corner}]"], actions=[Action.CORNER + corner], links={"sectors": sectors})


def _slot(slot: int) -> Entity:
    """The slots at the two ends of a row share its features."""
    row = crater.ROW_OF[slot]
    return Entity(
        features=[f"slots[{slot}]", f"rows[{row}]"],
        actions=[Action.CRATER + astronaut * crater.SLOTS + slot for astronaut in range(counts.ASTRONAUTS)],
        links={"sectors": list(bits(crater.ROW_SECTORS[row]))},
    )


def _board(board: int) -> Entity:
    own_terms = ("tokens_placed", "credits", "energy", "consumption", "final_vp")
    return Entity(
        features=[
            *(f"boards[{board}].{term}" for term in own_terms),
            f"agencies[0].progress[{board}]",
            f"agencies[0].goals[{board}]",
        ],
        actions=[Action.PLACE_TOKEN + board],
    )


def _offer(board: int, offer: int) -> Entity:
    return Entity(
        features=[f"boards[{board}].offers[{offer}]"],
        actions=[Action.FUND + board * counts.OFFERS + offer],
        links={"boards": [board]},
    )


def _goal(board: int, level: int) -> Entity:
    return Entity(
        features=[f"boards[{board}].goals[{level}]"],
        actions=[Action.CLAIM + board * counts.GOAL_LEVELS + level],
        links={"boards": [board]},
    )


def _each(array: str, count: int, first_action: int) -> list[Entity]:
    """The items of an array, each with one action."""
    return [Entity([f"{array}[{index}]"], [first_action + index]) for index in range(count)]


_BOARDS = range(counts.IN_PLAY)

ENTITIES_V0 = {
    "agencies": [Entity([f"agencies[{seat}]"]) for seat in range(MAX_PLAYERS)],
    "shuttles": _each("shuttles", counts.SHUTTLES_PER_ROUND, Action.SHUTTLE),
    "sectors": [_sector(sector) for sector in range(crater.SECTORS)],
    "corners": [_corner(corner) for corner in range(crater.CORNERS)],
    "slots": [_slot(slot) for slot in range(crater.SLOTS)],
    "boards": [_board(board) for board in _BOARDS],
    "offers": [_offer(board, offer) for board in _BOARDS for offer in range(counts.OFFERS)],
    "goals": [_goal(board, level) for board in _BOARDS for level in range(counts.GOAL_LEVELS)],
    "contracts": _each("sheets.contracts", components.OPEN_CONTRACTS, Action.HAND_IN),
}

ENTITIES = ENTITIES_V0 | {
    "technologies": _each("sheets.technologies", components.TECHNOLOGIES, Action.DEVELOP),
    "berths": [
        Entity([f"sheets.berths[{berth}]"], [Action.MOVE_TO_BERTH + berth, Action.CREW + berth])
        for berth in range(components.BERTHS)
    ],
}
