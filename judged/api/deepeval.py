"""A judge of ours as a metric of deepeval's."""

from typing import Any

from judged.api.score import score_for_peer
from judged.api.sync import sync
from judged.judges.peers.extras import extra
from judged.judges.peers.reasons import describe
from judged.records.scores import Scored

with extra("deepeval"):
    from deepeval.metrics import BaseMetric
    from deepeval.test_case import LLMTestCase


class JudgedMetric(BaseMetric):  # type: ignore[no-untyped-call]
    """`options` are those of `judged.score`. An answer that is not scored does not pass."""

    def __init__(self, metric: str = "faithfulness", threshold: float = 0.5, **options: Any) -> None:
        # deepeval copies a metric by calling its class with the attributes named like its parameters.
        self.metric, self.threshold, self.options = metric, threshold, options.pop("options", {}) | options
        judge = self.options.get("judge", "local")
        self.evaluation_model = judge if isinstance(judge, str) else None
        self.verbose_mode = False

    @property
    def __name__(self) -> str:
        return f"judged {self.metric}"

    def measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> Any:
        return sync(self.a_measure)(test_case)

    async def a_measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> Any:
        score = await score_for_peer(
            self.metric,
            answer=test_case.actual_output,
            question=test_case.input,
            contexts=[
                getattr(each, "context", str(each))
                for each in test_case.retrieval_context or test_case.context or ()
            ],
            reference=test_case.expected_output,
            **self.options,
        )
        self.score = score.value if isinstance(score, Scored) else None
        self.reason = describe(score)
        self.error = self.reason if score.state in ("error", "skipped") else None
        self.is_successful()
        return self.score
