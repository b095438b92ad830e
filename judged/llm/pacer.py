"""The one limiter and the one retry policy of a server."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from judged.llm.endpoint import Pace
from judged.llm.failures import Outage
from judged.records.errors import Halt

T = TypeVar("T")

# Seven doubling waits outlast a limit that is counted by the minute.
RETRIES = {"busy": 7, "fault": 3, "timeout": 1}
FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 32
LONGEST_ASKED_WAIT_S = 600
DOWN_AT = 32
"""Strikes in a row, after which the server counts as down. A request that is given up is one strike."""


class Pacer:
    def __init__(self, pace: Pace, tokens_per_minute: float | None = None) -> None:
        self._pace = pace
        self._request_s = 60 / pace.requests_per_minute if pace.requests_per_minute else 0
        self._token_s = 60 / tokens_per_minute if tokens_per_minute else 0
        self._limit = float(pace.concurrency)
        self._refused_at = 0
        self._in_flight = 0
        self._next_start = 0.0
        self._queue = asyncio.Lock()
        self._freed = asyncio.Event()
        self._halt: Halt | None = None
        self._strikes = 0
        self.successes = 0

    @property
    def down(self) -> bool:
        """Whether so many requests failed in a row that retrying is pointless."""
        return self._strikes >= DOWN_AT

    def halt(self, cause: Halt) -> None:
        """Send nothing more, not even what is already waiting."""
        self._halt = self._halt or cause

    def count_tokens(self, tokens: int) -> None:
        """Correct the estimate that a request was let through with."""
        self._next_start += tokens * self._token_s

    async def send(self, request: Callable[[], Awaitable[T]], tokens: int = 0, patient: bool = True) -> T:
        """Make the request in its turn, and again after an Outage.

        Unless `patient`, a time-out is final, and its Outage hands over the `pending` request.
        """
        import anyio

        # Loads anyio's backend, which the HTTP client would import inside the first request's latency.
        anyio.get_cancelled_exc_class()
        failed: Counter[str] = Counter()
        at_first = at_last = self.successes
        while True:
            try:
                return await self._send_once(request, tokens, patient)
            except Outage as outage:
                failed[outage.kind] += 1
                retries = RETRIES[outage.kind] if self._pace.retries is None else self._pace.retries
                # A server that is busy with our other requests will come to this one too.
                queued = outage.kind == "busy" and (self._in_flight or self.successes > at_last)
                spent = failed[outage.kind] > retries and not (queued and self._pace.retries is None)
                if spent or self.down or (outage.kind == "timeout" and not patient):
                    if self.successes == at_first:
                        self._strikes += 4 if outage.kind == "timeout" else 1
                    tries = f" (tried {failed.total()} times)" if failed.total() > 1 else ""
                    final = Outage(f"{outage}{tries}", outage.kind)
                    final.pending = outage.pending
                    raise final from None
                at_last = self.successes
                await self._back_off(outage, failed[outage.kind])

    async def _send_once(self, request: Callable[[], Awaitable[T]], tokens: int, patient: bool) -> T:
        await self._take_slot(tokens)
        alone = self._limit < 2
        pending = None if patient else asyncio.ensure_future(request())
        try:
            async with asyncio.timeout(self._pace.timeout_s):
                result = await (asyncio.shield(pending) if pending else request())
        except TimeoutError:
            self._slow_down()
            if alone and not self.successes:
                self._strikes += DOWN_AT // 2
            late = Outage(f"timed out after {self._pace.timeout_s:g} s (timeout_s)", "timeout")
            late.pending, pending = pending, None
            raise late from None
        except Outage as outage:
            if outage.kind == "busy":
                self._slow_down()
            raise
        except Halt as cause:
            self.halt(cause)
            raise
        else:
            self._speed_up()
            return result
        finally:
            if pending:
                pending.cancel()
            self._in_flight -= 1
            self._freed.set()

    async def _take_slot(self, tokens: int) -> None:
        async with self._queue:
            while not self._halt:
                if self._in_flight >= int(self._limit):
                    self._freed.clear()
                    await self._freed.wait()
                elif (early := self._next_start - monotonic()) > 0:
                    await asyncio.sleep(min(early, 1))
                else:
                    self._next_start = monotonic() + max(self._request_s, tokens * self._token_s)
                    self._in_flight += 1
                    return
            raise Halt(str(self._halt))

    def _slow_down(self) -> None:
        """Go down to what the server did accept."""
        self._refused_at = self._in_flight
        self._limit = max(1, min(self._limit, self._in_flight) - 1)

    def _speed_up(self) -> None:
        """One more for each round of replies, but ten rounds before the number that was last refused."""
        step = 0.1 if int(self._limit) + 1 == self._refused_at else 1
        self._limit = min(self._pace.concurrency, self._limit + step / self._limit)
        self.successes += 1
        self._strikes = 0

    async def _back_off(self, outage: Outage, failures: int) -> None:
        wait = min(LONGEST_WAIT_S, FIRST_WAIT_S * 2 ** min(failures - 1, 10)) * random.uniform(1, 1.25)
        if outage.wait_s is not None:
            if outage.wait_s > LONGEST_ASKED_WAIT_S:
                self.halt(
                    Halt(f"the server asks for a wait of {outage.wait_s:.0f} s ({outage}): --resume then")
                )
                return
            # The wait that a server asks for holds for every request, not only the one that it refused.
            self._next_start = max(self._next_start, monotonic() + outage.wait_s)
            wait /= 8
        await asyncio.sleep(wait)
