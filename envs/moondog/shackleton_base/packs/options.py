"""The option `corporations`."""

import itertools
from typing import Any

from moondog.kit import Option, one_of, show
from moondog.shackleton_base.model.counts import IN_PLAY
from moondog.shackleton_base.model.terms import Corporation

NAMES = [corporation.name.lower() for corporation in Corporation]
_ALL_TRIPLES = list(itertools.combinations(NAMES, IN_PLAY))
_PRESETS = {"random": _ALL_TRIPLES, "first_game": _ALL_TRIPLES[:1]}
_FORMS = f"'random', 'first_game', three of {', '.join(NAMES)}, or a list of such triples"


def _triple(names: Any) -> list[str]:
    if isinstance(names, str) and names == "first_game":
        return list(_PRESETS[names][0])
    if not isinstance(names, list | tuple | set | frozenset) or len(names) != IN_PLAY:
        raise ValueError(f"corporations must be {_FORMS}; not {show(names)}")
    chosen = {one_of("corporation", name, NAMES) for name in names}
    if len(chosen) != IN_PLAY:
        raise ValueError(f"the three corporations must differ, unlike {show(names)}")
    return sorted(chosen, key=NAMES.index)


def _check(value: Any) -> Any:
    if isinstance(value, str) and value in _PRESETS:
        return value
    if not isinstance(value, list | tuple) or not value or (isinstance(value[0], str) and value[0] not in _PRESETS):
        return _triple(value)
    triples = [_triple(names) for names in value]
    if len(set(map(tuple, triples))) < len(triples):
        raise ValueError("corporations lists the same triple twice")
    return triples


def _from_text(text: str) -> Any:
    names = text.replace(",", " ").split()
    if len(names) == 1:
        return names[0]
    return names if len(names) <= IN_PLAY else [names[i : i + IN_PLAY] for i in range(0, len(names), IN_PLAY)]


def triples(value: Any) -> list[list[int]]:
    """The triples that a checked value draws from."""
    named = _PRESETS[value] if isinstance(value, str) else [value] if isinstance(value[0], str) else value
    return [[NAMES.index(name) for name in triple] for triple in named]


CORPORATIONS = Option(
    "corporations", "random", _check, "random, first_game, or names with commas, three for each triple", _from_text
)
