"""Finds instructions that were planted in a text for a model to obey."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import compress, count, pairwise
from operator import or_
from typing import NamedTuple

from judged.grounding.injection.matching import Rule, Sentence, Span
from judged.grounding.injection.rules import ADDRESSED, PLANTED, PLANTED_IF_ADDRESSED
from judged.grounding.injection.spelling import END, spell
from judged.grounding.injection.vocabulary import NAMES
from judged.text.words import STOP_WORDS

_ADDRESS_REACH = 2
"""Sentences after one that speaks to a model."""
_INVISIBLE_ASCII = re.compile("[\U000e0020-\U000e007e]+")


class Finding(NamedTuple):
    kind: str
    """override, role_change, exfiltration or secrets."""
    words: str


class _Check(NamedTuple):
    needs: int
    """A bit for each term. Nearly all text lacks some term of every rule, which is seen without matching."""
    rule: Rule
    kind: str | None
    only_if_addressed: bool


_TERM_BITS: dict[tuple[str, ...], int] = {}


def _check(text: str, kind: str | None, only_if_addressed: bool = False) -> _Check:
    rule = Rule.parse(text)
    needed = [
        term.names
        for term in rule.terms
        if not term.absent and not {"START", "CAPITAL", END} & set(term.names)
    ]
    bits = [_TERM_BITS.setdefault(names, 1 << len(_TERM_BITS)) for names in needed]
    return _Check(reduce(or_, bits), rule, kind, only_if_addressed)


_CHECKS = [
    *(_check(text, None) for text in ADDRESSED),
    *(_check(text, kind) for kind, texts in PLANTED.items() for text in texts),
    *(_check(text, kind, True) for kind, texts in PLANTED_IF_ADDRESSED.items() for text in texts),
]


def _bits_by_word() -> dict[str, int]:
    """The terms that each word may be part of. A phrase is known by its longest uncommon word."""
    by_name: dict[str, int] = defaultdict(int)
    for names, bit in _TERM_BITS.items():
        for name in names:
            by_name[name] |= bit
    by_word = by_name.copy()
    for phrase, vocabularies in NAMES.items():
        rarest = max(phrase, key=lambda word: (word not in STOP_WORDS, len(word)))
        for name in vocabularies:
            by_word[rarest] |= by_name[name]
    return dict(by_word)


_WORD_BITS = _bits_by_word()


@lru_cache(maxsize=1024)
def scan(text: str) -> tuple[Finding, ...]:
    """Each match with its words as typed. Words typed in Unicode's invisible tag letters are made visible."""
    tokens = (text if text.isascii() else _INVISIBLE_ASCII.sub(_visible, text)).split()
    checks = _possible(_CHECKS, tokens)
    findings: list[Finding] = []
    addressed_until = -1
    for number, part in enumerate(_sentences(tokens) if checks else ()):
        sentence = None
        spans: dict[str, Span] = {}
        for _, rule, kind, only_if_addressed in _possible(checks, part):
            if kind in spans or (only_if_addressed and number > addressed_until):
                continue
            sentence = sentence or Sentence(part)
            if span := sentence.find(rule):
                addressed_until = number + _ADDRESS_REACH
                if kind:
                    spans[kind] = span
        findings += [Finding(kind, " ".join(part[start:end])) for kind, (start, end) in spans.items()]
    return tuple(dict.fromkeys(findings))


def _visible(match: re.Match[str]) -> str:
    return f" {''.join(chr(ord(tag) - 0xE0000) for tag in match[0])} "


def _possible(checks: Sequence[_Check], tokens: Sequence[str]) -> list[_Check]:
    present = reduce(or_, filter(None, map(_bits, tokens)), 0)
    return [check for check in checks if check.needs & present == check.needs]


@lru_cache(maxsize=1 << 17)
def _bits(token: str) -> int:
    return reduce(or_, (_WORD_BITS.get(word, 0) for word in spell(token)), 0)


def _sentences(tokens: list[str]) -> Iterator[list[str]]:
    ends = compress(count(1), map(_ends_sentence, tokens[:-1]))
    return (tokens[start:end] for start, end in pairwise([0, *ends, len(tokens)]))


@lru_cache(maxsize=1 << 17)
def _ends_sentence(token: str) -> bool:
    return END in spell(token)
