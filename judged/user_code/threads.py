"""Threads for the user's code. They are daemons, so that one that hangs can be left behind."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

Ending = tuple[Any, BaseException | None]
"""What the code returned or raised. SystemExit travels as a value, or it would end the event loop."""


class Worker:
    """Runs plain functions one after another, so that objects tied to a thread (sqlite3) keep working."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Ending]] | None] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    async def call(self, function: Callable[[], Any]) -> Ending:
        future: Future[Ending] = Future()
        self._jobs.put((function, future))
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._jobs.put(None)

    def _serve(self) -> None:
        # Code that was written for a main thread may ask for the current loop.
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        while job := self._jobs.get():
            function, future = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result((function(), None))
                except BaseException as error:
                    future.set_result((None, error))
        loop.close()


class LoopWorker:
    """One event loop for all async calls: they can share clients, and one that blocks stalls only it."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, daemon=True).start()

    async def call(self, awaitable: Awaitable[Any]) -> Ending:
        async def ending() -> Ending:
            try:
                return await awaitable, None
            except BaseException as error:
                return None, error

        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(ending(), self._loop))

    async def responds(self) -> bool:
        answered = asyncio.Event()
        caller = asyncio.get_running_loop()
        self._loop.call_soon_threadsafe(
            lambda: caller.is_closed() or caller.call_soon_threadsafe(answered.set)
        )
        try:
            await asyncio.wait_for(answered.wait(), 1)
        except TimeoutError:
            return False
        return True

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        asyncio.set_event_loop(self._loop)
        self._loop.run_forever()
        self._loop.close()
