"""The words and numbers that carry a text's content, however they are inflected or written."""

import re

from judged.text.words import key_words, words

_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_WHOLE_HOUR = re.compile(r"(?<=\d):[0۰]{1,2}(?!\d)")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][^\W\d_]+")
_PRONOUN = re.compile(r"(?i)\W*(?:it|its|he|she|his|her|they|their|this|these|that|those|این|آن|او|وی)\b")
_YES_OR_NO = re.compile(
    r"(?i)\W*(?:(yes|بله|آری|آره|بلی|oui|ja|s[íì]|да)|no|خیر|نه|نخیر|non|nein|нет)(?:\W*$|[,،.!;:*])"
)

_SPELT = {
    word: str(number)
    for language in (
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""",
        """صفر یک دو سه چهار پنج شش هفت هشت نه ده یازده دوازده سیزده چهارده پانزده شانزده هفده هجده نوزده
        بیست سی چهل پنجاه شصت هفتاد هشتاد نود""",
    )
    for number, word in zip((*range(20), *range(20, 100, 10)), words(language), strict=True)
}
_SPELT_STEMS = {stem: number for word, number in _SPELT.items() for stem in key_words(word)}
_EMPTY = frozenset(key_words("yes pm بله خیر"))


def terms(text: str) -> list[str]:
    """Stems and numbers, in order. "Five", "05" and "5:00" are all 5, and "5th" and "B5" hold a 5."""
    found = []
    for stem in key_words(_WHOLE_HOUR.sub("", text)):
        if numbers := _DIGITS.findall(stem):
            found += [_number(digits) for digits in numbers]
        elif stem not in _EMPTY and not (len(stem) == 1 and stem.isascii()):
            found.append(_SPELT_STEMS.get(stem, stem))
    return found


def spelt_numbers(text: str) -> list[str]:
    """These include "one", which is no term, being a pronoun as often as a number."""
    return [_SPELT[word] for word in text.lower().split() if word in _SPELT]


def names(text: str) -> list[str]:
    """The terms of words that have a capital inside a sentence."""
    return terms(" ".join(_NAME.findall(text)))


def leans_back(text: str) -> bool:
    """Whether it begins with a word that stands for something said before."""
    return bool(_PRONOUN.match(text))


def yes_or_no(text: str) -> bool | None:
    """Which of the two it begins with, if either."""
    found = _YES_OR_NO.match(text)
    return bool(found[1]) if found else None


def is_number(term: str) -> bool:
    return term[0].isdecimal()


def _number(digits: str) -> str:
    whole, _, fraction = digits.partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")
