"""What a game gives the engine."""

import functools
import importlib
import importlib.resources
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from moondog.engine.actions import Actions
from moondog.engine.events import Events
from moondog.engine.header import Header
from moondog.engine.native import Unit
from moondog.engine.packs import Entry
from moondog.engine.records import Record

S = TypeVar("S", bound=Header)
P = TypeVar("P", bound=Record)
V = TypeVar("V", bound=Record)


@dataclass(frozen=True)
class Option:
    """One of a game's own options."""

    default: Any
    check: Callable[[Any], Any]
    """Returns the value as plain JSON data, or raises ValueError."""
    help: str
    from_text: Callable[[str], Any] | None = None
    """Reads the value from a command line. None for a switch."""


@dataclass(frozen=True)
class Content(Generic[P]):
    """A pack, read for one set of options."""

    pack: P
    """The numbers, for the rules."""
    names: Mapping[str, Sequence[str]]
    """Vocabularies for text, keyed as the fields of events are."""
    plurals: Sequence[str] = ()
    """The nouns in the game's text that lose their s after a 1."""


@dataclass(frozen=True, eq=False)
class Definition(Generic[S, P, V]):
    """A game's package holds one of these as DEFINITION, and its components as standard.toml."""

    package: str
    name: str
    title: str
    version: int
    options: Mapping[str, Option]
    state: type[S]
    observation: type[V]
    actions: type[Actions]
    events: type[Events]
    read_pack: Callable[[Entry, Mapping[str, Any]], Content[P]]

    # The five compiled functions, described at `driver.Rules`.
    set_up: Callable[[S, P], None]
    list_legal: Callable[[S, P], None]
    apply: Callable[[S, P, int], None]
    observe: Callable[[S, P, int, V], None]
    redraw: Callable[[S, P, int], None]

    describe: Callable[[S, Content[P], int], str]
    to_dict: Callable[[S, Content[P], int | None], dict[str, Any]]
    to_text: Callable[[dict[str, Any]], str]
    to_svg: Callable[[dict[str, Any]], str]
    """Both work from `State.to_dict`, so they cannot show more than their viewer may know."""

    unit: Unit

    def __post_init__(self) -> None:
        for function in self.functions.values():
            self.unit.routine(function)

    @property
    def functions(self) -> dict[str, Callable[..., None]]:
        return {name: getattr(self, name) for name in ("set_up", "list_legal", "apply", "observe", "redraw")}

    @functools.cached_property
    def standard_pack(self) -> str:
        return (importlib.resources.files(self.package) / "standard.toml").read_text(encoding="utf-8")

    def __reduce__(self) -> tuple[Any, ...]:
        return definition_in, (self.package,)


def definition_in(package: str) -> Definition[Any, Any, Any]:
    definition: Definition[Any, Any, Any] = importlib.import_module(package).DEFINITION
    return definition
