"""The games on offer. A new game is one package and one line here."""

from typing import Any

from moondog.engine import checks
from moondog.engine.definition import Definition, definition_in
from moondog.engine.game import Game

# Name, then the package of each version, oldest first. A game is imported when it is first loaded.
GAMES = {
    "shackleton_base": ("moondog.shackleton_base",),
    "space_dogsbody": ("moondog.space_dogsbody",),
}


def games() -> tuple[str, ...]:
    """The names that `load` takes."""
    return tuple(sorted(GAMES))


def load(name: str, **options: Any) -> Game:
    """A game with its options. A bare name is its newest version; "space_dogsbody-v0" is that one."""
    return Game(definition(name), options)


def definition(name: str) -> Definition[Any, Any, Any]:
    packages = {game: versions[-1] for game, versions in GAMES.items()}
    for game, versions in GAMES.items():
        packages |= {f"{game}-v{version}": package for version, package in enumerate(versions)}
    if not isinstance(name, str) or name not in packages:
        raise ValueError(checks.not_one_of("game", name, games()))
    return definition_in(packages[name])


def resolve(game: Game | str, options: dict[str, Any]) -> Game:
    """For functions that take either a game, or a name with options."""
    if not isinstance(game, Game):
        return load(game, **options)
    if options:
        raise ValueError(f"{', '.join(options)} cannot be given with a loaded game; pass options to moondog.load")
    return game
