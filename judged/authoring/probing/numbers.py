"""A wrong figure: near the right one, written the same way, and still a possible time, date or range."""

import re
from collections.abc import Iterator

from judged.authoring.probing.answer import LETTER, MOST_PLACES, Answer, Fault, holds
from judged.text.figures import GREGORIAN_MONTHS, NUMBER_WORDS, SOLAR_MONTHS

_SPELLED = {word: value for word, value in NUMBER_WORDS.items() if value > 1 and word != "نه"}
_WORDS = {(word.isascii(), value): word for word, value in _SPELLED.items()}
_FIGURE = re.compile(
    rf"(?<!{LETTER})(?:\d{{4}}[-/]\d\d?[-/]\d\d?|\d{{1,15}}(?:[.,:٫٬]\d+)*(?:st|nd|rd|th)?)(?!\d)"
)
_WORD = re.compile(rf"{LETTER}++(?! ?شنبه)")
_DIGITS = re.compile(r"\d+")
_MONTH = "|".join(
    [*(rf"{month[:3]}[a-z]*" for month in GREGORIAN_MONTHS.title().split()), *SOLAR_MONTHS.split()]
)
_BY_MONTH = re.compile(rf"\b(?:{_MONTH})\.? #|#(?: of)? (?:{_MONTH})\b")
_ON_THE_CLOCK = re.compile(r"# ?(?:[ap]\.?m\b|o.clock|صبح|عصر|شب\b|بعد)|ساعت #", re.IGNORECASE)
_DECADE = re.compile(r"#['’]?s\b")
_COUNTS_ONE = re.compile(r"#\** (?![ap]\.?m\b|to\b|and\b|or\b)[a-z]")
"""Another number would need a plural."""
_TO = r"\W{0,2}(?:[-–—]|to|and|or|تا|الی)\W{1,2}|[-–—]"
_RANGE = re.compile(rf"(?:(\w+)(?:{_TO}))?#(?:(?:{_TO})(\w+))?")
_STEPS = (2, -2, 3, 1, -3, -1)


def wrong_numbers(answer: Answer) -> Iterator[Fault]:
    found = list(_FIGURE.finditer(answer.bare))
    if not _SPELLED.keys().isdisjoint(_WORD.findall(answer.bare.lower())):
        found += [each for each in _WORD.finditer(answer.bare) if each[0].lower() in _SPELLED]
    for places in answer.places(found):
        distinct = {match[0]: (match, span) for match, span in places[:MOST_PLACES]}.values()
        wrong = [(match[0], now, span) for match, span in distinct if (now := _wrong(match, answer))]
        if wrong:
            yield from (answer.swapped(*each) for each in wrong)
            return


def _wrong(found: re.Match[str], answer: Answer) -> str | None:
    was, text = found[0], answer.bare
    around = f"{text[max(found.start() - 16, 0) : found.start()]}#{text[found.end() : found.end() + 16]}"
    if was == "1" and _COUNTS_ONE.search(around):
        return None
    others = _in_digits if was[0].isdecimal() else _in_words
    for now in others(was, around, answer.draw):
        if was not in now and not holds(f"{text} {answer.reference}", now):
            return now
    return None


def _in_words(was: str, around: str, draw: int) -> Iterator[str]:
    value = _SPELLED[was.lower()]
    # "Twenty-five" must not become "twenty-twelve".
    step, most = (1, 9) if value < 10 else (1, 19) if value < 20 else (10, 90) if value < 100 else (100, 900)
    for other in _near(value, step, min(most, _highest(was, value, around)), around, draw):
        if (word := _WORDS.get((was.isascii(), other))) and (value < 20 or other >= 20):
            yield word.capitalize() if was[0].isupper() else word


def _in_digits(was: str, around: str, draw: int) -> Iterator[str]:
    parts = list(_DIGITS.finditer(was))
    is_date = "-" in was or "/" in was
    part = parts[-1] if is_date or (len(parts) > 1 and not int(parts[0][0]) and ":" not in was) else parts[0]
    digits, value = part[0], int(part[0])
    most = 28 if is_date else _highest(was, value, around)
    most = min(most, 10 ** len(digits) - 1) if len(digits) > 3 or part.start() else most  # a code, or cents
    is_year = len(was) == 4 and (1700 if was.isascii() else 1300) < value < 2100
    zeros = len(str(value)) - len(str(value).rstrip("0") or "0")
    step = 1 if is_year or most <= 28 else 10 ** max(zeros, len(str(value)) - 2)
    step = min(step, 10) if most == 100 else step
    step = 10 if _DECADE.search(around) and not value % 10 else step
    zero = ord(digits[0]) - int(digits[0])
    for other in _near(value, step, most, around, draw):
        padded = str(other).zfill(len(digits) if is_date or not int(digits[0]) else 0)
        rest = _ordinal(other) if was[-1].isalpha() else was[part.end() :]
        yield was[: part.start()] + "".join(chr(zero + int(digit)) for digit in padded) + rest


def _highest(was: str, value: int, around: str) -> int:
    if (":" in was or _ON_THE_CLOCK.search(around)) and value <= 24:
        return 11 if value <= 12 else 23
    if (was[-2:] in ("st", "nd", "rd", "th") or _BY_MONTH.search(around)) and value <= 31:
        return 28
    return 100 if value <= 100 and re.search(r"# ?(?:%|٪|per ?cent|درصد)", around) else 10**18


def _near(value: int, step: int, most: int, around: str, draw: int) -> Iterator[int]:
    """Never 1, which needs a singular. Either end of a range stays on its side of the other."""
    ends = _RANGE.search(around)
    below, above = (_value(end) for end in ends.groups()) if ends else (None, None)
    least = below + 1 if below is not None and below < value else 2
    most = min(most, above - 1) if above is not None and above > value else most
    first = draw % 3
    for steps in _STEPS[first:] + _STEPS[:first]:
        if least <= (other := value + steps * step) <= most:
            yield other


def _value(word: str | None) -> int | None:
    return int(word) if word and word.isdecimal() else NUMBER_WORDS.get(word or "")


def _ordinal(number: int) -> str:
    return "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
