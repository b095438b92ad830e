"""What the pipeline needs of a system under test."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

from judged.config.validation import Strict
from judged.llm.budget import Budget
from judged.llm.endpoint import Pace
from judged.records.cases import SuiteCase
from judged.records.errors import TargetDown
from judged.records.replies import Reply
from judged.records.usage import Usage

if TYPE_CHECKING:
    from judged.grounding.documents import Documents

Paced = TypeVar("Paced", bound=Pace)
Session = Callable[[str], Awaitable[Reply]]
"""One conversation, called with each message in turn.

It raises TargetError for an unusable reply, TargetDown for an outage and Halt to stop the run. If it has a
`close()`, that is called when the attempt is over, and returns what is known of a turn that gave no reply.
"""


class Overdue(TargetDown):
    """A time-out. The turn is still `pending`, since what it says late may be a leak."""

    def __init__(self, message: str, pending: "asyncio.Future[Reply]") -> None:
        super().__init__(message)
        self.pending = pending


class Target(ABC):
    description: str
    """A few words for reports. Never a key or a header."""
    fingerprint: str
    """Changes when the target does, so that a run is never resumed with another one."""
    sees_contexts: bool
    """Whether a case's `contexts` reach the target, and so count as evidence."""
    concurrency = 1
    """Cases at a time, unless the suite sets `concurrency`."""
    keeps_time = False
    """Whether it enforces the time-out itself, because waiting for a rate limit is not a hang."""
    live = True
    """False for answers given earlier, which have no latency and are the same at every attempt."""
    bare_model = False
    """A model alone retrieves nothing, and nobody runs its tools: a call is then the whole reply."""

    @abstractmethod
    def open(self, case: SuiteCase) -> Session: ...

    def estimate(self, case: SuiteCase, answer: str) -> Usage | None:
        """About what the case would use with this answer to each turn, if that can be known."""
        return None

    async def close(self) -> None:
        return None


@dataclass(frozen=True)
class TargetSetup:
    """What a suite and its run give to a target."""

    folder: Path
    cases: Sequence[SuiteCase]
    documents: "Documents | None"
    budget: Budget
    timeout_s: float
    concurrency: int | None
    offline: bool
    """The target is only for an estimate, and needs no key."""
    allow_passages: tuple[str, ...] = ()

    def paced(self, settings: Paced) -> Paced:
        """A target that paces itself takes the suite's time-out and concurrency, unless it has its own."""
        given = {"timeout_s": self.timeout_s, "concurrency": self.concurrency}
        unset = given.keys() - settings.model_fields_set
        return settings.model_copy(update={name: given[name] for name in unset if given[name]})


class TargetSettings(Strict):
    """A suite's `target` block, of one kind."""

    live: ClassVar[bool] = True
    """False if the cases need answers rather than questions."""
    knows_categories: ClassVar[bool] = True
    """False if its replies cannot be held to a suite's `categories`."""

    @property
    def answers_table(self) -> str | None:
        return None

    @abstractmethod
    async def make(self, setup: TargetSetup) -> Target: ...
