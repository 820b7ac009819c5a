"""Which features and actions belong to each ship, space, offer and so on."""

from moondog.kit import MAX_PLAYERS, Entity
from moondog.space_dogsbody.model import components
from moondog.space_dogsbody.model.actions import GOODS, Action
from moondog.space_dogsbody.model.sector import Direction

_RIVALS = range(MAX_PLAYERS - 1)
_MISSIONS = range(components.MAX_MISSIONS)
_OFFERS = range(components.MAX_OFFERS)
_UPGRADES = range(components.UPGRADES)


def _aimed(index: int, *families: Action) -> list[int]:
    return [family + index for family in families]


def _flights(direction: int) -> list[int]:
    return _aimed(direction, Action.MOVE, Action.BOOST, Action.STEER_RAIDER)


def _thefts(rival: int) -> list[int]:
    return [Action.STEAL + rival * GOODS + good for good in range(GOODS)]


def _jobs(mission: int) -> list[int]:
    return _aimed(mission, Action.FULFIL, Action.REHOUSE, Action.DISCARD_JOB)


def _refits(upgrade: int) -> list[int]:
    return _aimed(upgrade, Action.INSTALL, Action.SACRIFICE)


def _space(direction: int, name: str) -> Entity:
    """A space next to the viewer's ship. It has every bearing's steps that way, which tell what it leads to."""
    return Entity([f"exits[{direction}]", f"*.{name}"], _flights(direction))


def _resource(resource: int) -> Entity:
    arrays = ("ship.resources", "here.resources", "ship.missions*.needs", "places.*.prices", "places.*.stock", "*.cost")
    families = (Action.MINE, Action.LOOT, Action.BUY, Action.SELL, Action.PAY, Action.DISCARD_RESOURCE)
    return Entity([f"{array}[{resource}]" for array in arrays], _aimed(resource, *families))


ENTITIES = {
    "ships": [Entity(["ship"]), *(Entity([f"rivals[{rival}].ship"]) for rival in _RIVALS)],
    "rivals": [Entity([f"rivals[{rival}].place"], _thefts(rival), {"ships": [1 + rival]}) for rival in _RIVALS],
    "spaces": [_space(direction, name) for direction, name in enumerate(Direction.labels())],
    "resources": [_resource(resource) for resource in range(components.RESOURCES)],
    "offers": [Entity([f"here.offers[{offer}]"], [Action.COLLECT + offer]) for offer in _OFFERS],
    "missions": [Entity([f"ship.missions[{mission}]"], _jobs(mission)) for mission in _MISSIONS],
    "upgrades": [Entity([f"upgrades[{each}]", f"ship.upgrades[{each}]"], _refits(each)) for each in _UPGRADES],
}

ENTITIES_V0 = {
    "ships": [Entity([f"ships[{seat}]"]) for seat in range(MAX_PLAYERS)],
    "rivals": [Entity([f"ships[{1 + rival}].place"], _thefts(rival), {"ships": [1 + rival]}) for rival in _RIVALS],
    "spaces": [Entity([f"exits[{direction}]"], _flights(direction)) for direction in range(len(Direction))],
    "offers": [Entity([f"offers[{offer}]"], [Action.COLLECT + offer]) for offer in _OFFERS],
    "missions": [Entity([f"missions[{each}]", f"ships[0].missions[{each}]"], _jobs(each)) for each in _MISSIONS],
    "upgrades": [Entity([f"upgrades[{each}]", f"ships[0].upgrades[{each}]"], _refits(each)) for each in _UPGRADES],
}
