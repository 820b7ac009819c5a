"""Locks that a fork waits for. A child has only the forking thread, so it could never get one that another held."""

import concurrent.futures.thread  # noqa: F401
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import filelock  # noqa: F401

T = TypeVar("T")

compiling = threading.RLock()
"""Taken last: its holder may wait for no other lock."""

_others: weakref.WeakSet[Any] = weakref.WeakSet()
_forking = threading.RLock()
_held: list[Any] = []


def new_lock() -> threading.RLock:
    """Its holder may compile, but must run no user's code, which might wait for the fork."""
    with _forking:
        _others.add(lock := threading.RLock())
    return lock


def _hold_all() -> None:
    _forking.acquire()
    _held.append(_forking)
    for lock in (*_others, compiling):
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    for lock in [_held.pop() for _ in range(len(_held))]:
        lock.release()


# The latest hook runs first. Ours must come after those of the libraries above, which a lock's holder still needs.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)


class compiled(Generic[T]):  # noqa: N801 (a decorator)
    """A cached property that may compile. Python 3.11's own would hold a lock that no fork waits for."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self._method = method

    def __get__(self, owner: Any, kind: type | None = None) -> T:
        if owner is None:
            return self  # type: ignore[return-value]
        with compiling:
            if self._method.__name__ not in vars(owner):
                vars(owner)[self._method.__name__] = self._method(owner)
        value: T = vars(owner)[self._method.__name__]
        return value
