"""One score for a conversation, from the scores of its turns."""

import math
from collections.abc import Mapping
from dataclasses import replace

from judged.records.scores import Score, Scored


def of_turns(scores: Mapping[int, Score]) -> Score:
    """By turn. A turn that could not be judged makes it an error, since a fault may hide there."""
    for turn, score in scores.items():
        if score.state == "error":
            return (
                score
                if len({*scores.values()}) == 1
                else replace(score, reason=f"turn {turn}: {score.reason}")
            )
    scored = {turn: score for turn, score in scores.items() if isinstance(score, Scored)}
    if not scored:
        return scores[max(scores)]
    # Every claim counts the same, in whichever turn it stands.
    weights = [sum(claim.verdict != "no_claim" for claim in each.claims) or 1 for each in scored.values()]
    risks = [each.risk for each in scored.values() if each.risk is not None]
    return Scored(
        math.fsum(w * each.value for w, each in zip(weights, scored.values(), strict=True)) / sum(weights),
        round(1 - math.prod(1 - risk for risk in risks), 6) if risks else None,
        tuple(replace(claim, turn=turn) for turn, each in scored.items() for claim in each.claims),
        " ".join(f"Turn {turn}: {each.reason}" for turn, each in scored.items() if each.reason),
        turns=tuple(scored[turn].value if turn in scored else None for turn in range(1, max(scores) + 1)),
    )
