"""`Definition`: a game's parts. It refuses any that do not fit together, since compiled code would trust them."""

import contextlib
import ctypes
import importlib
import itertools
import pickle
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from moondog import checks
from moondog.compiler.places import at_their_line
from moondog.compiler.records import Record, fields
from moondog.compiler.units import mistake, slots
from moondog.engine import blocks, catalogue, definition, observations
from moondog.engine.actions import Actions
from moondog.engine.definition import GOALS, GeneratedPack, P, PackSource, S, V
from moondog.engine.driver import MAX_BYTE_FEATURES
from moondog.engine.events import Events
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
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Words for the fields of events, such as {"card": CARDS}, beside any that `read_pack` gives."""
    plurals: Sequence[str] = ()
    """The nouns in its text that lose their s after a 1, such as ["points"], beside any that `read_pack` gives."""
    standard_pack: Path | None = None
    read_pack: Callable[[Entry, Mapping[str, Any]], Content[P]] | None = None
    """Without it, each field of the rules' pack is the option of that name."""
    balance: Balance | str | None = None
    policy: Path | Mapping[int, Path] | str | None = None
    training: Mapping[str, Any] | str | None = None
    """The settings of `moondog selfplay` that suit this game better than the general defaults."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or str(self.name).replace("_", " ").title())
        checks.integer("version", self.version, 0, 10**6)
        checks.integer("max_decisions", self.max_decisions, 1, 2**32 - 1)
        for part, holds, problem in itertools.chain(self._requirements(), self._requirements_of_play()):
            if not holds:
                raise ValueError(at_their_line(f"the definition of {checks.show(self.name)}: {problem}", rf"\b{part}="))
        if self.goal in GOALS.values():
            object.__setattr__(self, "goal", GOALS[self.payoff])
        for function in self.unit.provided.values():
            self._check_parameter(function, 0, self.state)
        self._check_parameter(self.observe, 3, self.observation)
        if blocks.parts_of(self.observe).blocks:
            blocks.check_sizes(self.state, self.observation)

    def _requirements(self) -> Iterator[tuple[str, object, str]]:
        """Yields a part, whether it is right, and what to say if not. Each is worked out only if those before hold."""
        named = isinstance(self.name, str) and re.fullmatch(catalogue.NAME, self.name)
        is_short = named and len(self.name) <= MAX_NAME_LENGTH
        yield "name", is_short, "a name is a short word of small letters, digits and _"
        counts = sorted(self.players) if isinstance(self.players, Sequence) else []
        whole = counts and counts == list(range(max(MIN_PLAYERS, counts[0]), min(MAX_PLAYERS, counts[-1]) + 1))
        run = f"a run of counts from {MIN_PLAYERS} to {MAX_PLAYERS}, such as (2, 3) or (4,)"
        yield "players", whole, f"players must list {run}"
        for part, parent in ("state", Header), ("observation", Record), ("actions", Actions), ("events", Events):
            kind = getattr(self, part)
            is_subclass = isinstance(kind, type) and issubclass(kind, parent)
            yield part, is_subclass, f"{part} must be a subclass of {parent.__name__}"
        taken = " and ".join(name for name, place in fields(Header).items() if fields(self.state)[name] != place)
        yield "state", not taken, f"the Header already has {taken}; use that, or choose another name"
        seen = observations.features(self.observation)
        yield "observation", seen, "an observation needs at least one field"
        small = observations.is_bytes(self.observation)
        odd = "" if small else next((each.name for each in seen if each.stored is not ctypes.c_float), "")
        alike = "an observation has nothing but floats, or nothing but bytes and bools"
        remedy = (
            f"make {odd.partition('[')[0]} of floats too, or make each float a byte, as in Annotated[kit.UInt8, 26]"
        )
        yield "observation", not odd, f"{alike}, so {remedy}"
        fits = not small or len(seen) <= MAX_BYTE_FEATURES
        yield "observation", fits, f"an observation has at most {MAX_BYTE_FEATURES:,} bytes; use floats for more"
        odd = next((each.name for each in seen if each.most not in range(1, 256)), "")
        yield "observation", not odd, f"the byte that reads as 1 must be from 1 to 255, unlike that of {odd}"
        names = self.actions.all_names()
        are_apart = 2 <= len(set(names)) == len(names) <= MAX_ACTIONS
        yield "actions", are_apart, f"it needs 2 to {MAX_ACTIONS} actions, all named apart"
        yield "phrases", not self.phrases or len(self.phrases) >= len(names), "phrases must have one for each action"
        options = [option.name for option in self.all_options]
        are_apart = len(set(options)) == len(options)
        yield "options", are_apart, f"its options need names of their own, unlike {', '.join(options)}"

    def _requirements_of_play(self) -> Iterator[tuple[str, object, str]]:
        """The same for what seats are told, and what they play for."""
        public = self.public_actions
        are_families = isinstance(public, Collection) and all(isinstance(each, self.actions) for each in public)
        yield "public_actions", are_families, "public_actions lists families of its actions, as in [Action.PLAY]"
        yield "payoff", self.payoff in ("win", "score"), f'payoff is "win" or "score", not {checks.show(self.payoff)}'
        for part in "open_choices", "perfect_recall", "zero_sum":
            yield part, isinstance(getattr(self, part), bool), f"{part} is True or False"
        for part in "score_range", "zero_sum":
            yield part, self.payoff == "score" or not getattr(self, part), f'{part} goes with payoff="score"'
        ends = (0, 1) if self.score_range is None else self.score_range
        is_pair = isinstance(ends, Sequence) and [type(end) for end in ends] == [int, int] and ends[0] < ends[1]
        yield "score_range", is_pair, "score_range is the lowest and the highest score, as in (-13, 13)"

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
        names = {**self.names, **content.names}
        plurals = (*self.plurals, *content.plurals)
        return replace(content, names=names, plurals=plurals, entries=entry.tidied()), text, entry.finish()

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
        return _unpickle, (self.apply.__module__, self.id, catalogue.file_of(self.id))


def _unpickle(module: str, id: str, file: str | None) -> Any:
    """Rules travel by name. Running their file or module lets a game that is not installed register itself."""
    if file is not None and catalogue.file_of(id) != file:
        catalogue.add_file(file)
    with contextlib.suppress(ModuleNotFoundError):
        importlib.import_module(module)
    found = catalogue.find(id)
    if found is None:
        raise ValueError(f"another process cannot find {id}: call moondog.register at the top level of a module")
    return found
