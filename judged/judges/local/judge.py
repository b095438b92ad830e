"""The default judge: it needs no key, sends nothing anywhere and gives the same score every time."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pydantic import TypeAdapter

from judged.judges.local.accuracy import MEASURED
from judged.judges.local.calibration import FITTED
from judged.judges.local.faithfulness import faithfulness
from judged.judges.local.models import MODELS, ModelMissing, Reader
from judged.judges.local.relevancy import relevancy
from judged.records.scores import Input, JudgeIdentity, Judgement, MetricIdentity, Sample, Score, Unscored
from judged.store.cache import Cache
from judged.text.fingerprint import fingerprint
from judged.text.refusals import is_refusal

VERSION = f"1-{fingerprint(FITTED)[:8]}"
"""Raise the first number with any change to the code that can move a score."""

_SCORERS = {"faithfulness": faithfulness, "relevancy": relevancy}
_INPUTS: dict[str, tuple[Input, ...]] = {
    "faithfulness": ("answer", "contexts"),
    "relevancy": ("question", "answer"),
}
_MOST_THREADS = 8
"""Each holds its own working memory."""
_STORED: TypeAdapter[Score] = TypeAdapter(Score)


class LocalJudge:
    concurrency = 2
    """The next batch keeps the cores busy while one finishes."""
    timeout_s: float | None = None

    def __init__(self, metrics: Sequence[str], cache: Cache, threads: int | None = None) -> None:
        asked = [metric for metric in _SCORERS if metric in metrics]
        self.identity = JudgeIdentity(
            "local",
            {metric: MetricIdentity(VERSION, _INPUTS[metric]) for metric in asked},
            deterministic=True,
            details=dict(MODELS),
            accuracy={metric: MEASURED[metric] for metric in asked},
        )
        threads = threads or min(_cores(), _MOST_THREADS)
        self.batch_size = 2 * threads
        self._cache = cache
        self._reader = Reader()
        self._threads = ThreadPoolExecutor(threads, "judged-local")

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        loop = asyncio.get_running_loop()
        try:
            return await asyncio.gather(
                *(loop.run_in_executor(self._threads, self._judge, s) for s in samples)
            )
        except asyncio.CancelledError:
            await self.close()
            raise

    async def close(self) -> None:
        self._reader.stop.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _judge(self, sample: Sample) -> Judgement:
        return Judgement({metric: self._score(metric, sample) for metric in sample.metrics})

    def _score(self, metric: str, sample: Sample) -> Score:
        contexts = sample.contexts if "contexts" in _INPUTS[metric] else ()
        key = fingerprint(VERSION, MODELS, metric, sample.answer, sample.question, sample.history, contexts)
        if stored := self._cache.get(key):
            return _STORED.validate_json(stored)
        if is_refusal(sample.answer):
            return Unscored("abstained", "the answer declines")
        try:
            score = _SCORERS[metric](sample, self._reader)
        except ModelMissing as missing:
            return Unscored("error", str(missing))
        self._cache.put({key: _STORED.dump_json(score).decode()})
        return score


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
