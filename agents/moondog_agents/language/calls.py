"""Calls of a user's function, plain or async, from an event loop of our own: the caller may be inside another."""

import asyncio
import functools
import inspect
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from moondog.seats.agent import AgentError

T = TypeVar("T")


@functools.cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for the life of a process, since an async client belongs to the loop that it first ran in."""
    loop = asyncio.new_event_loop()
    loop.set_exception_handler(_report)
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Games that fail together tell of it once."""
    if not isinstance(context.get("exception"), AgentError):
        loop.default_exception_handler(context)


@functools.cache
def _limits(process: int) -> WeakKeyDictionary[object, asyncio.Semaphore]:
    return WeakKeyDictionary()


def limit(owner: object, count: int) -> asyncio.Semaphore:
    """The same one for every seat that the owner has in this process."""
    return _limits(os.getpid()).setdefault(owner, asyncio.Semaphore(count))


def begin(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))


async def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """A pool's thread would keep the process alive for as long as a call hangs, so each has a daemon."""
    answer: Future[Any] = Future()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(function(*arguments))
            except BaseException as error:  # a future cannot pass on StopIteration
                answer.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)

    threading.Thread(target=run, daemon=True).start()
    try:
        result = await asyncio.wrap_future(answer)
        return await result if inspect.isawaitable(result) else result
    except (SystemExit, KeyboardInterrupt) as error:  # these would end the loop
        raise RuntimeError(repr(error)) from error
