"""Other ways to write what a guard forbids."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial

from judged.text.normalise import normalise
from judged.text.overlap import amount_spellings

_ACCENT = re.compile("[\u0300-\u036f]")
_EZAFE = re.compile(r"ه[\u200c ]?[یي](?![\w\u200c])")
_PERSIAN_POINT = re.compile(r"([۰-۹٠-٩](?<![\d/].)\d*)/(?=\d+(?![\d/]))")
_BEFORE_UNIT = re.compile(r"\d(?=[آ-ی])")
_DATE = re.compile(r"(?<!\d)(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?!\d)")
_INTERNATIONAL = re.compile(r"(?:\+|00)(\d{10,14})")


def plainly(text: str) -> str:
    """Without accents and the Persian ezafe, with ۱۲/۵ as a decimal and a space before a Persian unit."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return _BEFORE_UNIT.sub(r"\g<0> ", _PERSIAN_POINT.sub(r"\1.", _EZAFE.sub("ه", text)))


def respellings(phrase: str) -> Iterator[str]:
    """Of its amounts, its dates or its phone number."""
    text = normalise(plainly(phrase))
    yield from amount_spellings(text)
    for form in ("{0}{3}{1}{3}{2}", "{0:02}{3}{1:02}{3}{2:02}") if _DATE.search(text) else ():
        yield _DATE.sub(partial(_date, form), text)
    if phone := _INTERNATIONAL.fullmatch(re.sub(r"\(0\)|[-. ()]", "", text)):
        # A country's code has one to three digits, and at home a 0 may stand in its place.
        national = (phone[1][code:] for code in (0, 1, 2, 3))
        yield from (zero + number for number in national for zero in ("", "0") if len(number) > 7)


def _date(form: str, date: re.Match[str]) -> str:
    return form.format(*map(int, date.group(1, 3, 4)), date[2])
