"""A game's entities: the like things, such as sectors or ships, that its features and actions are about."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from moondog import checks
from moondog.engine import observations

if TYPE_CHECKING:
    from moondog.engine.definition import Definition


@dataclass(frozen=True)
class Entity:
    """One sector, ship or the like, as a game declares it in `Definition.entities`.

    All entities of a kind must have as many features and actions as each other, in the same order.

    Attributes:
        features: Names from `Game.observation_names`. The name of a record or an array, such as "sectors[3]", stands
            for all the features in it, and `*` stands for any text.
        actions: The ids of the actions that are aimed at it.
        links: The numbers of the entities that it touches or belongs to, by the name of their kind.
    """

    features: Sequence[str]
    actions: Sequence[int] = ()
    links: Mapping[str, Sequence[int]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Entities:
    """All entities of one kind, from `Game.entities`. Its arrays are read-only.

    `observations[:, entities.features]` is [n, count, k], ready for an encoder that they share. A pointer head's
    outputs [n, count, j] belong to the logits `entities.actions`.

    Attributes:
        features: Indices into the observation, int64 [count, k]. A column is the same fact about each entity.
        actions: The actions that are aimed at each, int64 [count, j], where j may be 0.
        links: For the name of a kind, which of its entities each of these is linked to: bool [count, its count].
    """

    features: NDArray[np.int64]
    actions: NDArray[np.int64]
    links: Mapping[str, NDArray[np.bool_]]

    def __len__(self) -> int:
        return len(self.features)


@functools.cache
def entities_of(definition: "Definition[Any, Any, Any]") -> Mapping[str, Entities]:
    """Raises ValueError, naming the kind, if a declaration does not fit the observation or the actions."""
    found = {}
    for name, members in definition.entities.items():
        try:
            found[name] = _kind(definition, members)
        except ValueError as error:
            raise ValueError(f"the entities {checks.show(name)} of {definition.id}: {error}") from None
    return MappingProxyType(found)


def _kind(definition: "Definition[Any, Any, Any]", members: Sequence[Entity]) -> Entities:
    if not isinstance(members, Sequence) or not members or not all(isinstance(each, Entity) for each in members):
        raise ValueError("give a list of kit.Entity, with at least one in it")
    names = [feature.name for feature in observations.features(definition.observation)]
    last_action = len(definition.actions.all_names()) - 1
    features = [_indices(names, member.features) for member in members]
    actions = [[checks.integer("an action", each, 0, last_action) for each in member.actions] for member in members]
    links = {other: _links(definition, members, other) for member in members for other in member.links}
    return Entities(_table("features", features), _table("actions", actions), MappingProxyType(links))


def _indices(names: Sequence[str], paths: Sequence[str]) -> list[int]:
    if isinstance(paths, str) or not paths:
        raise ValueError(f"features must be a list of names, not {checks.show(paths)}")
    indices = []
    for path in paths:
        pattern = re.compile(re.escape(str(path)).replace(r"\*", ".*") + r"($|[.\[])")
        matches = [index for index, name in enumerate(names) if pattern.match(name)]
        if not matches:
            raise ValueError(f"game.observation_names has nothing named {checks.show(path)}")
        indices += matches
    return indices


def _links(definition: "Definition[Any, Any, Any]", members: Sequence[Entity], other: str) -> NDArray[np.bool_]:
    count = len(definition.entities[checks.one_of("linked kind", other, definition.entities)])
    is_linked = np.zeros((len(members), count), np.bool_)
    for row, member in zip(is_linked, members, strict=True):
        row[[checks.integer(f"a link to {other}", each, 0, count - 1) for each in member.links.get(other, ())]] = True
    is_linked.flags.writeable = False
    return is_linked


def _table(what: str, rows: list[list[int]]) -> NDArray[np.int64]:
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"all must have as many {what}, but number 0 has {len(rows[0])} and {number} has {len(row)}"
            )
    table = np.array(rows, np.int64)
    table.flags.writeable = False
    return table
