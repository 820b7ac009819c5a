"""The spec `py:module.name`: a user's own policy or `Agent` subclass."""

import importlib
import os
import sys

from moondog.engine.game import Game
from moondog.seats.actors import Actor, PolicyActor
from moondog.seats.specs import resolve


def split_greedy(argument: str) -> tuple[str, bool]:
    """Takes the suffix `greedy` off what follows a spec's name."""
    rest, _, suffix = argument.rpartition(":")
    return (rest, True) if suffix == "greedy" else (argument, False)


def runs_code(spec: str) -> bool:
    """Such a spec is taken only from the user, never from a file."""
    return spec.partition(":")[0] in ("py", "sb3")


def imported(game: Game, argument: str) -> Actor:
    path, greedy = split_greedy(argument)
    actor = resolve(_find(path), game)
    if greedy:
        if not isinstance(actor, PolicyActor):
            raise ValueError(f"py:{path} is not a policy, so it has no greedy form")
        actor.greedy = True
    return actor


def _find(path: str) -> object:
    module, _, name = path.rpartition(".")
    if not all(part.isidentifier() for part in (*module.split("."), name)):
        raise ValueError(f"a py: spec must look like py:module.name, not py:{path}")
    _look_in_working_folder()
    try:
        found = importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ValueError(f"py:{path}: {error}") from None
    if not hasattr(found, name):
        raise ValueError(f"py:{path}: the module {module} has no {name!r}")
    return getattr(found, name)


def _look_in_working_folder() -> None:
    """A console script, unlike `python`, does not. It goes last, so that it can hide no library."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
        importlib.invalidate_caches()
