"""What the engine needs of a game. Authors use the kit's subclass, which has defaults and reads packs."""

import functools
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from moondog import checks
from moondog.compiler import Unit
from moondog.compiler.records import Record
from moondog.engine import driver, pack_names
from moondog.engine.actions import Actions
from moondog.engine.blocks import parts_of
from moondog.engine.entities import Entity
from moondog.engine.events import Events
from moondog.engine.header import MAX_PLAYERS, MIN_PLAYERS, Header
from moondog.engine.heuristics import Heuristic

S = TypeVar("S", bound=Header)
P = TypeVar("P", bound=Record)
V = TypeVar("V", bound=Record)

GOALS = {
    "win": "The highest score at the end wins.",
    "score": "Your payoff is your own score at the end, whatever the others score.",
}
"""By payoff, for a game that states no goal of its own."""


@dataclass(frozen=True)
class Option:
    """One of a game's own options."""

    name: str
    default: Any
    check: Callable[[Any], Any]
    """Returns the value as plain JSON data, or raises ValueError."""
    help: str
    from_text: Callable[[str], Any] | None = None
    """Reads the value from a command line. None for a switch."""

    @classmethod
    def integer(cls, name: str, default: int, least: int, most: int, help: str) -> Self:
        """An option that is a whole number from `least` to `most`."""
        return cls(name, default, lambda value: checks.integer(name, value, least, most), help, int)

    @classmethod
    def switch(cls, name: str, help: str) -> Self:
        """An option that is True or False, and off by default."""
        return cls(name, False, lambda value: checks.flag(name, value), help)


@dataclass(frozen=True)
class Content(Generic[P]):
    """A pack, read for one set of options."""

    pack: P
    """The numbers, for the rules."""
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Vocabularies for text, keyed as the fields of events are."""

    def polish(self, text: str) -> str:
        """The last touch to any of the game's text."""
        return text


@dataclass(frozen=True)
class GeneratedPack:
    """In a mixture it stands in for a pack's text, since writing and parsing hundreds of those would be slow."""

    standard_text: str
    seed: int


PackSource = str | GeneratedPack
"""All that a pack is read from. A string is its TOML text."""


def _checked_reward(value: object) -> str:
    return checks.one_of("reward", value, driver.Reward.labels())


def nothing_hidden(state: Header, pack: Record, seat: int) -> None:
    """The `redraw` of a game in which every seat knows everything."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition(ABC, Generic[S, P, V]):
    name: str
    version: int = 0
    title: str = ""
    players: Sequence[int] = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    options: Sequence[Option] = ()
    max_decisions: int = 10_000
    """A game that lasts so long is truncated, as a tie."""

    state: type[S]
    observation: type[V]
    actions: type[Actions]
    events: type[Events] = Events
    entities: Mapping[str, Sequence[Entity]] = field(default_factory=dict)
    """Each kind of like things, by its name, for networks that share weights among them."""

    # The five rules, described at the driver's hooks.
    set_up: Callable[[S, P], None]
    list_legal: Callable[[S, P], None]
    apply: Callable[[S, P, int], None]
    observe: Callable[[S, P, int, V], None]
    redraw: Callable[[S, P, int], None] = nothing_hidden

    public_actions: Collection[Actions] = ()
    """In a game with hidden facts, the families of actions that the other seats are told of. The rest are secret."""
    open_choices: bool = False
    """Whether every seat can tell what is legal for the others. Then all actions are public, and so is being forced."""
    perfect_recall: bool = False
    """Whether a seat's observation holds all that it has ever seen and done. OpenSpiel's deep solvers need that."""

    payoff: str = "win"
    """What a seat plays for: "win", or "score" for its own final score."""
    score_range: tuple[int, int] | None = None
    """The lowest and the highest final score, if the payoff is the score and they are known."""
    zero_sum: bool = False
    """Whether the final scores always add up to 0, if the payoff is the score."""

    phrases: Sequence[str] = ()
    """For each action, the words that follow "chooses to" at the table. Without them, it gives the name."""
    describe: Callable[[S, Any, int], str] | None = None
    describe_briefly: Callable[[S, Any, int], str] | None = None
    """The words for an action where it is forced after another, or "" if it is not worth a mention."""
    changes: Callable[[S, S, Any, int], list[str]] | None = None
    """From the states before and after a step, the content and a seat: a phrase for each gain or loss."""
    refusals: Callable[[S, Any], list[str]] | None = None
    """The options that the decider may look for and not find, each with its reason."""
    to_dict: Callable[[S, Any, int | None], dict[str, Any]] | None = None
    to_text: Callable[[dict[str, Any]], str]
    to_svg: Callable[[dict[str, Any]], str]
    """Both work from `State.to_dict`, so they cannot show more than their viewer may know."""
    to_scene: Callable[[dict[str, Any]], Any] | None = None
    """From the same data: a `Scene`, for the table in a browser."""
    locate: Callable[[S, Any, int], Any] | None = None
    """A legal action's `Place` in that scene, and in a long menu."""
    goal: str = GOALS["win"]
    rules: Callable[[Any, Mapping[str, Any]], str] | None = None
    heuristic: Heuristic | str | None = None

    vary_pack: Callable[[dict[str, Any], Any], None] | None = None
    """With `Dice`, it turns the standard pack's tables into those of a generated pack, in place."""

    @abstractmethod
    def open_pack(self, options: Mapping[str, Any], text: PackSource | None) -> tuple[Content[P], PackSource, str]:
        """The components, and their pack's text and hash. Without a text, `options["content"]` says where it is."""

    @abstractmethod
    def _find_pack(self, name: str) -> PackSource: ...

    @abstractmethod
    def _text_of(self, source: PackSource) -> str: ...

    @property
    def id(self) -> str:
        """The name with its version."""
        return f"{self.name}-v{self.version}"

    @property
    def has_hidden_facts(self) -> bool:
        """Whether it has a `redraw`."""
        return self.redraw is not nothing_hidden

    @property
    def has_secret_choices(self) -> bool:
        """Whether a seat learns only the `public_actions` of the others, and never whether they were forced."""
        return self.has_hidden_facts and not self.open_choices

    @property
    def payoff_range(self) -> tuple[int, int] | None:
        """The lowest and the highest payoff, if they are known."""
        return (-1, 1) if self.payoff == "win" else self.score_range

    @property
    def is_zero_sum(self) -> bool:
        """Whether the payoffs are known to add up to 0."""
        return self.payoff == "win" or self.zero_sum

    @property
    def all_options(self) -> list[Option]:
        """The options that every game has, followed by this game's own."""
        least = min(self.players)
        content_help = "'standard', the path of a pack, or generated:SEED"
        return [
            Option.integer("players", least, least, max(self.players), "how many seats there are"),
            Option("content", pack_names.STANDARD, pack_names.checked, content_help, str),
            Option("reward", self.payoff, _checked_reward, "what a learner is paid: win, rank, score or margin", str),
            *self.options,
        ]

    def part(self, name: str) -> Any:
        """An optional part. One that is given as "module:attribute" is imported now."""
        given = getattr(self, name)
        return pkgutil.resolve_name(given) if isinstance(given, str) else given

    @functools.cached_property
    def unit(self) -> Unit:
        parts = parts_of(self.observe)
        provided: dict[Any, Any] = {
            driver.set_up: self.set_up,
            driver.list_legal: self.list_legal,
            driver.apply: self.apply,
            driver.write_blocks: parts.write_blocks,
            driver.complete_observation: parts.write_rest,
            driver.redraw: self.redraw,
        }
        return Unit(self.id, provided)
