"""Ordinal numbers that are written in words."""

import re

from judged.text.figures import GREGORIAN_MONTHS, NUMBER_WORDS, SOLAR_MONTHS

_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth", "سه": "سوم", "سی": "سی\u200cام"}
_VALUES = {"اول": 1} | {
    _IRREGULAR.get(word) or (f"{re.sub('y$', 'ie', word)}th" if word.isascii() else f"{word}م"): value
    for word, value in NUMBER_WORDS.items()
    if 0 < value < 32
}
_ORDINAL = re.compile(
    rf"(?<![\w\u200c])(?:(twenty|thirty|بیست|سی)(?:[- ]| و ))?({'|'.join(_VALUES)})(?![\w\u200c])"
)
_MONTH = "|".join([*GREGORIAN_MONTHS.split(), *SOLAR_MONTHS.split()])
_IN_A_DATE = re.compile(rf"\b(?!may)(?:{_MONTH}) #|# (?:of |هر )?(?:{_MONTH}|ماه)\b")
_ONLY_IN_A_DATE = ("first", "second", "اول", "دهم")
"""Elsewhere these are mostly "the first thing to do", "the second option" or "I give"."""


def with_ordinals_in_digits(text: str) -> str:
    """Up to 31. In English one takes "the" or a month, unlike "Third, ring us" and "a third"."""
    text = text.lower().replace("*", "")

    def in_digits(found: re.Match[str]) -> str:
        tens, word = found.groups()
        before, after = text[max(found.start() - 16, 0) : found.start()], text[found.end() : found.end() + 16]
        is_plain = (tens or word not in _ONLY_IN_A_DATE) and (not word.isascii() or before.endswith("the "))
        if is_plain or _IN_A_DATE.search(f"{before}#{after}"):
            return str(NUMBER_WORDS.get(tens, 0) + _VALUES[word])
        return found[0]

    return _ORDINAL.sub(in_digits, text)
