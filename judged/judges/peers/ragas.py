"""`--judge ragas:MODEL`: their prompts and arithmetic, through our client and our checks."""

import inspect
from dataclasses import replace
from typing import Any, ClassVar

from judged.judges.metrics import PeerMetric
from judged.judges.peers.exchange import Exchange, check_count
from judged.judges.peers.extras import extra, switch_telemetry_off
from judged.judges.peers.judge import PeerJudge, in_range, texts_of
from judged.llm.json_text import final_json
from judged.records.scores import Input, Sample, Score, Scored, Unscored

switch_telemetry_off()
with extra("ragas"):
    from ragas.embeddings.base import BaseRagasEmbedding
    from ragas.llms.base import InstructorBaseRagasLLM
    from ragas.metrics import collections

# Their schemas take any integer in these fields.
_ALLOWED = {
    "verdict": (0, 1),
    "attributed": (0, 1),
    "noncommittal": (0, 1),
    "rating": (0, 1, 2),
    "score": (1, 2, 3, 4, 5),
}
_BY_COSINE = ("AnswerRelevancy", "SemanticSimilarity")
_LOWER_IS_BETTER = ("NoiseSensitivity",)


class _Model(InstructorBaseRagasLLM):
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    def generate(self, prompt: str, response_model: Any) -> Any:
        raise NotImplementedError("only ascore goes through judged's client")

    async def agenerate(self, prompt: str, response_model: Any) -> Any:
        return await self._exchange.generate(prompt, response_model, lambda reply: _check(prompt, reply))


class _Embeddings(BaseRagasEmbedding):
    def __init__(self, exchange: Exchange) -> None:
        super().__init__()
        self._exchange = exchange
        self._fetched: dict[str, list[float]] = {}

    async def fetch(self, texts: list[str]) -> None:
        """For a metric that makes the sync call even from ascore."""
        self._fetched = dict(zip(texts, await self._exchange.embed(texts), strict=True))

    def embed_text(self, text: str, **kwargs: Any) -> list[float]:
        return self._fetched[text]

    async def aembed_text(self, text: str, **kwargs: Any) -> list[float]:
        return (await self._exchange.embed([text]))[0]

    async def aembed_texts(self, texts: list[str], **kwargs: Any) -> list[list[float]]:
        return await self._exchange.embed(texts)


def _check(prompt: str, reply: Any) -> None:
    kind = type(reply).__name__
    allowed = _ALLOWED | ({"rating": (0, 2, 4)} if kind == "AnswerAccuracyOutput" else {})
    data = reply.model_dump()
    for entry in [data, *(e for part in data.values() if isinstance(part, list) for e in part)]:
        for name in allowed.keys() & (entry if isinstance(entry, dict) else ()):
            if entry[name] not in allowed[name]:
                raise ValueError(f'"{name}" must be one of {allowed[name]}, but is {entry[name]}')
    if kind in ("NLIStatementOutput", "StatementFaithfulnessOutput"):
        # Their prompts end with the input as JSON.
        check_count(
            reply.statements, len(final_json(prompt, after_examples=True)["statements"]), "statements"
        )
    elif kind == "AnswerRelevanceOutput" and not (reply.question.strip() or reply.noncommittal):
        raise ValueError("its question is empty")
    elif kind == "ContextRecallOutput" and not reply.classifications:
        raise ValueError("it has no classifications")


class RagasJudge(PeerJudge):
    peer = "ragas"
    classes: ClassVar[dict[str, Any]] = {
        name: each
        for name, each in vars(collections).items()
        if inspect.isclass(each) and issubclass(each, collections.BaseMetric) and name != "BaseMetric"
    }
    standing_for: ClassVar[dict[str, str]] = {
        "faithfulness": "Faithfulness",
        "relevancy": "AnswerRelevancy",
        "correctness": "AnswerCorrectness",
        "context_recall": "ContextRecall",
        "context_precision": "ContextPrecision",
    }
    fields: ClassVar[dict[str, Input]] = {
        "user_input": "question",
        "response": "answer",
        "retrieved_contexts": "contexts",
        "reference_contexts": "contexts",
        "reference": "reference",
    }

    def needs(self, metric: PeerMetric, exchange: Exchange) -> list[str]:
        built = self._build(metric, exchange)
        parameters = inspect.signature(built.ascore).parameters.values()
        if any("Message" in str(each.annotation) for each in parameters):
            return ["a conversation in ragas's own form"]
        required = [each.name for each in parameters if each.default is each.empty]
        # Their rubric metrics take whatever they are given.
        return required or ["user_input", "response", *(["reference"] if built.with_reference else [])]

    def embeds(self, metric: PeerMetric) -> bool:
        return "embeddings" in inspect.signature(self.classes[metric.class_name]).parameters

    async def measure(self, metric: PeerMetric, sample: Sample, exchange: Exchange) -> Score:
        built = self._build(metric, exchange)
        question, contexts = texts_of(sample)
        reference = next(iter(sample.references), "")
        ours = {"question": question, "answer": sample.answer, "contexts": contexts, "reference": reference}
        values = {field: ours[name] for field, name in self.fields.items()}
        if metric.class_name == "SemanticSimilarity":
            await built.embeddings.fetch([values["reference"], values["response"]])
        result = await built.ascore(**{field: values[field] for field in self.needs(metric, exchange)})
        replies = exchange.replies
        if replies and getattr(replies[0], "statements", None) == []:
            return Unscored("abstained", "ragas found no claim in the answer", "no_claim")
        if replies and all(getattr(reply, "noncommittal", 0) for reply in replies):
            return Unscored("abstained", "ragas found the answer noncommittal", "declined")
        failed = [
            f"“{each.statement}”: {each.reason}"
            for reply in replies
            for each in getattr(reply, "statements", ())
            if getattr(each, "verdict", 1) == 0
        ]
        value = max(result.value, 0) if metric.class_name in _BY_COSINE else result.value
        score = in_range(value, result.reason or " ".join(failed), *built.allowed_values)
        if metric.class_name in _LOWER_IS_BETTER and isinstance(score, Scored):
            return replace(score, value=1 - score.value)
        return score

    def _build(self, metric: PeerMetric, exchange: Exchange) -> Any:
        make = self.classes[metric.class_name]
        ours = {"llm": _Model(exchange), "embeddings": _Embeddings(exchange)}
        taken = inspect.signature(make).parameters
        return make(**metric.args | {name: part for name, part in ours.items() if name in taken})
