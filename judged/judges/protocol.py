"""What the pipeline needs of a judge, and what a judge is made from."""

import inspect
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from judged.records.scores import (
    Input,
    JudgeIdentity,
    Judgement,
    Sample,
    Score,
    Scored,
    Unscored,
    judge_failed,
)
from judged.records.usage import Usage
from judged.store.run_folder import adapter
from judged.text.wording import cut
from judged.user_code.threads import Worker

if TYPE_CHECKING:
    from judged.judges.metrics import Metric
    from judged.llm.asker import Asker, Question
    from judged.llm.budget import Budget
    from judged.store.cache import Cache


class Judge:
    """Write `score`. Or, to take many samples at once, write `judge` and set `identity`."""

    metrics: Mapping[str, Sequence[Input]] = {
        "faithfulness": ("answer", "contexts"),
        "relevancy": ("question", "answer"),
    }
    """What `score` is asked for, each with its inputs. A case that lacks one is skipped."""
    name = ""
    """For reports. By default its spec, or else the name of its class."""
    deterministic = False
    """Whether a sample always gets the same score, and so is judged only once."""
    identity: JudgeIdentity
    """By default made of these three, and of a fingerprint of the judge's code."""
    batch_size = 1
    """Samples in one call. Their scores are stored when the call returns."""
    concurrency = 1
    """Calls at a time."""
    timeout_s: float | None = 300
    """How long a call may take before the judge is given up; None if it has deadlines of its own."""
    address: str | None = None
    """Where it sends the answers, without any password or query."""
    asker: "Asker | None" = None
    """If all that it sends is `questions` to a chat model, which can then work in a batch or on pairs."""
    most_estimates = 0
    """How many of a run's samples go to `estimate`. The others are taken to be like them."""

    def score(self, sample: Sample, metric: str) -> Score | float | Awaitable[Score | float]:
        """From 0 to 1, where higher is better. It may block, or be async."""
        raise NotImplementedError

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        """One judgement for each sample, in order.

        An exception makes these samples' scores `error`. Halt does that for all that remain, uncalled.
        """
        return [Judgement({m: await self._scored(sample, m) for m in sample.metrics}) for sample in samples]

    async def questions(self, sample: Sample, repeat: int) -> "Sequence[Question[Any]]":
        return ()

    async def estimate(self, sample: Sample, repeat: int) -> Usage:
        """About what judging the sample would use."""
        return Usage()

    def stand_in(self) -> "tuple[Judge, float]":
        """For answers that are only imagined: whom to ask for an estimate, and what share of it to count."""
        return self, 1

    async def close(self) -> None:
        return None

    async def _scored(self, sample: Sample, metric: str) -> Score:
        with closing(Worker()) as worker:
            given, error = await worker.call(partial(self.score, sample, metric))
        if error:
            raise error
        given = await given if inspect.isawaitable(given) else given
        if not isinstance(given, Scored | Unscored):
            if not hasattr(given, "__float__"):
                return judge_failed(f"the judge gave {cut(repr(given), 60)}, which is no score")
            given = Scored(given)
        # A NumPy number or a misspelt state must not reach the run's log.
        checked: Score = adapter(type(given)).validate_python(asdict(given))
        return checked


@dataclass(frozen=True)
class JudgeSetup:
    """What a run gives to each of its judges."""

    metrics: "dict[str, Metric]"
    asked: Sequence[str]
    """The names of the metrics that the user chose, if any."""
    cache: "Cache"
    budget: "Budget"
    offline: bool
    """The judge is for an estimate or a batch: it will call nobody, and needs no key."""
    ray: str | None
    seed: int = 0
