"""Findings weighed into a verdict on each claim and a risk for the answer."""

import math
from collections.abc import Sequence

from judged.judges.faithfulness import score_claims
from judged.judges.local.calibration import FITTED, Signals, probability
from judged.judges.local.findings import Examination, Finding
from judged.judges.local.models import Reader
from judged.records.scores import Claim, Sample, Score
from judged.text.sentences import Span

Findings = Sequence[tuple[Span, Finding | None]]


def faithfulness(sample: Sample, reader: Reader) -> Score:
    return weigh(sample.answer, Examination(sample, reader).findings(), FITTED["claim"])


def weigh(answer: str, findings: Findings, weights: Signals) -> Score:
    signals = claim_signals(findings)
    claims = [
        _claim(answer, span, finding, signals[span], weights)
        if finding
        else Claim(answer[slice(*span)], *span, "no_claim")
        for span, finding in findings
    ]
    # A claim that is repeated is no further chance to be wrong.
    risks = {claim.text: claim.risk or 0 for claim in claims}
    return score_claims(claims, round(1 - math.prod(1 - risk for risk in risks.values()), 6))


def claim_signals(findings: Findings) -> dict[Span, Signals]:
    """Long answers reword and join sources, which models mistake for invention. Brief ones seldom do."""
    asserted = [(span, finding) for span, finding in findings if finding]
    terms = sum(finding.terms for _, finding in asserted)
    unseen = sum(finding.unseen for _, finding in asserted)
    brevity = math.exp(-terms / 20)
    return {
        span: {
            "entailment": finding.entailment,
            "unseen_terms": math.log1p(finding.unseen + finding.unseen_late),
            "unseen_number": finding.unseen_number,
            "unseen_name": finding.unseen_name,
            "altered": finding.altered,
            "unseen_in_answer": unseen / (terms + 1),
            "brevity": brevity,
            "entailment_if_brief": finding.entailment * brevity,
        }
        for span, finding in asserted
    }


def _claim(answer: str, span: Span, finding: Finding, signals: Signals, weights: Signals) -> Claim:
    text = answer[slice(*span)]
    risk = round(max(probability(weights, signals), 0.5 * finding.altered), 6)
    # Misses and false alarms balance near the share of such claims that are faulty.
    if risk < 0.2 + 0.3 * signals["brevity"]:
        return Claim(text, *span, "supported", finding.evidence, risk)
    if finding.contradiction > 0 or finding.altered:
        reason = "the contexts have another number, name or negation" if finding.altered else ""
        return Claim(text, *span, "contradicted", finding.evidence, risk, reason)
    unseen = "number" if finding.unseen_number else "name" if finding.unseen_name else None
    return Claim(
        text, *span, "unsupported", (), risk, f"it has a {unseen} that no context has" if unseen else ""
    )
