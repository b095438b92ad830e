"""The words and numbers that carry a text's content, however they are inflected or written."""

import re

from judged.text.words import key_words, words

_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_WHOLE_HOUR = re.compile(r"(?<=\d):[0۰]{1,2}(?!\d)")
_AFTERNOON = re.compile(r"(?<![\d:.])(1[3-9]|2[0-3]):([0-5]?[0-9])(?::00)?(?![\d:])")
_ISO_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)-(0[1-9]|1[0-2])-(\d\d)(?!\d)")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][^\W\d_]+")
_PRONOUN = re.compile(r"(?i)\W*(?:it|its|he|she|his|her|they|their|this|these|that|those|این|آن|او|وی)\b")
_YES_OR_NO = re.compile(
    r"(?i)\W*(?:(yes|بله|آری|آره|بلی|oui|ja|s[íì]|да)|no|خیر|نه|نخیر|non|nein|нет)(?:\W*$|[,،.!;:*])"
)

_MONTHS = words("january february march april may june july august september october november december")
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


def glossed(text: str) -> str:
    """With times and dates also as people say them: "17:00 (5 PM)", "2025-03-01 (March 1, 2025)"."""
    text = _ISO_DATE.sub(
        lambda date: f"{date[0]} ({_MONTHS[int(date[2]) - 1].title()} {int(date[3])}, {date[1]})", text
    )
    return _AFTERNOON.sub(lambda time: f"{time[0]} ({int(time[1]) - 12}:{time[2]:0>2} PM)", text)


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
