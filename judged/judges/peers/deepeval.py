"""`--judge deepeval:MODEL`: their prompts and arithmetic, through our client and our checks."""

import inspect
from typing import Any, ClassVar

from judged.judges.metrics import PeerMetric
from judged.judges.peers.exchange import Exchange, check_count
from judged.judges.peers.extras import extra, switch_telemetry_off
from judged.judges.peers.judge import PeerJudge, in_range
from judged.records.scores import Input, Sample, Score, Unscored

switch_telemetry_off()
with extra("deepeval"):
    import deepeval.metrics
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.test_case import MultiTurnParams, SingleTurnParams, ToolCall

    from judged.judges.peers.deepeval_cases import conversation_case, single_case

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
_OF_THE_CASE = ("chatbot_role", "scenario", "user_description")
"""What a metric file's `args` may say about the conversations, rather than to the metric."""
_PER_CONTEXT = ("ContextualPrecisionMetric", "HallucinationMetric")


class _Model(DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self.metric: Any = None
        self.sample = Sample("")
        super().__init__(exchange.model)

    def load_model(self) -> "_Model":
        return self

    def get_model_name(self) -> str:
        return self._exchange.model

    def generate(self, *args: Any, **kwargs: Any) -> str:
        raise NotImplementedError("only a_measure goes through judged's client")

    async def a_generate(self, prompt: str, schema: Any = None) -> Any:
        """Without a schema it asks only for a summary in prose, which is not worth a request."""
        return await self._exchange.generate(prompt, schema, self._check) if schema else ""

    def _check(self, reply: Any) -> None:
        metric, kind = self.metric, type(self.metric).__name__
        if kind == "GEval" and not metric.rubric and not 0 <= getattr(reply, "score", 0) <= 10:
            raise ValueError(f"the score must be from 0 to 10, but is {reply.score}")
        if not hasattr(reply, "verdicts"):
            return
        listed = next((name for name in _JUDGED_ONE_BY_ONE if hasattr(metric, name)), None)
        if kind in _PER_CONTEXT:
            check_count(reply.verdicts, len(self.sample.contexts), "contexts")
        elif kind == "ArgumentCorrectnessMetric":
            check_count(reply.verdicts, len(self.sample.steps), "tool calls")
        elif listed:
            check_count(reply.verdicts, len(getattr(metric, listed)), listed)
        elif not reply.verdicts and kind != "RoleAdherenceMetric":  # it lists only the lapses
            raise ValueError("it has no verdicts")


class DeepevalJudge(PeerJudge):
    peer = "deepeval"
    classes: ClassVar[dict[str, Any]] = {
        name: each
        for name, each in vars(deepeval.metrics).items()
        if inspect.isclass(each)
        and issubclass(each, deepeval.metrics.BaseMetric | deepeval.metrics.BaseConversationalMetric)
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
        "expected_outcome": "reference",
        "tools_called": "steps",
        "expected_tools": "expected_tools",
        "turns": "conversation",
    }

    def needs(self, metric: PeerMetric, exchange: Exchange) -> list[str]:
        built = self._build(metric, _Model(exchange))
        if not _is_conversational(built):
            needed = getattr(built, "evaluation_params", None) or built._required_params
            return [field.value for field in needed] + (["turns"] if built.requires_trace else [])
        needed = getattr(built, "evaluation_params", None) or built._required_test_case_params
        if not needed:
            return ["audio"]
        if "MCP" in metric.class_name:
            return ["mcp_servers"]
        return ["turns", *(f.value for f in needed if f.value not in ("role", "content", *metric.args))]

    async def measure(self, metric: PeerMetric, sample: Sample, exchange: Exchange) -> Score:
        model = _Model(exchange)
        # Their metrics keep a case's results on themselves, so each case gets its own.
        built = model.metric = self._build(metric, model)
        model.sample = sample
        case: Any
        if _is_conversational(built):
            case = conversation_case(sample, {n: v for n, v in metric.args.items() if n in _OF_THE_CASE})
        else:
            case = single_case(sample)
        await built.a_measure(case, _show_indicator=False)
        if [] in (getattr(built, "claims", None), getattr(built, "statements", None)):
            return Unscored("abstained", "deepeval found no claim in the answer", "no_claim")
        reasons = [getattr(verdict, "reason", None) for verdict in getattr(built, "verdicts", None) or ()]
        return in_range(built.score, built.reason or " ".join(filter(None, reasons)))

    def _build(self, metric: PeerMetric, model: _Model) -> Any:
        make = self.classes[metric.class_name]
        taken = inspect.signature(make).parameters
        conversational = issubclass(make, deepeval.metrics.BaseConversationalMetric)
        args: dict[str, Any] = {name: value for name, value in _SETTINGS.items() if name in taken}
        args |= {n: value for n, value in metric.args.items() if not (conversational and n in _OF_THE_CASE)}
        if conversational and "evaluation_params" in taken:
            args.setdefault("evaluation_params", ["content"])
        if "evaluation_params" in args:
            kind = MultiTurnParams if conversational else SingleTurnParams
            args["evaluation_params"] = [kind(name) for name in args["evaluation_params"]]
        if "available_tools" in args:
            tools = (tool if isinstance(tool, dict) else {"name": tool} for tool in args["available_tools"])
            args["available_tools"] = [ToolCall(**tool) for tool in tools]
        return make(**args | ({"model": model} if "model" in taken else {}))


def _is_conversational(built: object) -> bool:
    return isinstance(built, deepeval.metrics.BaseConversationalMetric)
