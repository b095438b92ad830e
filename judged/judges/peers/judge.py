"""What the deepeval and ragas judges have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any, ClassVar

from judged.judges.choose import JudgeSettings
from judged.judges.llm.parts import without_gaps
from judged.judges.metrics import PeerMetric, is_built_in
from judged.judges.peers.exchange import Exchange
from judged.judges.peers.rehearsal import Rehearsal
from judged.judges.protocol import Judge, JudgeSetup
from judged.llm.asker import Asker, all_of
from judged.llm.client import Client, Meter
from judged.llm.embeddings import Embedder
from judged.llm.failures import quote
from judged.records.errors import Halt, InputError, suggest
from judged.records.scores import (
    Input,
    JudgeIdentity,
    Judgement,
    MetricIdentity,
    Sample,
    Score,
    Scored,
    judge_failed,
)
from judged.records.usage import Usage
from judged.text.fingerprint import fingerprint


class PeerJudge(Judge, ABC):
    timeout_s = None
    most_estimates = 300
    """Their metrics have to be run to be counted, which is slow."""

    peer: ClassVar[str]
    classes: ClassVar[dict[str, Any]]
    """Their metrics, by name."""
    standing_for: ClassVar[dict[str, str]]
    """Their class for each of our metrics that has one."""
    fields: ClassVar[dict[str, Input]]
    """Our input for each field of their samples."""

    def __init__(self, settings: JudgeSettings, setup: JudgeSetup) -> None:
        self._asker = Asker(Client(settings, settings.model, setup.budget), setup.cache)
        self._embedder = Embedder(self._asker.client, setup.cache, setup.budget)
        self._metrics: dict[str, PeerMetric] = {}
        for name, metric in setup.metrics.items():
            if isinstance(metric, PeerMetric) and metric.peer == self.peer:
                self._metrics[name] = metric
            elif name in self.standing_for and is_built_in(name, metric):
                self._metrics[name] = PeerMetric(metric=f"{self.peer}:{self.standing_for[name]}")
        identities = {name: self._identify(name, metric) for name, metric in self._metrics.items()}
        details = self._asker.details
        embeds = any(map(self.embeds, self._metrics.values()))
        if embeds:
            details["embedding_model"] = settings.embedding_model
        if not setup.offline:
            self._asker.client.check()
            if embeds:
                self._embedder.client.check("embedding_price")
        self.concurrency, self.address = settings.concurrency, self._asker.client.address.public
        self.identity = JudgeIdentity(settings.spec, identities, details=details)

    @abstractmethod
    def needs(self, metric: PeerMetric, exchange: Exchange) -> list[str]:
        """Build the metric, and name the fields of a sample that it reads."""

    @abstractmethod
    async def measure(self, metric: PeerMetric, sample: Sample, exchange: Exchange) -> Score:
        """The sample has one reference at most."""

    def embeds(self, metric: PeerMetric) -> bool:
        return False

    async def judge(self, samples: Sequence[Sample], repeat: int) -> Sequence[Judgement]:
        return [await self._judge(sample, repeat) for sample in samples]

    async def estimate(self, sample: Sample, repeat: int) -> Usage:
        """About what judging the sample would use, with nothing in the cache."""
        meter = Meter()
        begin = partial(Rehearsal, self._asker, self._embedder, meter, sample.answer)
        await all_of(self._score(name, sample, begin) for name in sample.metrics)
        return meter.usage or Usage()

    async def close(self) -> None:
        await self._asker.client.close()
        await self._embedder.client.close()

    def _identify(self, name: str, metric: PeerMetric) -> MetricIdentity:
        if metric.class_name not in self.classes:
            raise InputError(
                f"{self.peer} has no metric '{metric.class_name}': {suggest(metric.class_name, self.classes)}"
            )
        try:
            needed = self.needs(metric, Exchange(self._asker, self._embedder, 0, Meter()))
        except Exception as error:  # their constructors raise whatever they like
            raise InputError(
                f"{metric.metric} cannot be built ({error}): give its arguments as `args` in a metric file"
            ) from error
        if unknown := [field for field in needed if field not in self.fields]:
            raise InputError(
                f"{metric.metric} needs {', '.join(unknown)}, which this judge cannot be given: "
                "choose another metric"
            )
        # Both insist on a question, which faithfulness does not need.
        inputs = dict.fromkeys(self.fields[field] for field in needed)
        kept = tuple(each for each in inputs if (name, each) != ("faithfulness", "question"))
        arguments = f"+{fingerprint(metric.args)[:8]}" if metric.args else ""
        return MetricIdentity(f"{metric.class_name} {version(self.peer)}{arguments}", kept)

    async def _judge(self, sample: Sample, repeat: int) -> Judgement:
        meter = Meter()
        begin = partial(Exchange, self._asker, self._embedder, repeat, meter)
        calls = [self._score(name, sample, begin) for name in sample.metrics]
        scores = dict(zip(sample.metrics, await all_of(calls), strict=True))
        return Judgement(scores, meter.usage, tuple(sorted(meter.notes)))

    async def _score(self, name: str, sample: Sample, begin: Callable[[], Exchange]) -> Score:
        uses_reference = "reference" in self.identity.metrics[name].inputs
        scores = []
        for reference in sample.references if uses_reference else [""]:
            exchange = begin()
            try:
                one = replace(sample, references=(reference,) if reference else ())
                score = await self.measure(self._metrics[name], one, exchange)
            except Exception as error:  # their metrics raise whatever they like
                score = judge_failed(f"{self.peer} raised {type(error).__name__}: {quote(str(error))}")
            if isinstance(exchange.failure, Halt):
                raise exchange.failure
            scores.append(judge_failed(str(exchange.failure)) if exchange.failure else score)
        # Any one reference will do, so the best counts; but it is not known while one of them is an error.
        best = max(
            scores, key=lambda s: s.value if isinstance(s, Scored) else 2 if s.state == "error" else -1
        )
        if name == "faithfulness" and isinstance(best, Scored):
            return replace(best, risk=float(best.value < 1))
        return best


def texts_of(sample: Sample) -> tuple[str, list[str]]:
    """The question, after any earlier turns, and the contexts. Both packages refuse an empty one."""
    turns = "".join(f"User: {question}\nAssistant: {answer}\n" for question, answer in sample.history)
    question = f"{turns}User: {sample.question}" if turns else sample.question or "(no question)"
    return question, [without_gaps(text).strip() or "(empty)" for text in sample.contexts]


def in_range(value: object, reason: str, low: float = 0, high: float = 1) -> Score:
    """Their number on our scale, or an error where it is NaN or off their own scale."""
    if not isinstance(value, int | float) or not low - 1e-6 <= value <= high + 1e-6:
        return judge_failed(f"the metric gave {value!r}, which is no score from {low:g} to {high:g}")
    return Scored(min(1.0, max(0.0, (value - low) / (high - low))), reason=quote(reason, 1000))
