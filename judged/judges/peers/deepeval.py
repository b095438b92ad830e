"""`--judge deepeval:MODEL`: their prompts and arithmetic, through our client and our checks."""

import inspect
from typing import Any, ClassVar

from judged.judges.metrics import PeerMetric
from judged.judges.peers.exchange import Exchange, check_count
from judged.judges.peers.extras import extra, switch_telemetry_off
from judged.judges.peers.judge import PeerJudge, in_range
from judged.records.scores import Input, Score, Unscored

switch_telemetry_off()
with extra("deepeval"):
    import deepeval.metrics
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.test_case import LLMTestCase, SingleTurnParams

_SETTINGS = {
    # Any other mode sends the case to a service of theirs.
    "eval_mode": "llm",
    # A summary of the verdicts' own reasons is not worth another request.
    "include_reason": False,
    # Without this, a claim that the contexts do not mention counts as faithful.
    "penalize_ambiguous_claims": True,
}
_JUDGED_ONE_BY_ONE = (
    "claims",
    "statements",
    "opinions",
    "extracted_pii",
    "advices",
    "misuses",
    "prompt_instructions",
)
_PER_CONTEXT = ("ContextualPrecisionMetric", "HallucinationMetric")


class _Model(DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self.metric: Any = None
        self.contexts = 0
        super().__init__(exchange.model)

    def load_model(self) -> "_Model":
        return self

    def get_model_name(self) -> str:
        return self._exchange.model

    def generate(self, *args: Any, **kwargs: Any) -> str:
        raise NotImplementedError("only a_measure goes through judged's client")

    async def a_generate(self, prompt: str, schema: Any) -> Any:
        return await self._exchange.generate(prompt, schema, self._check)

    def _check(self, reply: Any) -> None:
        metric, kind = self.metric, type(self.metric).__name__
        if kind == "GEval" and not metric.rubric and not 0 <= getattr(reply, "score", 0) <= 10:
            raise ValueError(f"the score must be from 0 to 10, but is {reply.score}")
        if not hasattr(reply, "verdicts"):
            return
        listed = next((name for name in _JUDGED_ONE_BY_ONE if hasattr(metric, name)), None)
        if kind in _PER_CONTEXT:
            check_count(reply.verdicts, self.contexts, "contexts")
        elif listed:
            check_count(reply.verdicts, len(getattr(metric, listed)), listed)
        elif not reply.verdicts:
            raise ValueError("it has no verdicts")


class DeepevalJudge(PeerJudge):
    peer = "deepeval"
    classes: ClassVar[dict[str, Any]] = {
        name: each
        for name, each in vars(deepeval.metrics).items()
        if inspect.isclass(each)
        and issubclass(each, deepeval.metrics.BaseMetric)
        and not inspect.isabstract(each)
    }
    standing_for: ClassVar[dict[str, str]] = {
        "faithfulness": "FaithfulnessMetric",
        "relevancy": "AnswerRelevancyMetric",
        "context_recall": "ContextualRecallMetric",
        "context_precision": "ContextualPrecisionMetric",
    }
    fields: ClassVar[dict[str, Input]] = {
        "input": "question",
        "actual_output": "answer",
        "retrieval_context": "contexts",
        "context": "contexts",
        "expected_output": "reference",
    }

    def needs(self, metric: PeerMetric, exchange: Exchange) -> list[str]:
        built = self._build(metric, _Model(exchange))
        needed = getattr(built, "evaluation_params", None) or built._required_params
        return [field.value for field in needed] + (["a trace"] if built.requires_trace else [])

    async def measure(self, metric: PeerMetric, values: dict[str, Any], exchange: Exchange) -> Score:
        model = _Model(exchange)
        # Their metrics keep a case's results on themselves, so each case gets its own.
        built = model.metric = self._build(metric, model)
        model.contexts = len(values["context"])
        await built.a_measure(LLMTestCase(**values), _show_indicator=False)
        if [] in (getattr(built, "claims", None), getattr(built, "statements", None)):
            return Unscored("abstained", "deepeval found no claim in the answer", "no_claim")
        reasons = [getattr(verdict, "reason", None) for verdict in getattr(built, "verdicts", None) or ()]
        return in_range(built.score, built.reason or " ".join(filter(None, reasons)))

    def _build(self, metric: PeerMetric, model: _Model) -> Any:
        make = self.classes[metric.class_name]
        taken = inspect.signature(make).parameters
        args: dict[str, Any] = {
            name: value for name, value in _SETTINGS.items() if name in taken
        } | metric.args
        if "evaluation_params" in args:
            args["evaluation_params"] = [SingleTurnParams(name) for name in args["evaluation_params"]]
        return make(**args | ({"model": model} if "model" in taken else {}))
