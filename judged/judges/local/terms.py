"""The words and numbers that carry a text's content, however they are inflected or written."""

import re
from functools import lru_cache

from judged.text.words import key_words

_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_WHOLE_HOUR = re.compile(r"(?<=\d):[0۰]{1,2}(?!\d)")
_EMPTY = frozenset(key_words("yes pm بله خیر"))


def terms(text: str) -> frozenset[str]:
    """Stems and numbers. "05" and "5:00" are both 5, and "5th" and "B5" hold a 5."""
    return frozenset().union(*map(_word_terms, text.split()))


@lru_cache(maxsize=1 << 16)
def _word_terms(word: str) -> tuple[str, ...]:
    found: list[str] = []
    for stem in key_words(_WHOLE_HOUR.sub("", word)):
        if numbers := _DIGITS.findall(stem):
            found += map(_number, numbers)
        elif stem not in _EMPTY and not (len(stem) == 1 and stem.isascii()):
            found.append(stem)
    return tuple(found)


def _number(digits: str) -> str:
    whole, _, fraction = digits.partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")
