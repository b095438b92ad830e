"""Where an answer goes once the local judge has read it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from judged.judges.cascade.excerpts import narrowed
from judged.judges.llm.parts import Part, plan
from judged.judges.local.thresholds import Thresholds, within, worth_asking
from judged.judges.metrics import Rubric
from judged.records.scores import Claim, Sample, Score, Scored
from judged.text.fingerprint import fingerprint

AUDITED_ONE_IN = 20


@dataclass(frozen=True, slots=True)
class Referral:
    """What an LLM is asked of a sample. Usually nothing."""

    sample: Sample
    """With the metrics to ask for."""
    claims: tuple[Claim, ...] = ()
    """The only ones to ask about. With none, the request is that of the LLM judge alone."""

    def parts(self, metrics: dict[str, Rubric]) -> list[Part]:
        return [
            narrowed(part, self.claims) if part.name == "faithfulness" and self.claims else part
            for part in plan(self.sample, metrics)
        ]

    def with_metrics(self, *more: str) -> "Referral":
        return replace(self, sample=replace(self.sample, metrics=(*self.sample.metrics, *more)))

    def __bool__(self) -> bool:
        return bool(self.sample.metrics)


def doubts(sample: Sample, local: Mapping[str, Score], thresholds: Thresholds) -> Referral:
    """An answer with a claim that surely fails is unfaithful whatever its other claims are.

    So those are no cause for a request, but they go along when one is sent for a figure.
    """
    faithfulness, grade = local.get("faithfulness"), local.get("relevancy")
    claims = faithfulness.claims if isinstance(faithfulness, Scored) else ()
    relevancy = isinstance(grade, Scored) and within(thresholds.relevancy_band, grade.value)
    highest = max((claim.risk for claim in claims if claim.risk is not None), default=None)
    goes = within(thresholds.band, highest) or any(claim.unconfirmed for claim in claims)
    doubtful = tuple(c for c in claims if goes and (c.unconfirmed or worth_asking(thresholds.band, c.risk)))
    metrics = ("faithfulness",) * bool(doubtful) + ("relevancy",) * relevancy
    return Referral(replace(sample, metrics=metrics), doubtful)


def audit(sample: Sample, local: Mapping[str, Score], seed: int) -> Referral:
    """For a sure answer. Drawn by its text, so that a resumed run, a batch and a dry run all agree."""
    drawn = int(fingerprint("audit", seed, sample.question, sample.answer), 16) % AUDITED_ONE_IN == 0
    return Referral(replace(sample, metrics=tuple(m for m in local if drawn and local[m].state != "error")))
