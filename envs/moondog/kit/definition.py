"""`Definition`: a game's parts. It refuses any that do not fit together, since compiled code would trust them."""

import contextlib
import ctypes
import importlib
import pickle
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from moondog import checks
from moondog.compiler.records import Record, fields
from moondog.compiler.units import mistake, slots
from moondog.engine import blocks, catalogue, definition, observations
from moondog.engine.actions import Actions
from moondog.engine.definition import GeneratedPack, P, PackSource, S, V
from moondog.engine.driver import MAX_BYTE_FEATURES
from moondog.engine.header import MAX_ACTIONS, MAX_PLAYERS, MIN_PLAYERS, Header
from moondog.engine.pack_names import STANDARD, seeds_of
from moondog.kit import plain
from moondog.kit.facts import Balance
from moondog.kit.families import Vary, generated_tables, generated_text
from moondog.kit.wording import singulars
from moondog.storage import headers
from moondog.storage.files import read_text
from moondog.storage.packs import MAX_NAME_LENGTH, Entry, read_pack_text


@dataclass(frozen=True)
class Content(definition.Content[P]):
    """A pack, read for one set of options: the numbers for the rules, and the names for the text."""

    plurals: Sequence[str] = ()
    """The nouns in the game's text that lose their s after a 1."""
    entries: Mapping[str, Any] = field(default_factory=dict)
    """Filled in by the kit: the pack's tables, with each key and choice spelt as its reader spells it."""

    def polish(self, text: str) -> str:
        return singulars(text, self.plurals)


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition(definition.Definition[S, P, V]):
    """All the parts of one version of a game, for `moondog.register`.

    Only `name`, the three types and the first four rules are needed. It raises ValueError or `RuleError` for parts that
    do not fit together.
    """

    to_text: Callable[[dict[str, Any]], str] = plain.to_text
    to_svg: Callable[[dict[str, Any]], str] = plain.to_svg
    standard_pack: Path | None = None
    read_pack: Callable[[Entry, Mapping[str, Any]], Content[P]] | None = None
    """Without it, each field of the rules' pack is the option of that name."""
    balance: Balance | str | None = None
    policy: Path | str | None = None
    training: Mapping[str, Any] | str | None = None
    """The settings of `moondog selfplay` that suit this game better than the general defaults."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or str(self.name).replace("_", " ").title())
        checks.integer("version", self.version, 0, 10**6)
        checks.integer("max_decisions", self.max_decisions, 1, 2**32 - 1)
        for holds, problem in self._requirements():
            if not holds:
                raise ValueError(f"the definition of {checks.show(self.name)}: {problem}")
        for function in self.unit.provided.values():
            self._check_parameter(function, 0, self.state)
        self._check_parameter(self.observe, 3, self.observation)
        if blocks.parts_of(self.observe).blocks:
            blocks.check_sizes(self.state, self.observation)

    def _requirements(self) -> Any:
        """Each is worked out only if those before it hold."""
        named = isinstance(self.name, str) and re.fullmatch(catalogue.NAME, self.name)
        yield named and len(self.name) <= MAX_NAME_LENGTH, "a name is a short word of small letters, digits and _"
        counts = sorted(self.players) if isinstance(self.players, Sequence) else []
        whole = counts and counts == list(range(max(MIN_PLAYERS, counts[0]), min(MAX_PLAYERS, counts[-1]) + 1))
        yield whole, f"players must list a run of counts from {MIN_PLAYERS} to {MAX_PLAYERS}, such as (2, 3)"
        for part, parent in ("state", Header), ("observation", Record), ("actions", Actions):
            kind = getattr(self, part)
            yield isinstance(kind, type) and issubclass(kind, parent), f"{part} must be a subclass of {parent.__name__}"
        taken = [name for name, place in fields(Header).items() if fields(self.state)[name] != place]
        yield not taken, f"the Header already has {' and '.join(taken)}; use that, or choose another name"
        seen = observations.features(self.observation)
        small = observations.is_bytes(self.observation)
        alike = seen and (small or all(each.stored is ctypes.c_float for each in seen))
        yield alike, "an observation has nothing but floats, or nothing but bytes and bools"
        yield not small or len(seen) <= MAX_BYTE_FEATURES, f"an observation has at most {MAX_BYTE_FEATURES:,} bytes"
        yield all(each.most in range(1, 256) for each in seen), "the byte that reads as 1 must be from 1 to 255"
        names = self.actions.all_names()
        yield 2 <= len(set(names)) == len(names) <= MAX_ACTIONS, f"it needs 2 to {MAX_ACTIONS} actions, all named apart"
        yield not self.phrases or len(self.phrases) >= len(names), "phrases must have one for each action"
        options = [option.name for option in self.all_options]
        yield len(set(options)) == len(options), f"its options need names of their own, unlike {', '.join(options)}"

    @staticmethod
    def _check_parameter(function: Callable[..., Any], index: int, given: type) -> None:
        if not issubclass(given, wanted := slots(function)[index].stored):
            raise mistake(function, f"it is given a {given.__name__}, but is annotated to take a {wanted.__name__}")

    @property
    def standard_text(self) -> str:
        """The TOML text of the standard pack."""
        if self.standard_pack is not None:
            return read_text(self.standard_pack)
        return f'format = {headers.format_of("pack")}\ngame = "{self.name}"\nversion = {self.version}\n'

    def open_pack(self, options: Mapping[str, Any], text: PackSource | None) -> tuple[Content[P], PackSource, str]:
        text = self._text_of(self._find_pack(options["content"])) if text is None else text
        given = text if isinstance(text, str) else generated_tables(text, self._vary)
        entry = Entry.parse(given, options["content"], self.name, self.version)
        content = self.read_pack(entry, options) if self.read_pack else Content(self._pack_of(options))
        heuristic = [] if self.heuristic is None or isinstance(self.heuristic, str) else [self.heuristic.rate]
        for function in (*self.unit.provided.values(), *heuristic):
            self._check_parameter(function, 1, type(content.pack))
        return replace(content, entries=entry.tidied()), text, entry.finish()

    def _find_pack(self, name: str) -> PackSource:
        seeds = seeds_of(name)
        if seeds is None:
            return self.standard_text if name == STANDARD else read_pack_text(name)
        return GeneratedPack(sys.intern(self.standard_text), seeds[0])  # the packs of a mixture share one text

    def _text_of(self, source: PackSource) -> str:
        return source if isinstance(source, str) else generated_text(source, self._vary)

    @property
    def _vary(self) -> Vary:
        if self.vary_pack is None:
            raise ValueError(f"{self.id} has no generated packs, since its definition has no vary_pack")
        return self.vary_pack

    def _pack_of(self, options: Mapping[str, Any]) -> Any:
        kind = max((slots(each)[1].stored for each in self.unit.provided.values()), key=ctypes.sizeof)
        pack = kind()
        for name in fields(kind):
            if name not in options:
                raise mistake(self.set_up, f"the pack's {name} is no option, so the game needs a read_pack")
            setattr(pack, name, options[name])
            if getattr(pack, name) != options[name] and isinstance(options[name], int):
                raise ValueError(f"{name}={options[name]} does not fit its field in {kind.__name__}")
        return pack

    def __reduce__(self) -> tuple[Any, ...]:
        if catalogue.find(self.id) is not self:
            raise pickle.PicklingError(f"this is not the registered {self.id}; load the game again")
        return _unpickle, (self.apply.__module__, self.id)


def _unpickle(module: str, id: str) -> Any:
    """Rules travel by name. Importing their module lets a game that is not installed register itself."""
    with contextlib.suppress(ModuleNotFoundError):
        importlib.import_module(module)
    found = catalogue.find(id)
    if found is None:
        raise ValueError(f"another process cannot find {id}: call moondog.register at the top level of a module")
    return found
