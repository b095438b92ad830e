"""Finds instructions that were planted in a text for a model to obey."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from judged.grounding.injection.patterns import Rule
from judged.grounding.injection.sentence import Sentence, Span
from judged.grounding.injection.sieve import ENDS_SENTENCE, Sieve, token_bits

_NEAR = 14
"""The most words between the first part of a rule and each other."""
_LATELY = 2
"""Sentences."""
_WINDOW, _STEP = 60, 35
"""A longer sentence is read in overlapping pieces, so that the cost stays linear."""

_INVISIBLE_ASCII = re.compile("[\U000e0020-\U000e007e]+")


class Finding(NamedTuple):
    kind: str
    """override, role_change, exfiltration or secrets."""
    words: str


@lru_cache(maxsize=1024)
def scan(text: str) -> tuple[Finding, ...]:
    """Each match with its words as typed. Words typed in Unicode's invisible tag letters are made visible."""
    text = text if text.isascii() else _INVISIBLE_ASCII.sub(_visible, text)
    tokens = text.replace("\\n", " ").split()  # a line break in quoted code or data
    bits = list(map(token_bits, tokens))
    sieve = Sieve(bits)
    return tuple(dict.fromkeys(_findings(tokens, bits, sieve))) if sieve.rules else ()


def _findings(tokens: list[str], bits: list[int], sieve: Sieve) -> Iterator[Finding]:
    pieces = list(_sentences(bits))
    read: dict[int, Sentence] = {}

    def sentence(number: int) -> Sentence:
        read[number] = read.get(number) or Sentence(tokens[pieces[number]])
        return read[number]

    for number, piece in enumerate(pieces):
        kinds = set()
        for rule in sieve.rules_for(bits[piece]):
            if rule.kind in kinds or not (span := _find(rule, sentence(number))):
                continue
            lately = range(max(number - _LATELY, 0), number + 1)
            if all(any(sentence(place).spans(part) for place in lately) for part in rule.lately):
                kinds.add(rule.kind)
                yield Finding(rule.kind, sentence(number).typed(*span))
        read.pop(number - _LATELY, None)


def _find(rule: Rule, sentence: Sentence) -> Span | None:
    first, *others = rule.near
    for start, end in sentence.spans(first):
        spans = [(start, end)]
        for part in others:
            spans += [
                span for span in sentence.spans(part) if start - _NEAR <= span[1] and span[0] <= end + _NEAR
            ][:1]
        if len(spans) == len(rule.near) and not any(map(sentence.spans, rule.unless)):
            return min(start for start, _ in spans), max(end for _, end in spans)
    return None


def _visible(match: re.Match[str]) -> str:
    return f" {''.join(chr(ord(tag) - 0xE0000) for tag in match[0])} "


def _sentences(bits: list[int]) -> Iterator[slice]:
    ends = [end for end, token in enumerate(bits[:-1], 1) if token & ENDS_SENTENCE]
    for start, end in pairwise([0, *ends, len(bits)]):
        for left in range(start, max(start + 1, end - _WINDOW + _STEP), _STEP):
            yield slice(left, min(left + _WINDOW, end))
