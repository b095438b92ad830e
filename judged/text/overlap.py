"""How much of a reference answer an answer holds."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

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
    said = words(answer)
    return any(_contains(said, words(reference)) for reference in references)


def _tokens(text: str) -> Counter[str]:
    tokens = Counter(_PUNCTUATION.sub("", normalise(text)).split())
    for article in _ARTICLES:
        tokens.pop(article, None)
    return tokens


def _f1(said: Counter[str], wanted: Counter[str]) -> float:
    if not said or not wanted:
        return float(said == wanted)
    return 2 * (wanted & said).total() / (said.total() + wanted.total())


def _contains(said: list[str], wanted: list[str]) -> bool:
    # An article counts only in a reference that has nothing else, such as the grade "A".
    if not _ARTICLES.issuperset(wanted):
        said, wanted = ([word for word in text if word not in _ARTICLES] for text in (said, wanted))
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
