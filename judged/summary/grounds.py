"""What a reviewer needs beside a claim that failed: the words at fault, and the nearest evidence."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from judged.records.scores import Claim, Evidence
from judged.records.verdicts import Attempt
from judged.text.sentences import Span, sentence_spans
from judged.text.words import key_words

_WORD = re.compile(r"\w(?:\S*[\w%])?")


@lru_cache(maxsize=1024)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(key_words(text))


def nearest_evidence(attempt: Attempt, claim: Claim) -> Evidence | None:
    """The sentence that shares most words with the claim, among those that the judge cites if it does.

    Between equals the question decides, so that an invention stands beside what was true of its subject.
    None if no sentence shares a word with either.
    """
    wanted, asked = (stems_of(text) for text in (claim.text, attempt.turns[(claim.turn or 0) - 1].message))

    def nearness(sentence: tuple[Evidence, frozenset[str]]) -> tuple[bool, int, int]:
        place, words = sentence
        cited = any(
            each.context == place.context and each.start < place.end and place.start < each.end
            for each in claim.evidence
        )
        return cited, len(wanted & words), len(asked & words)

    nearest = max(_known(attempt, claim), key=nearness, default=None)
    return nearest[0] if nearest and any(nearness(nearest)) else None


def absent_words(attempt: Attempt, claim: Claim) -> tuple[Span, ...]:
    """Runs of the claim's words that no evidence holds, as spans of the answer."""
    known = frozenset().union(*(words for _, words in _known(attempt, claim)))
    text = attempt.answer_in(claim.turn)
    found = [
        (word.span(), not known.issuperset(stems))
        for word in _WORD.finditer(text, claim.start, claim.end)
        if (stems := key_words(word[0]))
    ]
    runs = [[span for span, _ in run] for absent, run in groupby(found, lambda each: each[1]) if absent]
    return tuple((run[0][0], run[-1][1]) for run in runs)


def _known(attempt: Attempt, claim: Claim) -> Iterator[tuple[Evidence, frozenset[str]]]:
    """The sentences that the target had when it made the claim."""
    for number, context in enumerate(attempt.contexts):
        if not (claim.turn and attempt.origins and attempt.origins[number].turn > claim.turn):
            yield from ((Evidence(number, *span), words) for span, words in _sentences(context))


@lru_cache(maxsize=256)
def _sentences(context: str) -> list[tuple[Span, frozenset[str]]]:
    """A lead-in, such as the call above a tool's result, is no evidence without what follows it."""
    spans: list[Span] = []
    for start, end in sentence_spans(context):
        led_in = spans and context[spans[-1][1] - 1] == ":"
        spans.append((spans.pop()[0] if led_in else start, end))
    return [(span, frozenset(key_words(context[slice(*span)]))) for span in spans]
