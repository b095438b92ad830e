"""The numbers, percentages, dates and times in a text, by value, however they are written."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from judged.text.normalise import normalise

Kind = Literal["number", "percent", "date", "time"]


class Figure(NamedTuple):
    text: str
    value: float
    """For a date its day of the year, and for a time its hours since midnight."""
    kind: Kind = "number"
    unit: str = ""
    """The word after it."""


NUMBER_WORDS = {
    word: number
    for names in (
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""",
        """صفر یک دو سه چهار پنج شش هفت هشت نه ده یازده دوازده سیزده چهارده پانزده شانزده هفده هجده نوزده
        بیست سی چهل پنجاه شصت هفتاد هشتاد نود صد دویست سیصد چهارصد پانصد ششصد هفتصد هشتصد نهصد""",
    )
    for number, word in zip(
        (*range(20), *range(20, 100, 10), *range(100, 1000, 100)), names.split(), strict=False
    )
}
_SCALES = {"dozen": 12, "hundred": 100} | {
    word: 1000**power
    for power, names in enumerate(("thousand هزار k", "million میلیون", "billion میلیارد bn"), 1)
    for word in names.split()
}
_AMBIGUOUS = ("one", "یک", "نه", "一")
"""Alone, these are pronouns, articles or "no" more often than numbers."""
GREGORIAN_MONTHS = "january february march april may june july august september october november december"
SOLAR_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"
_GREGORIAN_STARTS = list(accumulate((0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30)))
_SOLAR_STARTS = list(accumulate((0, *[31] * 6, *[30] * 5)))
_MONTHS = dict(zip(SOLAR_MONTHS.split(), _SOLAR_STARTS, strict=True)) | {
    name: start
    for month, start in zip(GREGORIAN_MONTHS.split(), _GREGORIAN_STARTS, strict=True)
    for name in (month, month[:3])
}

_HAN = "零〇一二两三四五六七八九十百千万亿億"
_DIGITS = r"(?:\d{1,3}(?:[,،]\d{3}){1,6}(?!\d)|\d{1,18})(?:\.\d{1,9})?"
_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_MONTH = rf"(?:{'|'.join(_MONTHS)})\b"
_AFTERNOON = r"p\.?m\b|عصر|بعد\ ?از\ ?ظهر"
_FIGURE = re.compile(
    rf"""(?=\d|\b\w|[{_HAN}])(?<![\d.])(?:
        (?P<year>\d{{4}})[-/](?P<month>0?[1-9]|1[0-2])[-/](?P<day>\d\d?)(?!\d)
      | \b(?P<named>{_MONTH}\.?\ \d\d?(?:st|nd|rd|th)?\b|\d\d?(?:st|nd|rd|th)?\ (?:of\ )?{_MONTH})
      | (?P<hour>[01]?\d|2[0-4])(?::(?P<minute>[0-5]?\d)(?::\d\d)?(?!\d)|(?<=ساعت\ \d\d)(?!\d)
          |(?=\ ?(?:a\.?m\b|{_AFTERNOON})))
        (?:\ ?(?:(?P<am>a\.?m\b)|(?P<pm>{_AFTERNOON})))?
      | (?P<number>
          (?:{_DIGITS}|\b{_WORD}|\b(?!k|bn){_SCALE}|[{_HAN}])
          (?: \ ?{_SCALE} | [{_HAN}] | (?<=ty)[- ]{_WORD} | (?<=red|and|ion)\ (?:and\ )?{_WORD}
            | (?<=\D)\ و\ (?:{_WORD}|{_DIGITS}) ){{0,12}}
        )(?P<percent>\ ?(?:%|٪|per\ ?cent\b|درصد))?
    )(?=[- *]*(?P<unit>[^\W\d_]+))?""",
    re.VERBOSE,
)
_PART = re.compile(rf"{_DIGITS}|[{_HAN}]|{_WORD}|{_SCALE}")


def figures(text: str) -> list[Figure]:
    return list(_figures(text))


@lru_cache(maxsize=256)
def _figures(text: str) -> tuple[Figure, ...]:
    return tuple(_read(found) for found in _FIGURE.finditer(normalise(text)) if found[0] not in _AMBIGUOUS)


def _read(found: re.Match[str]) -> Figure:
    if found["year"]:
        starts = _SOLAR_STARTS if int(found["year"]) < 1600 else _GREGORIAN_STARTS
        return Figure(found[0], starts[int(found["month"]) - 1] + int(found["day"]), "date")
    if found["named"]:
        parts = re.findall(r"\d+|[^\W\d]+", found[0])
        return Figure(found[0], sum(int(p) if p.isdecimal() else _MONTHS.get(p, 0) for p in parts), "date")
    if found["hour"]:
        hour = int(found["hour"])
        if found["am"] or found["pm"]:
            hour = hour % 12 + (12 if found["pm"] else 0)
        return Figure(found[0], hour + int(found["minute"] or 0) / 60, "time")
    value = _value(_PART.findall(found["number"]))
    return Figure(found[0], value, "percent" if found["percent"] else "number", found["unit"] or "")


def _value(parts: list[str]) -> float:
    """A scale multiplies all the smaller parts before it: two hundred five thousand, 三万五千."""
    sums: list[float] = []
    for part in parts:
        value = _part_value(part)
        if part in _SCALES or (part in _HAN and value >= 10):
            kept = [each for each in sums[:-1] if each >= value]
            sums, value = kept, value * (sum(sums) - sum(kept) or 1)
        sums.append(value)
    return round(sum(sums), 9)


def _part_value(part: str) -> float:
    if part in _HAN:
        return unicodedata.numeric(part, 2)  # Unicode gave 两 its value only in version 15.1.
    return (
        NUMBER_WORDS.get(part, _SCALES.get(part, 0)) if part[0].isalpha() else float(re.sub("[,،]", "", part))
    )
