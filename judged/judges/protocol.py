"""What the pipeline needs of a judge."""

from collections.abc import Sequence
from typing import Protocol

from judged.records.scores import JudgeIdentity, Judgement, Sample


class Judge(Protocol):
    identity: JudgeIdentity
    batch_size: int
    """Samples in one call. Their scores are stored when the call returns."""
    concurrency: int
    """Calls at a time."""
    timeout_s: float | None
    """How long a call may take before the judge is given up; None if it has deadlines of its own."""

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        """One judgement for each sample, in order.

        An exception makes these samples' scores `error`. Halt does that for all that remain, uncalled.
        """
        ...

    async def close(self) -> None: ...
