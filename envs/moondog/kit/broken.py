"""How the checks of a game report a fault."""

from typing import Any

from moondog.compiler.records import fields, to_plain


class Broken(Exception):
    """The game has broken the contract."""


def difference(one: Any, other: Any) -> str:
    """Names a field in which two records differ, with both values. The game's own come before the header's."""
    values = [(name, to_plain(getattr(one, name)), to_plain(getattr(other, name))) for name in fields(type(one))]
    return next((f"{name} ({a!s:.80} or {b!s:.80})" for name, a, b in reversed(values) if a != b), "the sign of a zero")
