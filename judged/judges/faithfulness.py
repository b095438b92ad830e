"""The faithfulness of an answer, from its judged claims."""

from collections.abc import Sequence

from judged.records.scores import Claim, Score, Scored, Unscored


def score_claims(claims: Sequence[Claim], risk: float) -> Score:
    """The share of claims that are supported. `risk` is the probability that at least one is not."""
    asserted = [claim for claim in claims if claim.verdict != "no_claim"]
    if not asserted:
        return Unscored("abstained", "the answer makes no claim", "no_claim")
    return Scored(sum(not claim.failed for claim in asserted) / len(asserted), risk, tuple(claims))
