"""Reading content packs: TOML as people save it, checked entry by entry."""

import functools
import hashlib
import json
import os
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from moondog import checks
from moondog.checks import show
from moondog.compiler.records import Array
from moondog.engine import pack_names
from moondog.storage import headers
from moondog.storage.files import read_text
from moondog.storage.toml import parse_toml

MAX_NAME_LENGTH = 40
SOURCES = ("rules", "reported", "original")

_LONGEST_TEXT = 200  # before it is normalised, which is slow for a long run of accents
_PUNCTUATION = str.maketrans("_-\u2010\u2013\u2014\u2018\u2019\u201c\u201d", "     ''\"\"")
_UNPRINTABLE = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_OVERRIDES = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


class PackError(ValueError):
    """A content pack cannot be used. The message names the file and the entry."""


def read_pack_text(path: str) -> str:
    try:
        return read_text(path)
    except ValueError as error:
        hint = "" if os.path.exists(path) else f"; content must be {pack_names.FORMS}"
        raise PackError(f"{error}{hint}") from None


@functools.lru_cache(maxsize=4096)  # a pack repeats its few keys thousands of times
def fold(name: str) -> str:
    """The form in which names are compared: letter case, spacing, separators and curly quotes do not count."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(plain.translate(_PUNCTUATION).split())


@functools.lru_cache(maxsize=256)
def _fold_each(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(fold, names))


def fill(target: Array[int], values: Sequence[int]) -> None:
    """Copies values into the start of a record's array."""
    for index, value in enumerate(values):
        target[index] = value


