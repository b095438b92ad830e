"""A judge of ours as a metric of ragas's."""

from pathlib import Path
from typing import Any

from judged.api.score import score_for_peer
from judged.api.sync import sync
from judged.judges.peers.extras import extra
from judged.judges.peers.reasons import describe
from judged.records.scores import Scored

with extra("ragas"):
    from ragas.metrics.base import MetricType, SingleTurnMetric
    from ragas.metrics.collections.base import BaseMetric
    from ragas.metrics.result import MetricResult


class JudgedMetric(BaseMetric):
    """`options` are those of `judged.score`. An answer that is not scored gets None and a reason."""

    def __init__(self, metric: str = "faithfulness", **options: Any) -> None:
        super().__init__(name=f"judged_{Path(metric).stem}")
        self.metric, self.options = metric, options

    async def ascore(  # type: ignore[override]
        self,
        *,
        response: str | None = None,
        user_input: str | None = None,
        retrieved_contexts: list[str] | None = None,
        reference: str | None = None,
    ) -> MetricResult:
        score = await score_for_peer(
            self.metric,
            answer=response,
            question=user_input,
            contexts=retrieved_contexts,
            reference=reference,
            **self.options,
        )
        return MetricResult(score.value if isinstance(score, Scored) else None, describe(score))

    def score(self, **fields: Any) -> MetricResult:
        return sync(self.ascore)(**fields)


class JudgedSingleTurnMetric(SingleTurnMetric):
    """The same for the older `ragas.evaluate()`, whose only way to say "no score" is NaN."""

    def __init__(self, metric: str = "faithfulness", **options: Any) -> None:
        self._metric = JudgedMetric(metric, **options)
        fields = {"response", "user_input:optional", "retrieved_contexts:optional", "reference:optional"}
        super().__init__({MetricType.SINGLE_TURN: fields}, self._metric.name)

    def init(self, run_config: Any) -> None:
        pass

    async def _single_turn_ascore(self, sample: Any, callbacks: Any) -> float:
        result = await self._metric.ascore(**sample.to_dict())
        return float("nan") if result.value is None else float(result.value)
