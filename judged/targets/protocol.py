"""What the pipeline needs of a system under test."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from judged.records.cases import SuiteCase
from judged.records.replies import Reply

Session = Callable[[str], Awaitable[Reply]]
"""One conversation, called with each message in turn.

It raises TargetError for an unusable reply, TargetDown for an outage and Halt to stop the run. Past the
turn's time-out it is cancelled. If it has a `close()`, that is called when the attempt is over, and
returns the tool calls of a turn that gave no reply.
"""


class Target(Protocol):
    description: str
    """A few words for reports. Never a key or a header."""
    fingerprint: str
    """Changes when the target does, so that a run is never resumed with another one."""
    concurrency: int
    """Cases at a time, unless the suite sets `concurrency`."""
    sees_contexts: bool
    """Whether a case's `contexts` reach the target, and so count as evidence."""
    keeps_time: bool
    """Whether it enforces the time-out itself, because waiting for a rate limit is not a hang."""

    def open(self, case: SuiteCase) -> Session: ...

    async def close(self) -> None: ...
