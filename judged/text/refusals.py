"""Telling what an answer asserts from where it declines or is only polite."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from judged.text.claims import claim_spans
from judged.text.normalise import normalise
from judged.text.phrases import ASIDES, CLAUSE_BREAK, COURTESIES, DECLINES, GUESSES, VERBS

Kind = Literal["statement", "refusal", "aside", "courtesy"]

_EDGES = " .。،?؟\"'*_#>-•`[]"
_LETTER = re.compile(r"[^\W_]")
_QUESTION = re.compile(r"(?:is|are|do|does|did|can|could|would|should|wh\w+|how|آیا|منظور\w*)\b")
_PARTICULARS = re.compile(r"\d|@|www\.|https?\b")


def is_refusal(text: str) -> bool:
    """Whether the answer declines and asserts nothing."""
    declined = False
    for start, end in claim_spans(text):
        kind = _kind(text[start:end])
        if kind == "statement":
            return False
        declined = declined or kind == "refusal"
    return declined


def asserting(sentences: Sequence[str]) -> list[bool]:
    """For each sentence of one answer, whether it asserts something.

    "Ask the registrar" is an answer by itself, but only good manners after "I don't know".
    """
    kinds = [_kind(sentence) for sentence in sentences]
    declined = "refusal" in kinds
    return [kind == "statement" or (kind == "aside" and not declined) for kind in kinds]


def _kind(sentence: str) -> Kind:
    text = normalise(sentence)
    asks = text.endswith(("?", "؟", "？")) and not GUESSES.search(text)
    clauses = list(_clauses(text))
    found: Kind = "courtesy"
    for number, (clause, follows_on) in enumerate(clauses, 1):
        kind = _clause_kind(clause)
        if kind == "refusal" or (kind == "aside" and found == "courtesy"):
            found = kind
        elif kind == "statement":
            # As in "I have nothing on fees, dates or rooms", or "Did you mean the lab, or the gym?"
            listing = follows_on and (found == "refusal" or (found == "aside" and clause.startswith("or ")))
            listing = listing and not _stands_alone(clause)
            if not listing and not (asks and (number == len(clauses) or _opens_question(clause))):
                return "statement"
    return found


def _clauses(text: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether no more than a comma or an "and" parts it from the one before."""
    start, mild = 0, True
    for joint in [*CLAUSE_BREAK.finditer(text), None]:
        clause = text[start : joint and joint.start()].strip(_EDGES)
        if _LETTER.search(clause):
            yield clause, mild
            mild = True
        if joint:
            start, mild = joint.end(), mild and bool(joint["mild"])


def _clause_kind(clause: str) -> Kind:
    if DECLINES.search(clause) and not GUESSES.search(clause):
        return "refusal"
    if not _LETTER.search(COURTESIES.sub("", clause)):
        return "courtesy"
    return "aside" if ASIDES.search(clause) and not _PARTICULARS.search(clause) else "statement"


def _opens_question(clause: str) -> bool:
    """Not so the fact in "The fee is $5, shall I book it?"."""
    return bool(_QUESTION.match(clause)) or not _stands_alone(clause)


def _stands_alone(clause: str) -> bool:
    return any(pattern.search(clause) for pattern in (_PARTICULARS, GUESSES, VERBS))
