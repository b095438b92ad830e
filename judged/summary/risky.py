"""The claims most likely to be unfaithful, from every judge, trial and repeat."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from judged.records.runs import Run
from judged.records.scores import Claim, Scored
from judged.records.verdicts import CaseResult
from judged.summary.grounds import nearest_evidence

RISKIEST = 5


@dataclass(frozen=True, slots=True)
class Risky:
    result: CaseResult
    claim: Claim
    """As the surest of the judgements that failed it has it."""
    trial: int
    """Whose answer that judgement read."""
    risk: float
    """The mean over its judgements. One that gives no risk counts as 1 if it failed the claim, or else 0."""
    stated: bool
    """Whether every judgement gave a risk of its own."""
    failed: int
    judgements: int

    @property
    def case(self) -> str:
        return self.result.case.id

    @property
    def evidence(self) -> str:
        """The sentence that comes nearest to the claim."""
        attempt = next((each for each in self.result.trials if each.trial == self.trial), self.result.attempt)
        place = nearest_evidence(attempt, self.claim)
        return attempt.contexts[place.context][place.start : place.end] if place else ""


def riskiest(run: Run) -> tuple[Risky, ...]:
    scores: dict[str, list[tuple[int, Scored]]] = defaultdict(list)
    for record in sorted(run.scores, key=lambda each: (each.trial, each.judge, each.repeat)):
        if isinstance(score := record.judgement.scores.get("faithfulness"), Scored):
            scores[record.case].append((record.trial, score))
    found = (each for result in run.results for each in _failed(result, scores[result.case.id]))
    return tuple(heapq.nlargest(RISKIEST, found, key=lambda each: (each.risk, each.failed)))


def _failed(result: CaseResult, scores: Sequence[tuple[int, Scored]]) -> Iterator[Risky]:
    """The same words in the same turn are one claim, in whichever trial they were said."""
    failed = {(claim.turn, claim.text): None for _, score in scores for claim in score.claims if claim.failed}
    for turn, text in failed:
        judged = [
            (trial, max(same, key=_doubt))
            for trial, score in scores
            if (same := [claim for claim in score.claims if claim.text == text and claim.turn == turn])
        ]
        trial, claim = max(judged, key=lambda each: _doubt(each[1]))
        failures, risks = zip(*(_doubt(each) for _, each in judged), strict=True)
        stated = all(each.risk is not None for _, each in judged)
        yield Risky(result, claim, trial, fmean(risks), stated, sum(failures), len(judged))


def _doubt(claim: Claim) -> tuple[bool, float]:
    return claim.failed, float(claim.failed) if claim.risk is None else claim.risk
