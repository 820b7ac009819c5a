"""Generated packs: the standard pack, varied by a seed."""

import functools
import itertools
import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import tomli_w

from moondog.compiler import mix
from moondog.engine.chance import Purpose, scale
from moondog.engine.definition import GeneratedPack
from moondog.storage.toml import parse_toml

T = TypeVar("T")
Vary = Callable[[dict[str, Any], "Dice"], None]


class Dice:
    """Its draws are the same in every release and every version of Python."""

    def __init__(self, seed: int) -> None:
        self._key = mix(seed, Purpose.PACK)
        self._drawn = itertools.count()

    def number(self, least: int, most: int) -> int:
        """A whole number from `least` to `most`, both included."""
        return least + scale(mix(self._key, next(self._drawn)), most - least + 1)

    def pick(self, choices: Sequence[T]) -> T:
        """One of the choices, each as likely as the next."""
        return choices[self.number(0, len(choices) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of the items, in a random order."""
        left = list(items)
        return [left.pop(self.number(0, len(left) - 1)) for _ in range(len(left))]

    def scaled(self, amount: int, percent: int) -> int:
        """That share of an amount, rounded up or down so as to be right on average."""
        return (amount * percent + self.number(0, 99)) // 100


@functools.lru_cache(maxsize=8)
def _pickled_tables(text: str) -> bytes:
    """Unpickling makes a copy several times as fast as `deepcopy` does."""
    return pickle.dumps(parse_toml(text))


def generated_tables(pack: GeneratedPack, vary: Vary) -> dict[str, Any]:
    tables: dict[str, Any] = pickle.loads(_pickled_tables(pack.standard_text))
    vary(tables, Dice(pack.seed))
    return tables


@functools.lru_cache(maxsize=1024)  # each replay of a match asks for its pack's text
def generated_text(pack: GeneratedPack, vary: Vary) -> str:
    text = tomli_w.dumps(generated_tables(pack, vary))
    return f"# Generated from the standard pack, with the seed {pack.seed}.\n\n{text}"
