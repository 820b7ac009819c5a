"""Declares a flat action space as families of actions, with the offsets worked out."""

import itertools
import re
import string
from collections.abc import Iterable, Sequence
from typing import Any, Self

from moondog.compiler.places import at_their_line
from moondog.compiler.records import Array, Names, table


class Actions(Names):
    """Each member is a template with the words to fill in, and its value is the family's first id.

    `MOVE = "move {}", DIRECTIONS` declares one action for each direction; the id of each is
    `Action.MOVE + direction`. With several lists the last one counts fastest.
    """

    names: tuple[str, ...]

    def __new__(cls, template: str, *words: Sequence[Any]) -> Self:
        _check_family(template, words)
        first = sum(len(family.names) for family in cls.__members__.values())
        member = int.__new__(cls, first)
        member._value_ = first
        member.names = tuple(template.format(*choice) for choice in itertools.product(*words))
        return member

    @classmethod
    def all_names(cls) -> tuple[str, ...]:
        """The name of each action, by its id."""
        return tuple(name for family in cls for name in family.names)

    @classmethod
    def before(cls, family: "Actions") -> type["Actions"]:
        """The same actions without this family and those after it, for an older version of a game."""
        kept = {each.name: ("{}", each.names) for each in cls if each < family}
        earlier: type[Actions] = Actions(cls.__name__, kept)  # type: ignore[assignment, arg-type]
        return earlier

    @classmethod
    def split(cls, action: int) -> tuple[Self, int]:
        """An action's family, and which of its choices it is."""
        family = max(family for family in cls if family <= action)
        return family, action - family

    @classmethod
    def families(cls) -> Array[int]:
        """The family of each action id, as a constant for rules."""
        constant: Array[int] = table([family for family in cls for _ in family.names])
        return constant


def _check_family(template: object, words: Sequence[object]) -> None:
    if not isinstance(template, str):
        problem = f'an action is declared by its name, as in `PASS = "pass"`, and not by {template!r}'
        raise TypeError(at_their_line(problem, r"^\s+\w+\s*=\s*[^\s\"']"))
    blanks = [name for _, name, _, _ in string.Formatter().parse(template) if name is not None]
    wanted = len(blanks) if "" in blanks else len(set(blanks))
    if not all(isinstance(each, Iterable) for each in words):
        problem = "the words of a family are a list or a range"
    elif len(words) != wanted or not all(name.isdecimal() for name in blanks if name):
        problem = "a family has a {} in its name for each list of words"
    else:
        return
    raise TypeError(at_their_line(f'{problem}, as in `PLAY = "play {{}}", range(52)`', re.escape(template) + "[\"']"))
