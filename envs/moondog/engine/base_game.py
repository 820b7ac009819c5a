"""`BaseGame`: a game's options, components and compiled rules. States and positions stand on it."""

import copy
import dataclasses
import functools
import hashlib
import inspect
import itertools
import json
import math
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from moondog import checks, locks
from moondog.compiler import Unit, cpu
from moondog.compiler.records import extended, size_of
from moondog.compiler.units import CHECKED
from moondog.engine import kernels, observations, pack_names
from moondog.engine.blocks import parts_of
from moondog.engine.definition import Content, Definition, PackSource
from moondog.engine.driver import Reward, Rules
from moondog.engine.entities import Entities, entities_of
from moondog.engine.events import Narrator

PackSources = PackSource | tuple[PackSource, ...]


class BaseGame:
    """All of a `Game` but the methods that make its states."""

    def __init__(
        self,
        definition: Definition[Any, Any, Any],
        options: Mapping[str, Any],
        pack_text: PackSources | None = None,
        checked: bool = CHECKED,
    ) -> None:
        """Reads the pack. `moondog.load` is the usual way to make a game.

        Args:
            definition: The game's parts.
            options: The options that differ from their defaults.
            pack_text: It stands in for the file that the option `content` names. A mixture has a text for each pack.
            checked: Whether the rules are compiled with checks of every index and integer.

        Raises:
            ValueError: An option is unknown or out of range, or the pack cannot be used.
        """
        known = {option.name: option for option in definition.all_options}
        for name in options:
            checks.one_of(f"{definition.name} option", name, known)
        self._definition = definition
        self._checked = checked
        self._linked: dict[tuple[Unit, ...], Any] = {}
        self._options = {name: option.check(options.get(name, option.default)) for name, option in known.items()}
        self._action_names = definition.actions.all_names()
        self._observation_size = len(observations.features(definition.observation))
        self._members: tuple[Any, ...] = self._open_members(pack_text)
        self._source: Any
        if self._members:
            content = self._members[0].content
            hashes = "".join(member.content_hash for member in self._members)
            self._source = tuple(member._source for member in self._members)
            self._content_hash = hashlib.sha256(hashes.encode()).hexdigest()
        else:
            assert not isinstance(pack_text, tuple)
            content, self._source, self._content_hash = definition.open_pack(self._options, pack_text)
        self._rules = self._rules_record(content.pack)
        self._content: Content[Any] = dataclasses.replace(content, pack=self._rules.pack)

    def _open_members(self, sources: PackSources | None) -> tuple[Self, ...]:
        """A game for each pack of a mixture. There are none where `content` names one pack."""
        names = pack_names.mixed(self._options["content"])
        if not names:
            return ()
        if sources is not None and not isinstance(sources, tuple):
            raise ValueError(f"content names {len(names)} packs, and there is the text of one")
        return tuple(
            type(self)(self._definition, self._options | {"content": name}, source, self._checked)
            for name, source in zip(names, sources or map(self._definition._find_pack, names), strict=True)
        )

    def _rules_record(self, first_pack: Any) -> Any:
        """The options and every pack, as one block of memory that the kernels read."""
        pack_type = type(first_pack)
        later_members = self._members[1:]
        later_packs = {"_later_packs": pack_type * len(later_members)} if later_members else {}
        scale = self.observation_scale
        rules = extended(Rules, pack=pack_type, **later_packs)(
            players=self.players,
            reward=Reward[self._options["reward"].upper()],
            pays_score=self._definition.payoff == "score",
            secret_choices=self._definition.has_secret_choices,
            actions=self.num_actions,
            max_decisions=self._definition.max_decisions,
            state_bytes=size_of(self._definition.state),
            observation_bytes=size_of(self._definition.observation),
            byte_features=0 if scale is None else len(scale),
            packs=1 + len(later_members),
            pack_bytes=size_of(pack_type),
            blocks=parts_of(self._definition.observe).table,
            pack=first_pack,
        )
        for index, member in enumerate(later_members):
            rules._later_packs[index] = member.content.pack
        if scale is not None:
            np.frombuffer(rules.scale.of, np.float32)[: len(scale)] = scale
        return rules

    @property
    def name(self) -> str:
        """The name without its version, such as "space_dogsbody"."""
        return self._definition.name

    @property
    def version(self) -> int:
        """The version of the rules, the standard pack and the spaces."""
        return self._definition.version

    @property
    def id(self) -> str:
        """The name with its version, such as "space_dogsbody-v1"."""
        return self._definition.id

    @property
    def definition(self) -> Definition[Any, Any, Any]:
        """The `kit.Definition` that the game was loaded from. It has the title, the goal and the heuristic."""
        return self._definition

    @property
    def players(self) -> int:
        """The number of seats."""
        players: int = self._options["players"]
        return players

    @property
    def options(self) -> dict[str, Any]:
        """A copy of every option, defaults included. `moondog.load(game.id, **game.options)` gives this game."""
        return copy.deepcopy(self._options)

    def with_options(self, **options: Any) -> Self:
        """Returns the same game with some options changed.

        It keeps its pack, without reading the file again, unless `content` is among the options.

        Raises:
            ValueError: An option is unknown or out of range.
        """
        source = None if "content" in options else self._source
        return type(self)(self._definition, {**self._options, **options}, source)

    def shares_states_with(self, other: "BaseGame") -> bool:
        """Returns whether a state of one game can stand in for a state of the other.

        That needs the same rules, components and options. Only `reward` and the name of the pack may differ.
        """
        return self._identity == other._identity

    @property
    def packs(self) -> tuple[Self, ...]:
        """A game for each pack that deals are drawn from. Most games have one, and that is the game itself."""
        return self._members or (self,)

    @property
    def content(self) -> Content[Any]:
        """The components as the rules read them, and their names. A mixture gives those of its first pack.

        Compiled code trusts these numbers, so do not change them.
        """
        return self._content

    @property
    def pack_text(self) -> Any:
        """The TOML text of the pack. A mixture has a tuple of texts."""
        if self._members:
            return tuple(member.pack_text for member in self._members)
        return self._definition._text_of(self._source)

    @property
    def content_hash(self) -> str:
        """The SHA-256 of what the pack means, whatever its comments, spacing and letter case."""
        return self._content_hash

    @property
    def num_actions(self) -> int:
        """The size of the action space, which is the same for all options."""
        return len(self._action_names)

    @property
    def action_names(self) -> tuple[str, ...]:
        """One fixed, readable name for each action."""
        return self._action_names

    @functools.cached_property
    def action_phrases(self) -> Mapping[str, str]:
        """The words that follow "chooses to" in a log, by the action's name. It is empty if the game has none."""
        return dict(zip(self._action_names, self._definition.phrases, strict=False))

    @property
    def observation_size(self) -> int:
        """The number of features in an observation, which is the same for all options."""
        return self._observation_size

    @property
    def observation_layout(self) -> dict[str, slice]:
        """Where each named block of features lies. The slices cover the observation."""
        shapes = self.observation_shapes
        ends = itertools.accumulate(map(math.prod, shapes.values()), initial=0)
        return {name: slice(*span) for name, span in zip(shapes, itertools.pairwise(ends), strict=True)}

    @property
    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each block of `observation_layout`."""
        return observations.shapes(self._definition.observation)

    @property
    def observation_names(self) -> tuple[str, ...]:
        """A name for each feature."""
        return tuple(feature.name for feature in observations.features(self._definition.observation))

    @property
    def observation_scale(self) -> NDArray[np.float32] | None:
        """Each float feature is exactly a byte times this, [size]. It is None for a game that writes floats."""
        return copy.copy(observations.scale(self._definition.observation))

    @property
    def entities(self) -> Mapping[str, Entities]:
        """The features, actions and links of each kind of like things, such as "sectors" or "ships".

        They are the same for all options and packs. A game that declares none has an empty mapping.
        """
        return entities_of(self._definition)

    def rules(self) -> str:
        """Returns the rules as Markdown, with this pack's components and these options.

        Raises:
            ValueError: The game mixes several packs.
        """
        definition = self._definition
        if len(self._members) > 1:
            raise ValueError(f"this game mixes {len(self._members)} packs; ask one of game.packs for its rules")
        options = ", ".join(f"`{name}={value!r}`" for name, value in self._options.items() if name != "content")
        if definition.rules is None:
            text = inspect.getdoc(inspect.getmodule(definition.apply)) or "Its author has written no rules."
        else:
            text = definition.rules(self._content, self._options)
        return f"# {definition.title}\n\nThis is `{definition.id}` with {options}.\n\n{text.strip()}\n"

    @locks.compiled
    def _kernels(self) -> Any:
        return self._link(kernels.unit)

    def _link(self, *units: Unit) -> Any:
        """The kernels of these units, running this game. It compiles them, or loads them from the cache."""
        if units not in self._linked:  # spares each step the compiler's lock
            self._linked[units] = cpu.load(*units, self._definition.unit, checked=self._checked)
        return self._linked[units]

    @functools.cached_property
    def _narrator(self) -> Narrator:
        vocabularies = {**self._content.names, "action": self._action_names}
        definition = self._definition
        public = {family + choice for family in definition.public_actions for choice in range(len(family.names))}
        return Narrator(
            definition.events, vocabularies, self._content.polish, public if definition.has_secret_choices else None
        )

    @functools.cached_property
    def _identity(self) -> tuple[Any, ...]:
        relevant = {name: value for name, value in self._options.items() if name not in ("content", "reward")}
        return self._definition, self._content_hash, json.dumps(relevant)

    def __reduce__(self) -> tuple[Any, ...]:
        # The pack travels along, since its file may not exist where the game is unpickled.
        return _unpickle, (type(self), self._definition, json.dumps(self._options), self._source)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        return f"moondog.load({self.id!r}, {options})"


@functools.lru_cache(maxsize=16)
def _unpickle(kind: type[BaseGame], definition: Definition[Any, Any, Any], options: str, source: Any) -> BaseGame:
    return kind(definition, json.loads(options), source)
