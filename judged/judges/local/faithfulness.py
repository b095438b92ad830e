"""Findings weighed into a verdict on each claim and a risk for the answer."""

import math

from judged.judges.faithfulness import score_claims
from judged.judges.local.calibration import FITTED, probability
from judged.judges.local.findings import Examination
from judged.judges.local.models import Reader
from judged.records.scores import Claim, Sample, Score


def faithfulness(sample: Sample, reader: Reader) -> Score:
    claims = []
    for (start, end), f in Examination(sample, reader).findings():
        if f is None:
            claims.append(Claim(sample.answer[start:end], start, end, "no_claim"))
            continue
        signals = {
            "entailment": f.entailment,
            "unseen": math.log1p(f.unseen),
            "unseen_number": f.unseen_number,
            "unseen_name": f.unseen_name,
        }
        risk = probability(FITTED["claim"], signals)
        wrong = f.contradiction > 1 and f.entailment < -1
        claims.append(
            Claim(
                sample.answer[start:end],
                start,
                end,
                "contradicted" if wrong else "unsupported" if risk > 0.3 else "supported",
                f.evidence,
                risk,
            )
        )
    return score_claims(claims, max((claim.risk or 0 for claim in claims), default=0))
