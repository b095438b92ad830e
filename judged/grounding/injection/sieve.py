"""Which rules could match some words at all. For nearly all text none can, which is seen without matching.

Each term of the rules has a bit. A phrase is known by its two rarest words: one sets the bit, and the other
sets a copy of it in the upper half of the number.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from judged.grounding.injection.patterns import END, ROWS, RULES, TERMS, Rule, Term
from judged.grounding.injection.spelling import spell
from judged.grounding.injection.vocabulary import NAMES
from judged.text.words import STOP_WORDS

ENDS_SENTENCE = 1

_TERM_BITS = {names: 1 << place for place, names in enumerate(TERMS, 1)}
_HALF = len(TERMS) + 1
_COMMON = STOP_WORDS | {"like", "say", "make", "take", "use"}
_ALWAYS_THERE = {"START", "CAPITAL", END}


def _union(bits: Iterable[int]) -> int:
    return reduce(or_, bits, 0)


def _needs(row: tuple[Term, ...]) -> int:
    needed = [term for term in row if not term.absent and _ALWAYS_THERE.isdisjoint(term.names)]
    return _union(_TERM_BITS[term.names] for term in needed)


def _bits_by_word() -> dict[str, int]:
    by_name: dict[str, int] = defaultdict(int)
    for names, bit in _TERM_BITS.items():
        for name in names:
            by_name[name] |= bit
    by_word = defaultdict(int, {name: bits | bits << _HALF for name, bits in by_name.items()})
    for phrase, vocabularies in NAMES.items():
        bits = _union(by_name[name] for name in vocabularies)
        rarest = sorted(phrase, key=lambda word: (word not in _COMMON, len(word)))[-2:]
        by_word[rarest[-1]] |= bits
        by_word[rarest[0]] |= bits << _HALF
    by_word[END] |= ENDS_SENTENCE
    return dict(by_word)


_WORD_BITS = _bits_by_word()


@lru_cache(maxsize=1 << 17)
def token_bits(token: str) -> int:
    bits = 0
    for word in spell(token):
        bits |= _WORD_BITS.get(word, 0)
    return bits


class Sieve:
    """The rules that a passage has words for, given the `token_bits` of its tokens."""

    def __init__(self, bits: Iterable[int]) -> None:
        rows = _possible(_ROWS, bits)
        parts = {part for _, part in rows}
        found = [(place, rule) for part in parts for place, rule, needed in _RULES[part] if needed <= parts]
        self.rules = [rule for _, rule in sorted(found)]
        near = {part for rule in self.rules for part in rule.near}
        self._rows = [row for row in rows if row[1] in near]

    def rules_for(self, sentence_bits: Iterable[int]) -> list[Rule]:
        parts = {part for _, part in _possible(self._rows, sentence_bits)}
        return [rule for rule in self.rules if parts.issuperset(rule.near)]


def _possible(rows: list[tuple[int, str]], bits: Iterable[int]) -> list[tuple[int, str]]:
    seen = _union(filter(None, bits))
    absent = ((1 << _HALF) - 1) ^ (seen & seen >> _HALF)
    return [row for row in rows if not row[0] & absent]


def _rules_by_first_part() -> dict[str, list[tuple[int, Rule, set[str]]]]:
    rules: dict[str, list[tuple[int, Rule, set[str]]]] = {part: [] for part in ROWS}
    for place, rule in enumerate(RULES):
        rules[rule.near[0]].append((place, rule, {*rule.near, *rule.lately}))
    return rules


_RULES = _rules_by_first_part()
_NEEDED_PARTS = {part for rule in RULES for part in rule.near + rule.lately}
_ROWS = [(_needs(row), part) for part in _NEEDED_PARTS for row in ROWS[part]]
