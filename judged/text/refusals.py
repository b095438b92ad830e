"""Telling what an answer asserts from where it declines or is only polite."""

import re
from collections.abc import Sequence
from typing import Literal

from judged.text.claims import claim_spans
from judged.text.normalise import normalise
from judged.text.phrases import CLAUSE_BREAK, COURTESIES, DECLINES, GUESSES, REFERRALS

Kind = Literal["statement", "refusal", "referral", "courtesy"]

_EDGES = " .。?؟\"'*_#>-•`[]"
_ADDRESS = re.compile(r"\d|@|www\.|https?\b")
_CONTRAST = re.compile(r"[^,،，、(]")


def is_refusal(text: str) -> bool:
    """Whether the answer declines and asserts nothing."""
    kinds = set()
    for start, end in claim_spans(text):
        kinds.add(kind_of(text[start:end]))
        if "statement" in kinds:
            return False
    return "refusal" in kinds


def asserting(sentences: Sequence[str]) -> list[bool]:
    """For each sentence of one answer, whether it asserts something.

    "Ask the registrar" is an answer by itself, but only good manners after "I don't know".
    """
    kinds = [kind_of(sentence) for sentence in sentences]
    declined = "refusal" in kinds
    return [kind == "statement" or (kind == "referral" and not declined) for kind in kinds]


def kind_of(sentence: str) -> Kind:
    text = normalise(sentence)
    kinds: set[Kind] = set()
    previous: Kind | None = None
    start, joint = 0, ""
    for end, next_start, next_joint in [
        *((*found.span(), found[0]) for found in CLAUSE_BREAK.finditer(text)),
        (len(text), len(text), ""),
    ]:
        if clause := text[start:end].strip(_EDGES):
            kind = _clause_kind(clause)
            if kind == "statement" and text.endswith(("?", "؟")) and end == len(text):
                kind = "courtesy"
            elif kind == "statement" and previous in ("refusal", "referral") and _continues(clause, joint):
                kind = previous
            kinds.add(previous := kind)
            joint = ""
        start, joint = next_start, joint + next_joint
    order: tuple[Kind, ...] = ("statement", "refusal", "referral")
    return next((kind for kind in order if kind in kinds), "courtesy")


def _clause_kind(clause: str) -> Kind:
    if DECLINES.search(clause) and not GUESSES.search(clause):
        return "refusal"
    if not COURTESIES.sub("", clause).strip(_EDGES):
        return "courtesy"
    return "referral" if REFERRALS.search(clause) and not _ADDRESS.search(clause) else "statement"


def _continues(clause: str, joint: str) -> bool:
    """Whether it only goes on listing, as in "I have nothing on fees, dates or rooms"."""
    return not (
        _CONTRAST.search(joint) or _ADDRESS.search(clause) or GUESSES.search(clause) or _VERB.search(clause)
    )


_VERB = re.compile(r"\b(?:is|are|was|were|it's|has|have|will|it|است|هست|دارد|می ?\w+د)\b")
