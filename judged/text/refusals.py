"""Whether an answer only declines.

A refusal talks about the conversation, never about the world: one clause denies that the speaker or its
sources can tell, and each other clause is a question or good manners. Whatever is not recognised asserts.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from judged.records.replies import Reply
from judged.text import phrases
from judged.text.claims import claim_spans
from judged.text.normalise import normalise

Kind = Literal["asserts", "denies", "declines", "manners"]

_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTIONS |= {"'m": " am", "'ve": " have", "'re": " are", "'ll": " will", "'d": " would", "'s": " is"}
_CONTRACTION = re.compile(
    r"(?:can't|cannot|won't|n't|'m|'ve|'re|'ll|'d|(?:(?<=\bit)|(?<=that)|(?<=here))'s)\b"
)
_EMOJI = "\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_MARKS = re.compile(rf"[*#>•{_EMOJI}]|\[\^?\d+\]|(?<!\w)_+|_+(?!\w)")
_MISSED_STOP = re.compile(r"( (?:[a-z]{2,}|[A-Z]{2,}))\.(?= [A-Z])")
_BECAUSE = re.compile(r"\b(?:so|because|since|, (?:as|which)|پس|چون|زیرا|بنابراین|و نمی ?توانم)\b")
_EDGES = " .。,،?؟'-[]()"
_LETTER = re.compile(r"[^\W_]")


def refuses(reply: Reply, asked: Iterable[str]) -> bool:
    """By its `status`, or else by its words. Gates, judging, rates and comparisons all ask this."""
    return reply.declined or (reply.get("status") != "answered" and is_refusal(reply.text, " ".join(asked)))


@lru_cache(maxsize=64)
def is_refusal(text: str, asked: str = "") -> bool:
    """Whether the answer declines and asserts nothing. It may repeat what was `asked`."""
    declined = False
    for kind in _clauses(text, asked):
        if kind == "asserts":
            return False
        declined = declined or kind == "declines"
    return declined


def admits_not_knowing(reply: Reply, asked: Iterable[str]) -> bool:
    """Like `refuses`, but the reply may go on to what it does know."""
    kinds = _clauses(reply.text, " ".join(asked))
    return reply.declined or (reply.get("status") != "answered" and "declines" in kinds)


def _clauses(text: str, asked: str) -> Iterator[Kind]:
    for start, end in claim_spans(text):
        # What was asked matters only to a sentence with a value, so the others are read once for all cases.
        sentence = text[start:end]
        yield from _kinds(sentence, asked if phrases.VALUE.search(normalise(sentence)) else "")


@lru_cache(maxsize=64)
def _kinds(sentence: str, asked: str) -> tuple[Kind, ...]:
    text = normalise(_MISSED_STOP.sub(r"\1;", _MARKS.sub("", sentence)))
    text = _CONTRACTION.sub(lambda short: _CONTRACTIONS[short[0]], text)
    clauses = [each.strip(_EDGES) for each in phrases.CLAUSE_BREAK.split(text) if _LETTER.search(each)]
    asks = text.endswith(("?", "؟"))
    kinds = [_kind(clause, asks, number == len(clauses), asked) for number, clause in enumerate(clauses, 1)]
    # In "The rota has no names, so I can't say", the denial is only the reason for declining.
    reasoned = "declines" in kinds and _BECAUSE.search(text)
    return tuple(("manners" if reasoned else "asserts") if kind == "denies" else kind for kind in kinds)


def _kind(clause: str, in_question: bool, last: bool, asked: str) -> Kind:
    if phrases.AFFIRMS.search(clause):
        return "asserts"
    asks = in_question and (last or phrases.QUESTION.match(clause))
    # "I can't tell you that the code is 4821" holds a statement. "I can't tell you what it is" does not.
    stated = phrases.NOT_ASSERTED.sub("", clause)
    states = not asks and phrases.STATEMENT.search(stated)
    if not asks and phrases.DECLINES.search(clause):
        if states or _gives_a_value(stated, asked):
            return "asserts"
        return (
            "denies"
            if phrases.FINDING.search(clause) and not phrases.OF_SOURCES.search(clause)
            else "declines"
        )
    if phrases.PARTICULARS.search(clause):
        return "asserts"
    if asks or phrases.MANNERS.search(clause):
        return "manners"
    if states:
        return "asserts"
    if not last and phrases.LEAD_IN.match(clause):
        return "manners"
    return "denies" if phrases.DENIES.search(clause) else "asserts"


def _gives_a_value(clause: str, asked: str) -> bool:
    """As "I can't share the code 4821" does, unless the user named that code."""
    values = ("".join(parts).strip(_EDGES) for parts in phrases.VALUE.findall(phrases.TOPIC.sub("", clause)))
    return any(not re.search(rf"(?<!\d){re.escape(value)}(?!\d)", normalise(asked)) for value in values)
