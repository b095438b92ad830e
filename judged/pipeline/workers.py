"""Working through a list, a few at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from judged.records.errors import Halt

Job = TypeVar("Job")
Progress = Callable[[str, int, int], None]
"""Told the name of a stage, how much of it is done, and how much there is."""


def silent(stage: str, done: int, total: int) -> None:
    pass


async def work_through(
    jobs: Sequence[Job], do: Callable[[Job], Awaitable[None]], concurrency: int
) -> Halt | None:
    """After a Halt, which is returned, the jobs under way finish and no other starts."""
    remaining = enumerate(jobs)
    halts: list[Halt] = []

    async def worker() -> None:
        for number, job in remaining:
            if halts:
                return
            try:
                await do(job)
            except Halt as halt:
                halts.append(halt)
            if number % 100 == 0:
                await asyncio.sleep(0)  # jobs that never wait would otherwise keep Ctrl-C out

    workers = [asyncio.create_task(worker()) for _ in range(min(concurrency, len(jobs)))]
    try:
        await asyncio.gather(*workers)
    finally:
        for task in workers:
            task.cancel()
        await asyncio.gather(*workers, return_exceptions=True)
    return halts[0] if halts else None
