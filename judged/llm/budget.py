"""The most that a run may spend."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from judged.records.errors import Halt, InputError


class Budget:
    """US dollars, shared by the targets and judges of one run. None is no cap."""

    def __init__(self, max_cost: float | None = None) -> None:
        if max_cost is not None and not max_cost >= 0:
            raise InputError(f"--max-cost is in US dollars and cannot be {max_cost}")
        self.max_cost = max_cost
        self.spent = 0.0
        self._dearest = 0.0
        self._held: list[float] = []
        self._released = asyncio.Event()

    def spend(self, cost: float) -> None:
        self.spent += cost
        self._dearest = max(self._dearest, cost)

    @asynccontextmanager
    async def hold(self, estimate: float) -> AsyncIterator[None]:
        """Set money aside while a request is in flight, so that many at once cannot pass the cap."""
        if self.max_cost is None or not estimate:
            yield
            return
        while True:
            cost = max(estimate, self._dearest)
            if self.spent + cost > self.max_cost:
                raise Halt(
                    f"the next request would pass --max-cost ${self.max_cost:g} (${self.spent:.4g} spent): "
                    "run again with --resume and a new budget"
                )
            # The first request goes alone: until it is back, nobody knows how long the model thinks.
            if not self._held or (self._dearest and self.spent + sum(self._held) + cost <= self.max_cost):
                break
            self._released.clear()
            await self._released.wait()
        self._held.append(cost)
        try:
            yield
        finally:
            self._held.remove(cost)
            self._released.set()
