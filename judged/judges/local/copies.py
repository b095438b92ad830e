"""How a claim that nearly copies a sentence departs from it."""

import re
from collections import defaultdict

from judged.judges.local.terms import is_number, names, terms
from judged.text.words import words

_NEGATION = re.compile(r"(?i)\b(?:not|no|never|cannot|نیست\w*|نمی\w*|ن(?:شد|کرد|بود|دار|داشت)\w*)\b|n['’]t\b")


def differs(claim: str, original: str) -> bool:
    """Whether it has another name, other numbers or another order of them, or is negated."""
    known = terms(original)
    numbers = filter(is_number, known)
    return (
        not set(known).issuperset(names(claim))
        or not all(number in numbers for number in filter(is_number, terms(claim)))
        or len(_NEGATION.findall(claim)) != len(_NEGATION.findall(original))
    )


def swaps_number(claim: str, original: str) -> bool:
    """Whether another number stands between the very same words, which models can read past."""
    before = _numbers_by_place(original)
    return any(
        place in before and numbers - before[place] for place, numbers in _numbers_by_place(claim).items()
    )


def _numbers_by_place(text: str) -> dict[tuple[str, ...], set[str]]:
    found = defaultdict(set)
    padded = ["", "", *words(text), ""]
    for at, word in enumerate(padded):
        if word.replace(".", "").isdecimal():
            found[*padded[at - 2 : at], padded[at + 1]].update(terms(word))
    return found
