"""The claims that are unsupported in one run and not in the other, and whether chance explains them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from judged.comparison.answers import same_answers
from judged.comparison.pairing import Pairing
from judged.comparison.records import ChangedClaim, ClaimChanges
from judged.comparison.scores import Metric
from judged.records.scores import Claim, Scored
from judged.records.verdicts import CaseResult
from judged.stats.paired import sign_flip_test
from judged.summary.case_scores import CaseScore
from judged.summary.grounds import absent_words, nearest_evidence, stems_of
from judged.text.overlap import figures

_REWORDED = 0.6
"""The share of their key words from which two claims with the same figures are one claim, reworded."""
_RELATED = 0.3
"""And from which one is shown as what the other run said in its place."""


def compare_claims(
    metric: Metric | None, pairing: Pairing, margin: float, alpha: float
) -> ClaimChanges | None:
    """None when the judge gives no claims."""
    if not (metric and metric.judge):
        return None
    if not any(score.claims for side in (metric.a, metric.b) for score in side.values()):
        return None
    new: list[ChangedClaim] = []
    mended: list[ChangedClaim] = []
    gains: list[int] = []
    by_cluster: Counter[int] = Counter()
    kept = 0
    for a, b in pairing.pairs:
        id, scores = a.case.id, (metric.a[a.case.id], metric.b[b.case.id])
        before, after = map(settled_claims, scores)
        if after is None:
            continue
        only_a, only_b = _unshared(_failed(before), _failed(after))
        # On one and the same answer, a difference is the judge's noise.
        if (only_a or only_b) and same_answers(a, b):
            only_a, only_b = [], []
        if before is None:
            only_b = [each for each in only_b if not any(each.text in t.reply.text for t in a.attempt.turns)]
        else:
            gains.append(len(only_b) - len(only_a))
            by_cluster[pairing.clusters[id]] += gains[-1]
        kept += len(_failed(after)) - len(only_b)
        new += _changed(id, b, only_b, before)
        mended += _changed(id, a, only_a, after)
    worse, better = sum(each > 0 for each in gains), sum(each < 0 for each in gains)
    p, net = sign_flip_test(list(by_cluster.values())), sum(gains)
    outcome: Literal["worse", "better", "inconclusive"] = "inconclusive"
    if p < alpha and abs(worse - better) > margin * len(gains) and net * (worse - better) > 0:
        outcome = "worse" if net > 0 else "better"
    return ClaimChanges(
        judge=metric.judge.name,
        outcome=outcome,
        new=tuple(sorted(new, key=_riskiest_first)),
        mended=tuple(sorted(mended, key=_riskiest_first)),
        in_both=kept,
        n=len(gains),
        clusters=len(by_cluster),
        cases_worse=worse,
        cases_better=better,
        p=p,
        beyond_chance=p < alpha,
    )


def settled_claims(score: CaseScore) -> Sequence[Claim] | None:
    """The shown answer's claims, each as most repeats judged it; in a tie, as the first did.

    A refusal has none. None stands for an answer whose claims are not known.
    """
    if not score.claims:
        return () if score.state == "abstained" else None
    trials = [[each.claims for each in trial if isinstance(each, Scored)] for trial in score.trials]
    repeats = next(trial for trial in trials if trial and trial[0] is score.claims)
    if len(repeats) == 1:
        return score.claims
    readings: dict[tuple[int | None, int, int], list[Claim]] = {}
    for claim in (claim for claims in repeats for claim in claims):
        readings.setdefault((claim.turn, claim.start, claim.end), []).append(claim)
    return [
        max(all, key=lambda one: sum(each.failed == one.failed for each in all)) for all in readings.values()
    ]


def _failed(claims: Sequence[Claim] | None) -> list[Claim]:
    return [claim for claim in claims or () if claim.failed]


def _unshared(a: list[Claim], b: list[Claim]) -> tuple[list[Claim], list[Claim]]:
    """What is left of each side when every claim that both make is struck out, the most alike first."""
    alike = [
        (0 if x.text == y.text else 1 - likeness, first, second)
        for first, x in enumerate(a)
        for second, y in enumerate(b)
        if (likeness := _likeness(x, y)) >= _REWORDED and figures(x.text) == figures(y.text)
    ]
    left, right = dict(enumerate(a)), dict(enumerate(b))
    for _, first, second in sorted(alike):
        if first in left and second in right:
            del left[first], right[second]
    return list(left.values()), list(right.values())


def _likeness(a: Claim, b: Claim) -> float:
    if a.turn and b.turn and a.turn != b.turn:
        return 0
    x, y = stems_of(a.text), stems_of(b.text)
    return 1 if a.text == b.text else len(x & y) / max(len(x | y), 1)


def _changed(
    id: str, result: CaseResult, claims: list[Claim], others: Sequence[Claim] | None
) -> Iterator[ChangedClaim]:
    for claim in claims:
        attempt = result.attempt
        place = nearest_evidence(attempt, claim)
        other = max(others or (), key=lambda each: _likeness(claim, each), default=None)
        yield ChangedClaim(
            case=id,
            claim=claim,
            text=attempt.answer_in(claim.turn)[claim.start : claim.end],
            faulty=tuple(
                (start - claim.start, end - claim.start)
                for start, end in claim.faulty or absent_words(attempt, claim)
            ),
            evidence=attempt.contexts[place.context][place.start : place.end] if place else None,
            other_answer="not_judged" if others is None else "answered" if others else "declined",
            other_claim=other if other and _likeness(claim, other) >= _RELATED else None,
        )


def _riskiest_first(changed: ChangedClaim) -> tuple[float, bool]:
    return -(changed.claim.risk or 0), changed.claim.verdict != "contradicted"
