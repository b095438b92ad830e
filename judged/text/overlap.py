"""How much of a reference answer an answer holds."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain

from judged.text.normalise import normalise
from judged.text.words import words

_ARTICLES = frozenset(("a", "an", "the"))
_PUNCTUATION = re.compile(r"[^\w\s]|_")


def token_f1(answer: str, references: Iterable[str]) -> float:
    """SQuAD's F1 against the nearest reference: words without punctuation or English articles."""
    said = _tokens(answer)
    return max(_f1(said, _tokens(reference)) for reference in references)


def contains_reference(answer: str, references: Iterable[str]) -> bool:
    """Whether a reference stands in the answer as whole words, however they are spaced or punctuated."""
    said = _words(answer)
    # An article counts only in a reference that has nothing else, such as the grade "A".
    return any(
        _contains(said, wanted)
        if (wanted := _words(reference))
        else _contains(words(answer), words(reference))
        for reference in references
    )


def _tokens(text: str) -> list[str]:
    return list(filter(None, map(_token, text.split())))


@lru_cache(maxsize=1 << 16)
def _token(typed: str) -> str:
    token = _PUNCTUATION.sub("", normalise(typed))
    return "" if token in _ARTICLES else token


def _f1(said: list[str], wanted: list[str]) -> float:
    if not said or not wanted:
        return float(said == wanted)
    unused = Counter(wanted)
    for token in filter(unused.__contains__, said):
        unused[token] = max(unused[token] - 1, 0)
    return 2 * (len(wanted) - unused.total()) / (len(said) + len(wanted))


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_in, text.split())))


@lru_cache(maxsize=1 << 16)
def _words_in(typed: str) -> list[str]:
    return [word for word in words(typed) if word not in _ARTICLES]


def _contains(said: list[str], wanted: list[str]) -> bool:
    text, phrase = "".join(said), "".join(wanted)
    if not phrase or (start := text.find(phrase)) < 0:
        return False
    # Spacing does change a number: "1 2" is not "12".
    if not set(filter(str.isdigit, wanted)).issubset(said):
        return False
    borders = set(accumulate(map(len, said), initial=0))
    while start >= 0:
        if start in borders and start + len(phrase) in borders:
            return True
        start = text.find(phrase, start + 1)
    return False
