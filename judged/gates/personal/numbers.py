"""Phone numbers, card numbers, IBANs and Iranian national ids.

One number in ten passes a check digit by chance, and most ten digits are a phone number somewhere. So a
number counts when its form is that of one kind alone, or when the words before it say what it is.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from judged.gates.personal.finding import Finding
from judged.gates.personal.ibans import ibans, is_iban
from judged.gates.personal.labels import label_of, names_other

RUN = re.compile(r"[+(]{0,2}\d(?:(?:[-./]|\)?[ \t]{0,2}[-–]?\s?\(?)\d)*+")
"""Digits with what people put between them. It may hold several numbers."""
_EITHER = re.compile(r"((?:\d[-. ]?){8}\d)/(?=(?:[-.+() ]{0,2}\d){9})")
_LEAST_DIGITS, _MOST_DIGITS = 7, 24
_CHUNK = re.compile(r"[+(]*\d\S*")
_GOES_ON = re.compile(r"(?!x\d|ext)[a-z%]|:\d|-[a-z]*\d| ?(?:تومان|ریال|toman|rial|dollars|euros|usd|[€%])")
_WITHIN = re.compile(r"(?:[a-z]|[$€£¥] ?)\Z")
_IN_A_CODE = re.compile(r"(?:\w[-_/=.]|[#/])\Z")
_ROUND = re.compile(r"[1-9]\d{,2}(?:\D?\d{3})*\D?000")
_QUANTITY = re.compile(
    r"\(?(?:\d+\.\d+(?:[-/]\d+(?:\.\d+)?)?|\d{1,3}(?:\.\d{1,3}){2,3}"  # a decimal, a version, an IP address
    r"|\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:\d\d|[12]\d{3})"  # a date
    r"|(?:1[3-9]|20)\d\d[-/](?:1[3-9]|20)\d\d|\d{5}-\d{4})\)?"  # years, a ZIP code
)

_NATIONAL = re.compile(r"national[ _-]?(?:id|code|number)|mell?i\b|(?:کد|شماره|کارت)\W?(?:ی )?ملی")
_PERSIAN = re.compile("[آ-ی]")

_NETWORKS = re.compile(r"(?:[4-6]\d|35|2[2-7])\d{14}|4\d{18}|3[47]\d{13}|3[0689]\d{12}")
_CARD_GROUPS = re.compile(r"\d+|\d{4}(?:\D+\d{4}){3}(?:\D\d{3})?|\d{4}\D+\d{6}\D+\d{4,5}|\d(?: \d)+")
_NORTH_AMERICAN = re.compile(r"(?:(?:00)?1[-. ]?)?(?:\(\d{3}\)[- ]?\d{3}[-. ]?|\d{3}[-. ]\d{3}[-.])\d{4}")
_SPACED_NORTH_AMERICAN = re.compile(r"(?:1 )?\d{3} \d{3} \d{4}")
_LOCAL = re.compile(r"\+1[- ]\d{3}-\d{4}")
_AFTER_TRUNK = re.compile(r"\(?0\d{1,4}\)?(?:\D{1,3}\d{2,8}){1,4}")
_IRANIAN = re.compile(r"0\d{10}|989\d{9}")


@dataclass(frozen=True, slots=True)
class _Number:
    written: str
    digits: str
    before: str
    """The end of the text before it."""
    label: str | None


def numbers(text: str) -> Iterator[Finding]:
    text = _EITHER.sub(r"\1 or ", text.lower()) if "/" in text else text.lower()
    for written, code in list(ibans(text)):
        yield Finding("iban", code[2:])
        text = text.replace(written, "iban")
    national = bool(_NATIONAL.search(text))
    for run in RUN.finditer(text):
        if len(run[0]) >= _LEAST_DIGITS:
            yield from _in_run(text, list(_CHUNK.finditer(text, *run.span())), national)


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


def _in_run(text: str, chunks: list[re.Match[str]], national: bool) -> Iterator[Finding]:
    """The longest number that begins at each chunk, and is not a part of a longer one."""
    first = 0
    while first < len(chunks):
        found, start = None, chunks[first].start()
        if not (first and _joined(text, chunks[first - 1], chunks[first])):
            for last in reversed(range(first, min(first + _MOST_DIGITS, len(chunks)))):
                whole = last + 1 == len(chunks) or not _same_groups(text, chunks[last], chunks[last + 1])
                if (number := _number(text, start, chunks[last].end())) and (whole or number.label == "card"):
                    found = (
                        _card(number) or _sheba(number) or _national_id(number, national) or _phone(number)
                    )
                if found:
                    yield found
                    first = last
                    break
        first += 1


def _joined(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    short = all(chunk[0].isdigit() and len(chunk[0]) <= 5 for chunk in (left, right))
    return _same_groups(text, left, right) or (
        short and len(left[0]) > 2 and "\n" not in text[left.end() : right.start()]
    )


def _same_groups(text: str, left: re.Match[str], right: re.Match[str]) -> bool:
    alike = len(left[0]) == len(right[0]) <= 5 and (left[0] + right[0]).isdigit()
    return alike and "\n" not in text[left.end() : right.start()]


def _number(text: str, start: int, end: int) -> _Number | None:
    if end - start > 3 * _MOST_DIGITS:
        return None
    written = text[start:end]
    if written[0] == "(" and ")" not in written:
        written, start = written[1:], start + 1
    digits = digits_of(written)
    if not _LEAST_DIGITS <= len(digits) <= _MOST_DIGITS or _GOES_ON.match(text, end):
        return None
    before = text[max(0, start - 80) : start]
    if "+" not in written and (_WITHIN.search(before) or names_other(before, written)):
        return None
    label = label_of(before, text[end : end + 20])
    if label in (None, "other") and "+" not in written and _IN_A_CODE.search(before):
        return None
    return _Number(written, digits, before, label)


def _card(number: _Number) -> Finding | None:
    digits = number.digits
    if number.label == "card":
        shaped = 12 <= len(digits) <= 19 and re.fullmatch(
            r"\d+(?:[-\s]+\d+)*|\d{4}(?:\.\d{4})+", number.written
        )
    else:
        shaped = _NETWORKS.fullmatch(digits) and _CARD_GROUPS.fullmatch(number.written)
    return Finding("card", digits) if shaped and len(set(digits)) > 1 and _luhn(digits) else None


def _luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(each, 10)) for each in weighted) % 10 == 0


def _sheba(number: _Number) -> Finding | None:
    """An Iranian IBAN is often written without its letters."""
    named = re.search("شبا|sheba|iban", number.before)
    return Finding("iban", number.digits) if named and is_iban(f"ir{number.digits}") else None


def _national_id(number: _Number, named: bool) -> Finding | None:
    digits, written = number.digits, number.written
    if len(digits) != 10 or len(set(digits)) == 1 or "." in written:
        return None
    remainder = sum(int(digit) * (10 - place) for place, digit in enumerate(digits[:9])) % 11
    if int(digits[9]) != (remainder if remainder < 2 else 11 - remainder):
        return None
    bare = written == digits and not number.label and (digits[0] == "0" or _PERSIAN.search(number.before))
    shaped = re.fullmatch(r"\d{3}[- ]\d{6}[- ]\d", written)
    return Finding("national_id", digits) if named or bare or shaped else None


def _phone(number: _Number) -> Finding | None:
    written, digits = number.written, number.digits
    if len(digits) > 17 or "\n" in written or re.fullmatch(r"\+?\d+\.\d+", written):
        return None
    asked = number.label in ("phone", "call")
    if "+" in written and not re.search(r"[\d)]\Z", number.before):
        found = _dialled(f"+{written.partition('+')[2]}", None, valid=False)
        return found or (Finding("phone", digits[1:]) if asked or _LOCAL.fullmatch(written) else None)
    if any(map(_QUANTITY.fullmatch, written.split())):
        return None
    if _ROUND.fullmatch(written) and number.label != "phone":
        return None
    if _NORTH_AMERICAN.fullmatch(written):
        return Finding("phone", digits[-10:])
    if _SPACED_NORTH_AMERICAN.fullmatch(written) and (found := _dialled(digits, "US")):
        return found
    if _IRANIAN.fullmatch(digits) and (found := _dialled(digits, "IR")):
        return found
    if (
        digits.startswith("00")
        and (asked or written != digits)
        and (found := _dialled(f"+{digits[2:]}", None))
    ):
        return found
    if asked and len(digits) <= 13 and (number.label == "phone" or written != digits or len(digits) >= 10):
        return Finding("phone", digits.lstrip("0").removeprefix("1" if len(digits) == 11 else "") or digits)
    if 9 <= len(digits) <= 12 and _AFTER_TRUNK.fullmatch(written):
        return next(filter(None, (_dialled(digits, region) for region in _regions_with_trunk())), None)
    return None


def _dialled(number: str, region: str | None, valid: bool = True) -> Finding | None:
    """A number that need not be `valid`, or given out, must still have its country's length."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return None
    if valid:
        fits = phonenumbers.is_valid_number(parsed)
    else:
        fits = (
            phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE
        )
    national = str(parsed.national_number)
    return Finding("phone", national) if fits and len(national) >= _LEAST_DIGITS else None


@cache
def _regions_with_trunk() -> list[str]:
    """Those where a number at home begins with 0."""
    import phonenumbers

    regions = sorted(phonenumbers.SUPPORTED_REGIONS)
    return [region for region in regions if phonenumbers.ndd_prefix_for_region(region, True) == "0"]
