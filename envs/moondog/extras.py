"""Says which optional part of the install is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    pass


@contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Wraps the imports of an optional feature."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'run pip install ".[{extra}]" in a clone of Moondog'
        raise MissingExtra(f"{what} needs the {extra} extra ({error.name} is missing): {advice}") from error
