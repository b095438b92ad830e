"""Which rules could match some words at all. For nearly all text none can, which is seen without matching."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from judged.grounding.injection.patterns import END, ROWS, RULES, TERMS, Rule, Term
from judged.grounding.injection.spelling import spell
from judged.grounding.injection.vocabulary import NAMES
from judged.text.words import STOP_WORDS

_ALWAYS_THERE = {"START", "CAPITAL", END}
_TERM_BITS = {names: 1 << place for place, names in enumerate(TERMS)}


def _union(bits: Iterable[int]) -> int:
    return reduce(or_, bits, 0)


def _needs(row: tuple[Term, ...]) -> int:
    return _union(
        _TERM_BITS[term.names] for term in row if not term.absent and _ALWAYS_THERE.isdisjoint(term.names)
    )


def _bits_by_word() -> dict[str, int]:
    """The terms that each word may be part of. A phrase is known by its longest uncommon word."""
    by_name: dict[str, int] = defaultdict(int)
    for names, bit in _TERM_BITS.items():
        for name in names:
            by_name[name] |= bit
    by_word = by_name.copy()
    for phrase, vocabularies in NAMES.items():
        rarest = max(phrase, key=lambda word: (word not in STOP_WORDS, len(word)))
        by_word[rarest] |= _union(by_name[name] for name in vocabularies)
    return dict(by_word)


_WORD_BITS = _bits_by_word()


class Sieve:
    def __init__(self, rules: list[Rule], rows: list[tuple[int, str]]) -> None:
        self.rules = rules
        self._rows = rows

    def narrow(self, tokens: Iterable[str]) -> "Sieve":
        """The sieve of the rules that have a word for each of their terms among the tokens."""
        present = _union(filter(None, map(_token_bits, tokens)))
        rows = [row for row in self._rows if row[0] & present == row[0]]
        parts = {part for _, part in rows}
        return Sieve([rule for rule in self.rules if parts.issuperset(rule.near)], rows)


@lru_cache(maxsize=1 << 17)
def _token_bits(token: str) -> int:
    return _union(_WORD_BITS.get(word, 0) for word in spell(token))


ALL_RULES = Sieve(
    RULES,
    [(_needs(row), part) for part in {part for rule in RULES for part in rule.near} for row in ROWS[part]],
)
