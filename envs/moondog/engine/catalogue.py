"""The games on offer: our own, those of the entry-point group `moondog.games`, and those registered since."""

import functools
import importlib.metadata
import importlib.util
import os
import pkgutil
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from moondog import checks
from moondog.compiler import RuleError
from moondog.engine.definition import Definition
from moondog.engine.game import Game

GROUP = "moondog.games"
OURS = {
    "shackleton_base-v0": "moondog.shackleton_base:DEFINITION_V0",
    "shackleton_base-v1": "moondog.shackleton_base:DEFINITION",
    "space_dogsbody-v0": "moondog.space_dogsbody:DEFINITION_V0",
    "space_dogsbody-v1": "moondog.space_dogsbody:DEFINITION",
}
NAME = r"[a-z][a-z0-9_]*"

_registered: dict[str, Definition[Any, Any, Any]] = {}
_files: dict[Definition[Any, Any, Any], str] = {}  # of those that came from `add_file`


@functools.cache
def _installed() -> dict[str, str]:
    """Where each is. A game is imported when it is first loaded."""
    entries = importlib.metadata.entry_points(group=GROUP)
    named = ((re.fullmatch(rf"({NAME})(-v\d+)?", entry.name), entry.value) for entry in entries)
    return {found[1] + (found[2] or "-v0"): place for found, place in named if found} | OURS


def ids() -> list[tuple[str, int]]:
    """Each name and version, in order."""
    return sorted(
        (name, int(version)) for name, _, version in (id.rpartition("-v") for id in _installed() | _registered)
    )


def games() -> tuple[str, ...]:
    """Returns the name of every game: those that come with Moondog, are installed, or have been registered."""
    return tuple(dict(ids()))


def game_ids(built_in: bool = False) -> tuple[str, ...]:
    """Returns every name with each of its versions, in order. `built_in` keeps to those that come with Moondog."""
    return tuple(OURS) if built_in else tuple(f"{name}-v{version}" for name, version in ids())


def add(definition: Definition[Any, Any, Any]) -> None:
    """It takes the place of one that was added before, as when a notebook's cell is run again."""
    if not isinstance(definition, Definition):
        raise ValueError(f"register takes a moondog.kit.Definition, not {checks.show(definition)}")
    if definition.id not in _installed():
        _registered[definition.id] = definition
    elif find(definition.id) is not definition:
        raise ValueError(f"another {definition.id} is installed; give yours another name or version")


def add_file(path: str | os.PathLike[str]) -> Definition[Any, Any, Any]:
    """Runs a Python file, and adds the one game that it registers. If it registers none, that is the one it defines."""
    shown = checks.printable(os.fspath(path))
    file = Path(path).resolve()
    if file.suffix != ".py" or not file.is_file():
        raise ValueError(f"{shown}: no such Python file")
    before = set(_registered.values())
    try:
        module = _run(file)
    except RuleError:
        raise
    except Exception as error:  # the author's code may raise anything
        raise RuleError(checks.raised(error)) from error
    found = {each for each in _registered.values() if each not in before}
    found = found or {value for value in vars(module).values() if isinstance(value, Definition)}
    if len(found) != 1:
        has = ", ".join(sorted(each.id for each in found)) or "no kit.Definition"
        raise ValueError(f"{shown} must register one game, with moondog.register, and it has {has}")
    (game,) = found
    add(game)
    _files[game] = str(file)
    return game


def _run(file: Path) -> ModuleType:
    """It can import its neighbours, as a script can. It takes its own name only where that hides no other module."""
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    importlib.invalidate_caches()
    name = file.stem
    own = importlib.util.find_spec(name) if name.isidentifier() and name != "__main__" else None
    if own is None or own.origin is None or Path(own.origin).resolve() != file:
        name = f"moondog_file_{len(_files)}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))  # cached bytecode could miss a quick edit
    return module


def file_of(id: str) -> str | None:
    """The path that `add_file` read a game from, if it did."""
    found = _registered.get(id)
    return None if found is None else _files.get(found)


def find(id: str) -> Definition[Any, Any, Any] | None:
    if id in _registered or id not in _installed():
        return _registered.get(id)
    place = _installed()[id]
    try:
        found = pkgutil.resolve_name(place)
    except RuleError:
        raise
    except Exception as error:
        raise RuleError(f"loading {id} raised {checks.raised(error)}") from error
    if not isinstance(found, Definition) or found.id != id:
        raise RuleError(f"the entry point {id} must name a kit.Definition of that name and version, unlike {place}")
    return found


def definition(name: str) -> Definition[Any, Any, Any]:
    """Returns the `kit.Definition` of a game, without reading its pack. Raises ValueError for an unknown name."""
    newest = {game: f"{game}-v{version}" for game, version in ids()}
    if found := isinstance(name, str) and find(newest.get(name, name)):
        return found
    raise ValueError(checks.not_one_of("game", name, games()))


def load(name: Game | str, **options: Any) -> Game:
    """Returns a game with its options and components.

    Args:
        name: A bare name, such as "space_dogsbody", is the newest version. "space_dogsbody-v0" names an older one.
            A game that is already loaded is returned as it is, so that a function can take either.
        options: `players`, `content`, `reward`, and the game's own.

    Raises:
        ValueError: The name or an option is unknown, or options are given with a loaded game.
        PackError: The pack cannot be used.
    """
    if not isinstance(name, Game):
        return Game(definition(name), options)
    if options:
        raise ValueError(f"{', '.join(options)} cannot be given with a loaded game; use game.with_options")
    return name
