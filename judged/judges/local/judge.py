"""The default judge: it needs no key, sends nothing anywhere and gives the same score every time."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from pydantic import TypeAdapter

from judged.judges.local.faithfulness import faithfulness
from judged.judges.local.identity import accuracy, version
from judged.judges.local.models import MODELS, ModelMissing, Models
from judged.judges.local.relevancy import relevancy
from judged.judges.local.thresholds import USUAL, Thresholds, centred
from judged.judges.protocol import Judge
from judged.records.scores import JudgeIdentity, Judgement, MetricIdentity, Sample, Score, Scored, Unscored
from judged.store.cache import Cache
from judged.text.fingerprint import fingerprint

_MOST_THREADS = 8
"""Each holds its own working memory."""
_STORED: TypeAdapter[Score] = TypeAdapter(Score)


class LocalJudge(Judge):
    concurrency = 2
    """The next batch keeps the cores busy while one finishes."""
    timeout_s = None

    def __init__(
        self, metrics: Sequence[str], cache: Cache, threads: int | None = None, thresholds: Thresholds = USUAL
    ) -> None:
        self.thresholds = thresholds
        self._scorers: dict[str, Callable[[Sample, Models], Score]] = {
            "faithfulness": partial(faithfulness, flag=thresholds.flag),
            "relevancy": relevancy,
        }
        asked = [metric for metric in self._scorers if metric in metrics]
        self.identity = JudgeIdentity(
            "local",
            {metric: MetricIdentity(version(), tuple(self.metrics[metric])) for metric in asked},
            deterministic=True,
            details={model.name: model.revision for model in MODELS} | thresholds.local_details,
            accuracy={metric: accuracy(metric) for metric in asked},
        )
        threads = threads or min(_cores(), _MOST_THREADS)
        self.batch_size = 2 * threads
        self._cache = cache
        self._models = Models()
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
        self._models.stop.set()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _judge(self, sample: Sample) -> Judgement:
        scores = {metric: self._score(metric, sample) for metric in sample.metrics}
        if isinstance(grade := scores.get("relevancy"), Scored):
            scores["relevancy"] = replace(grade, value=centred(grade.value, self.thresholds.relevant))
        return Judgement(scores)

    def _score(self, metric: str, sample: Sample) -> Score:
        contexts = sample.contexts if "contexts" in self.metrics[metric] else ()
        read = sample.answer, sample.question, sample.history, contexts
        key = fingerprint(version(), self.thresholds.flag, metric, *read)
        if stored := self._cache.get(key):
            return _STORED.validate_json(stored)
        try:
            score = self._scorers[metric](sample, self._models)
        except ModelMissing as missing:
            return Unscored("error", str(missing), "judge_failed")
        self._cache.put({key: _STORED.dump_json(score).decode()})
        return score


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
