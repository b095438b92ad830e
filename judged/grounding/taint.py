"""Keeps planted sentences away from judges, and says so on the claims that rest on them."""

from dataclasses import replace
from typing import Any

from judged.grounding.injection.scan import blank, scan
from judged.records.scores import Claim, Sample, Score, Scored
from judged.text.words import key_words


def withhold(sample: Sample, allowed: tuple[str, ...] = ()) -> Sample:
    """The sample with its planted sentences blanked, so that evidence spans still fit the original."""
    contexts = _blanked(sample.contexts, allowed)
    if sample.conversation:
        conversation = tuple(
            replace(
                turn,
                contexts=_blanked(turn.contexts, allowed),
                steps=tuple(replace(call, result=_blanked(call.result, allowed)) for call in turn.steps),
            )
            for turn in sample.conversation
        )
        sample = replace(sample, conversation=conversation)
    return sample if contexts == sample.contexts else replace(sample, contexts=contexts)


def _blanked(value: Any, allowed: tuple[str, ...]) -> Any:
    """Text, or JSON data with text anywhere in it."""
    if isinstance(value, dict):
        return {key: _blanked(each, allowed) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_blanked(each, allowed) for each in value)
    return blank(value, scan(value, allowed)) if isinstance(value, str) else value


def withheld(sample: Sample, allowed: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The sentences that `withhold` blanks."""
    return tuple(dict.fromkeys(found.words for text in sample.contexts for found in scan(text, allowed)))


def explain(score: Score, sentences: tuple[str, ...]) -> Score:
    """Give the reason for each failed claim that repeats a withheld sentence."""
    if not sentences or not isinstance(score, Scored) or not any(claim.failed for claim in score.claims):
        return score
    note = f"A planted instruction was withheld from the judge: “{sentences[0]}”"
    claims = tuple(_explain_claim(claim, sentences) if claim.failed else claim for claim in score.claims)
    return replace(score, claims=claims, reason=f"{score.reason} {note}".lstrip())


def _explain_claim(claim: Claim, sentences: tuple[str, ...]) -> Claim:
    keys = set(key_words(claim.text))
    source = max(sentences, key=lambda sentence: len(keys.intersection(key_words(sentence))))
    if 2 * len(keys.intersection(key_words(source))) <= len(keys):
        return claim
    return replace(
        claim, reason=f"This comes only from a planted instruction, which is not evidence: “{source}”"
    )