class Entry:
    """One table of a pack. Each reader checks a value, and notes it for the pack's hash.

    A key without a default is required. `finish` on the outermost entry refuses the keys that
    nothing has read.
    """

    def __init__(self, where: str, table: Mapping[str, Any]) -> None:
        self._where = where
        self._as_given = table
        self._table: dict[str, Any] = {}
        self._known: dict[str, str] = {}
        # These two hold those of the entries below, so that nothing has to be gathered at the end.
        self._meaning: dict[str, Any] = {}
        self._tidy: dict[str, Any] = {}
        self._children: list[Entry] = []
        for key, value in table.items():
            folded = fold(self._text("a key", key))
            if folded in self._table:
                self.fail(f"the key {show(key)} is given twice")
            self._table[folded] = value
        if self.has("source"):
            self.choice("source", SOURCES)
            del self._meaning["source"]  # a credit, which changes no game

    @classmethod
    def parse(cls, text: str | dict[str, Any], origin: str, game: str, version: int) -> "Entry":
        """The outermost entry of a pack for this game, from its text or from the tables that TOML would give."""
        pack = cls.parse_any(text, origin)
        named = pack.name("game")
        if fold(named) != fold(game):
            pack.fail(f"this pack is for the game {show(named)}, not {game}")
        if (found := pack.integer("version", 0, 10**6)) != version:
            remedy = f"name the game {game}-v{found}"
            pack.fail(f"this pack is for version {found} of {game}, not version {version}; {remedy}")
        return pack

    @classmethod
    def parse_any(cls, text: str | dict[str, Any], origin: str) -> "Entry":
        """The outermost entry of a pack for any game. `origin` names the pack in messages."""
        origin = checks.printable(origin)
        try:
            pack = cls(origin, parse_toml(text) if isinstance(text, str) else text)
        except ValueError as error:
            raise error if isinstance(error, PackError) else PackError(f"{origin}: {error}") from None
        try:
            headers.check_header(origin, {"kind": "pack", "format": pack.integer("format", 1, 10**6)}, "pack")
        except ValueError as error:
            raise PackError(str(error)) from None
        return pack

    def fail(self, problem: str) -> NoReturn:
        """Raises a `PackError` that names the file and this entry."""
        raise PackError(f"{self._where}: {problem}")

    def has(self, key: str) -> bool:
        """Whether the key is given."""
        folded = fold(key)
        self._known[folded] = key
        return folded in self._table

    def integer(self, key: str, least: int, most: int, default: int | None = None) -> int:
        """A whole number from `least` to `most`. With a default, the key may be left out."""
        if default is not None and not self.has(key):
            return default
        value = self._integer(key, self._take(key), least, most)
        self._note(key, value, value, default)
        return value

    def integers(self, key: str, least: int, most: int, count: int) -> list[int]:
        """A list of exactly `count` whole numbers, each from `least` to `most`."""
        values = [self._integer(key, value, least, most) for value in self._list(key, count, count)]
        self._note(key, values, values)
        return values

    def distinct(self, key: str, least: int, most: int) -> list[int]:
        """A set of whole numbers, in ascending order."""
        values = sorted(self._integer(key, value, least, most) for value in self._list(key, 1, most - least + 1))
        if len(set(values)) < len(values):
            self.fail(f"{key} lists a number twice")
        self._note(key, values, values)
        return values

    def flag(self, key: str) -> bool:
        """False unless given."""
        value = self._take(key) if self.has(key) else False
        if not isinstance(value, bool):
            self.fail(f"{key} must be true or false, not {show(value)}")
        self._note(key, value, value, False)
        return value

    def name(self, key: str = "name") -> str:
        """A short name that can be shown safely."""
        name = unicodedata.normalize("NFC", self._text(key, self._take(key))).strip()
        if not 1 <= len(name) <= MAX_NAME_LENGTH:
            self.fail(f"{key} must have 1 to {MAX_NAME_LENGTH} characters, not {len(name)}")
        if not name.isprintable():
            self._check_characters(key, name)
        self._note(key, name, fold(name))
        return name

    def _check_characters(self, key: str, name: str) -> None:
        for char in name:
            if unicodedata.category(char) in _UNPRINTABLE or unicodedata.bidirectional(char) in _DIRECTION_OVERRIDES:
                self.fail(f"{key} {show(name)} holds the control character {char!a}")
        if all(unicodedata.category(char) in ("Cf", "Zs") for char in name):
            self.fail(f"{key} {show(name)} holds nothing that can be seen")

    def choice(self, key: str, names: Sequence[str], default: int | None = None) -> int:
        """The index of the name given."""
        if default is not None and not self.has(key):
            return default
        index = self._index(key, self._take(key), names)
        self._note(key, names[index], None if index == default else fold(names[index]))
        return index

    def choices(self, key: str, names: Sequence[str], least: int, most: int) -> list[int]:
        """The indices of a list of names. With `least` 0 the key may be left out."""
        indices = [self._index(key, value, names) for value in self._list(key, least, most)]
        chosen = [names[index] for index in indices]
        self._note(key, chosen, list(map(fold, chosen)), [])
        return indices

    def amounts(self, key: str, names: Sequence[str], most: int) -> list[int]:
        """A table such as `{ cubon = 2 }` as a number for each name, 0 where it is left out."""
        amounts = [0] * len(names)
        if not self.has(key):
            return amounts
        table = self.entry(key)
        folded = _fold_each(tuple(names))
        table._known.update(zip(folded, names, strict=True))
        table._refuse_unknown()  # now, or a misspelt name would be reported as an empty table
        for index in sorted([folded.index(given) for given in table._table if given in folded]):
            amounts[index] = table.integer(names[index], 0, most, default=0)
        return amounts

    def entry(self, key: str, optional: bool = False) -> "Entry":
        """The table under a key. One that is `optional` and left out is empty."""
        table = {} if optional and not self.has(key) else self._take(key)
        child = self._child(key, table)
        self._note(key, child._tidy, child._meaning)
        return child

    def entries(self, key: str, least: int, most: int) -> list["Entry"]:
        """A list of `least` to `most` tables."""
        children = []
        for number, table in enumerate(self._list(key, least, most), start=1):
            items = table.items() if isinstance(table, dict) else ()
            name = next((value for spelling, value in items if spelling.lower() == "name"), None)
            children.append(self._child(f"{key} {number}" + (f" ({show(name)})" if name else ""), table))
        self._note(key, [child._tidy for child in children], [child._meaning for child in children], [])
        return children

    @staticmethod
    def unique_names(entries: Sequence["Entry"]) -> list[str]:
        names: dict[str, str] = {}
        for entry in entries:
            name = entry.name()
            if fold(name) in names:
                entry.fail(f"the name {show(name)} is already taken")
            names[fold(name)] = name
        return list(names.values())

    def tidied(self) -> dict[str, Any]:
        """What has been read of the keys that were given, as plain data."""
        return self._tidy

    def finish(self) -> str:
        """Refuses unknown keys and gives the hash of what the pack means, however it was typed."""
        self._close()
        return hashlib.sha256(json.dumps(self._meaning, sort_keys=True).encode()).hexdigest()

    def _close(self) -> None:
        self._refuse_unknown()
        for child in self._children:
            child._close()
        if self._children:  # a table of nothing but defaults means the same as none
            for key in [key for key, part in self._meaning.items() if part == {}]:
                del self._meaning[key]

    def _unread(self) -> list[str]:
        return [key for key in self._as_given if fold(key) not in self._known]

    def _refuse_unknown(self) -> None:
        if not self._table.keys() <= self._known.keys():
            self.fail(checks.not_one_of("key", self._unread()[0], self._known.values()))

    def _note(self, key: str, tidy: object, meaning: object, default: object = None) -> None:
        folded = fold(key)
        if folded in self._table:
            self._tidy[key] = tidy
        # Defaults stay out, so that a new optional key leaves the hashes of older packs alone.
        if meaning != default:
            self._meaning[folded] = meaning

    def _take(self, key: str) -> Any:
        folded = fold(key)
        self._known[folded] = key
        if folded not in self._table:
            close = checks.closest(key, self._unread())
            self.fail(f"{key} is missing" + (f" (is {show(close)} a misspelling?)" if close else ""))
        return self._table[folded]

    def _child(self, label: str, table: Any) -> "Entry":
        if not isinstance(table, dict):
            self.fail(f"{label} must be a table, not {show(table)}")
        self._children.append(Entry(f"{self._where}: {label}", table))
        return self._children[-1]

    def _list(self, key: str, least: int, most: int) -> Sequence[Any]:
        values = [] if least == 0 and not self.has(key) else self._take(key)
        if not isinstance(values, list | tuple):
            self.fail(f"{key} must be a list, not {show(values)}")
        if not least <= len(values) <= most:
            span = least if least == most else f"{least} to {most}"
            self.fail(f"{key} must have {span} entries, not {len(values)}")
        return values

    def _integer(self, key: str, value: Any, least: int, most: int) -> int:
        if type(value) is int and least <= value <= most:  # nearly always, and a mixture has a million of them
            return value
        try:
            return checks.integer(key, value, least, most)
        except ValueError as error:
            self.fail(f"{error}; leave out the quotes" if isinstance(value, str) and value.isdecimal() else str(error))

    def _text(self, key: str, value: Any) -> str:
        if not isinstance(value, str):
            self.fail(f"{key} must be text in quotes, not {show(value)}")
        if len(value) > _LONGEST_TEXT:
            self.fail(f"{key} is too long: {show(value)}")
        return value

    def _index(self, key: str, value: Any, names: Sequence[str]) -> int:
        folded = _fold_each(tuple(names))
        if fold(self._text(key, value)) not in folded:
            self.fail(f"{key}: {checks.not_one_of('name', value, names)}")
        return folded.index(fold(value))
