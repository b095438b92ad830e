"""The one bridge from async code to plain calls."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def sync(function: Callable[Arguments, Coroutine[Any, Any, Value]]) -> Callable[Arguments, Value]:
    """The plain form of an async function. It also works where a loop is running, as in Jupyter."""

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        # Handed back in a list: asyncio.run takes the repr of what it returns, which renders a whole summary.
        values: list[Value] = []

        async def work() -> None:
            values.append(await function(*args, **kwargs))

        (_in_thread if _loop_is_running() else asyncio.run)(work())
        return values.pop()

    call.__name__ = call.__qualname__ = function.__name__.removeprefix("a")
    return call


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _in_thread(work: Coroutine[Any, Any, None]) -> None:
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(loop.run_until_complete, task).result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()
