"""`--judge cascade:MODEL`: the local judge reads everything, and an LLM decides what it doubts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judged.judges.cascade.routing import Referral, audit, doubts
from judged.judges.faithfulness import score_claims
from judged.judges.llm.judge import LlmJudge
from judged.judges.llm.parts import Part
from judged.judges.local.judge import LocalJudge
from judged.judges.local.thresholds import USUAL
from judged.judges.metrics import is_built_in
from judged.judges.protocol import Judge
from judged.judges.standard import Standard
from judged.llm.client import Meter
from judged.records.errors import Halt
from judged.records.scores import Claim, Judgement, MetricIdentity, Sample, Score, Scored, Triage, Unscored
from judged.text.wording import cut

USUAL_SHARE = 0.35
"""Of the answers, those that take a request. For an estimate of answers that do not exist yet."""
_LLM_WEIGHT = 0.8
"""In the risk of a claim that the LLM decided. The rest is the local risk, which orders equal verdicts."""

_SEARCHED = "some evidence was long, so the LLM was shown what a search found in it for the doubtful claims"


class CascadeJudge(LlmJudge):
    most_estimates = 300
    """The local judge has to read each of them."""

    def adopt(self, standard: Standard | None) -> None:
        super().adopt(standard)
        setup = self._setup
        self._thresholds = thresholds = standard.thresholds if standard else USUAL
        built_in = [name for name, metric in setup.metrics.items() if is_built_in(name, metric)]
        self._local = local = LocalJudge(built_in, setup.cache, thresholds=thresholds)
        self._read: dict[Sample, dict[str, Score]] = {}
        """Every repeat has the same local scores."""
        self._halt: Halt | None = None
        # Answers that wait for the endpoint must leave room for those that keep the cores busy.
        self.concurrency = self._settings.concurrency + local.concurrency * local.batch_size
        both = {
            name: MetricIdentity(f"{self.identity.metrics[name].version}+{own.version}", own.inputs)
            for name, own in local.identity.metrics.items()
        }
        self.identity = replace(
            self.identity,
            metrics=self.identity.metrics | both,
            details=self.identity.details | local.identity.details | thresholds.cascade_details,
        )

    def stand_in(self) -> tuple[Judge, float]:
        everything = self.rubrics.keys() <= self._local.identity.metrics.keys()
        return LlmJudge(self._settings, self._setup, self.standard), USUAL_SHARE if everything else 1

    async def close(self) -> None:
        await self._local.close()
        await super().close()

    async def _parts(self, sample: Sample, repeat: int) -> list[Part]:
        asked, audited = self._referrals(sample, await self._local_scores(sample), repeat)
        return asked.parts(self.rubrics) + audited.parts(self.rubrics)

    async def _judge(self, sample: Sample, repeat: int) -> Judgement:
        meter, local = Meter(), await self._local_scores(sample)
        asked, audited = self._referrals(sample, local, repeat)
        said = await self._refer(asked, repeat, meter)
        scores = local | said
        if isinstance(own := local.get("faithfulness"), Scored):
            scores["faithfulness"] = _merged(own, asked.claims, said.get("faithfulness"))
        triage = Triage("doubtful" if said.keys() & local.keys() else "sure")
        if audited:
            triage = Triage(
                "audit", flagged=_compared(local, await self._refer(audited, repeat, meter), meter)
            )
        if isinstance(grade := local.get("relevancy"), Scored):
            triage = replace(triage, relevancy=grade.value)
        read = any(score.state != "error" for score in local.values())
        return Judgement(scores, meter.usage, tuple(sorted(meter.notes)), triage=(triage,) * read)

    async def _local_scores(self, sample: Sample) -> dict[str, Score]:
        own = tuple(name for name in sample.metrics if name in self._local.identity.metrics)
        bare = Sample(sample.answer, sample.question, sample.contexts, history=sample.history, metrics=own)
        if bare not in self._read:
            [judgement] = await self._local.judge([bare], 0)
            self._read[bare] = judgement.scores
        return self._read[bare]

    def _referrals(
        self, sample: Sample, local: Mapping[str, Score], repeat: int
    ) -> tuple[Referral, Referral]:
        """What the LLM decides, metrics that the local judge lacks included, and what it only audits."""
        doubted = doubts(sample, local, self._thresholds)
        audited = audit(sample, {} if doubted or repeat else local, self._setup.seed)
        return doubted.with_metrics(*(name for name in sample.metrics if name not in local)), audited

    async def _refer(self, referral: Referral, repeat: int, meter: Meter) -> dict[str, Score]:
        """An endpoint that is down, or a budget that is spent, does not stop the local judge."""
        if referral and not self._halt:
            parts = referral.parts(self.rubrics)
            meter.notes.update(_SEARCHED for part in parts if part.searched)
            try:
                return await self._scores(referral.sample, parts, repeat, meter)
            except Halt as halt:
                self._halt = halt
        return dict.fromkeys(referral.sample.metrics, Unscored("error", str(self._halt), "halted"))


def _merged(local: Scored, doubtful: Sequence[Claim], said: Score | None) -> Score:
    if isinstance(said, Unscored) and said.state == "error":
        return said
    # An LLM that finds no claim among those that it was shown abstains, and lists none.
    decided = {claim.start: Claim(claim.text, claim.start, claim.end, "no_claim") for claim in doubtful}
    decided |= {claim.start: claim for claim in (said.claims if isinstance(said, Scored) else ())}
    claims = [
        _overruled(own, decided[own.start]) if own.start in decided else replace(own, decided_by="local")
        for own in local.claims
    ]
    return score_claims(claims, max(claim.risk or 0 for claim in claims) if decided else local.risk or 0)


def _overruled(local: Claim, said: Claim) -> Claim:
    risk = round(_LLM_WEIGHT * said.failed + (1 - _LLM_WEIGHT) * (local.risk or 0), 6)
    return replace(
        said,
        risk=None if said.verdict == "no_claim" else risk,
        faulty=local.faulty if said.failed else (),
        unconfirmed=local.unconfirmed,
        decided_by="llm",
        local_risk=local.risk,
    )


def _compared(
    local: Mapping[str, Score], second: Mapping[str, Score], meter: Meter
) -> dict[str, tuple[bool, bool]]:
    flagged = {}
    for metric, score in second.items():
        if isinstance(score, Unscored) and score.state == "error":
            meter.notes.add(f"an audit failed, which changes no score: {cut(score.reason, 300)}")
        else:
            flagged[metric] = finds_fault(metric, local[metric]), finds_fault(metric, score)
    return flagged


def finds_fault(metric: str, score: Score, threshold: float = 0.5) -> bool:
    """An answer that declines makes no false claim, and does not answer the question."""
    if metric == "faithfulness":
        return isinstance(score, Scored) and score.value < 1
    return not isinstance(score, Scored) or score.value < threshold
