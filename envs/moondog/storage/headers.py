"""What every stored file says of itself."""

from collections.abc import Mapping
from typing import Any

from moondog import checks
from moondog.engine.base_game import BaseGame
from moondog.version import __version__

_LATER_FORMATS = {"checkpoint": 3, "policy": 3, "scorecard": 2}  # every other kind is at 1


def format_of(kind: str) -> int:
    """Returns the format version in which this release writes a kind of file, such as "replay" or "policy"."""
    return _LATER_FORMATS.get(kind, 1)


def header(kind: str, game: BaseGame) -> dict[str, Any]:
    """Returns the keys that every stored file begins with: its format and kind, the release, and the game."""
    return {
        "format": format_of(kind),
        "kind": kind,
        "library_version": __version__,
        "game": game.name,
        "game_version": game.version,
        "content_hash": game.content_hash,
        "options": game.options,
    }


def check_header(name: str, found: object, kind: str) -> None:
    """Raises ValueError, with the file's `name`, unless the header `found` is of this kind and of a known format."""
    if not isinstance(found, Mapping) or found.get("kind") != kind:
        other = f"; its kind is {checks.show(found['kind'])}" if isinstance(found, Mapping) and "kind" in found else ""
        raise ValueError(f"{name} is not a {kind}{other}")
    try:
        format = checks.integer("format", found.get("format"), 1)
    except ValueError as error:
        raise ValueError(f"{name} has been edited or damaged: {error}") from None
    if format > format_of(kind):
        newer = f"format {checks.show(format)} is newer than this Moondog reads ({format_of(kind)})"
        raise ValueError(f"{name}: {newer}; upgrade Moondog")
