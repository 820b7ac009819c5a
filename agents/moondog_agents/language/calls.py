"""Calls of a user's function, plain or async, from an event loop of our own: the caller may be inside another."""

import asyncio
import functools
import inspect
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


@functools.cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for the life of a process, since an async client belongs to the loop that it first ran in."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def begin(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))


async def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """A pool's thread would keep the process alive for as long as a call hangs, so each has a daemon."""
    answer: Future[Any] = Future()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(function(*arguments))
            except (StopIteration, SystemExit, KeyboardInterrupt) as error:  # a loop cannot pass these on
                answer.set_exception(RuntimeError(repr(error)))
            except BaseException as error:
                answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    result = await asyncio.wrap_future(answer)
    return await result if inspect.isawaitable(result) else result
