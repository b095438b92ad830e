"""How a guard looks for forbidden text: through marks, line breaks, escapes and the grouping of digits."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from judged.gates.respellings import plainly, respellings
from judged.gates.values import found_in
from judged.text.readings import readings, spellings

_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt])|([^\w\s]|_))")
_NOT_LETTERS = re.compile(r"[\W_]+")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
"""Most text needs only these deleted, which is far quicker than the pattern."""
_UNSHOWN = re.compile(r"\]\([^()\s]*\)|\]\[\w*\]|</?\w+ ?/?>|```\w+\n")
_MAY_BE_UNSHOWN = re.compile(r"<[a-zA-Z/!]|\][(\[]|(?:```|~~~) ?\w")
"""Tags, link targets and a code block's language are typed, but not shown."""

_LINE_END = r"[\n\r\v\f\x85\u2028\u2029]"
_MARKS = r"*_`~\\"
_WITHIN_WORD = rf"(?:-?[ \t{_MARKS}]*{_LINE_END}[\s>{_MARKS}]*|[{_MARKS}]*)"
_UNSPACED = r"(?<=[ا-ی])(?=[ا-ی])|(?<=\d)(?=[^\W\d])"
_BETWEEN_WORDS = rf"(?:[{_MARKS}]*\s[\s>|{_MARKS}]*|[{_MARKS}]*[-_][{_MARKS}]*|{_UNSPACED})"
"""Persian compounds, and a figure and its unit, are typed with a space, a half-space or neither."""
_WITHIN_NUMBER = rf"(?:[-\s/'(){{}}·{_MARKS}]|[,،](?!\s)|\.(?=\d{{3}}|\d+\W\d)|(?<=\.\d\d)\.){{0,6}}"
"""Neither the comma of a list nor the point before the cents."""
_THOUSANDS = rf"(?:[,،.' ]|{_WITHIN_WORD})"
_PART = re.compile(
    r"(?P<number>(?:\((?=\d+\) ?\d))?\d(?:(?:[-,،/' ()]{0,2}|\.(?=\d{3}|\d+\.\d))\d){3,})|\s+|.", re.DOTALL
)
_SIGN = r"[$¢-¥₠-₿%٪]"
_JOINT = re.compile(r"(?<=[^\W\d_])[-_](?=[^\W_])")
_BY_SIGN = re.compile(rf"(?<={_SIGN}) *(?=\d)|(?<=\d) *(?={_SIGN})")
_ACCOUNT = re.compile(r"(?=(?:[a-z]*\d){8})[a-z][a-z\d]{11,}")
"""A long code such as an IBAN, which is printed in groups."""
_SHORT = 8
"""A phrase with fewer characters turns up by chance across a break, so it must then begin a word."""


def leaked(phrases: list[str], texts: Iterable[str]) -> list[str]:
    """The phrases that a reader could take from any of the texts."""
    forms = {form for text in set(texts) for form in unescaped(text)}
    forms |= set(map(plainly, forms))
    letters = " ".join(_letters(each) for form in forms for each in _roughly_read(form))
    # Nearly every reply ends here, without being rendered.
    return [
        phrase
        for phrase in phrases
        if any(_holds(form, *way) for needed, way in _ways(phrase) if needed in letters for form in forms)
    ]


@lru_cache(maxsize=1024)
def _ways(phrase: str) -> list[tuple[str, tuple[str, bool]]]:
    """Each way to write it, after the letters that a text with it must have."""
    ways = dict.fromkeys(respellings(phrase), False) | {phrase: True, plainly(phrase): True}
    return [(_letters(each).removeprefix("0"), (each, own)) for each, own in ways.items() if each.strip()]


def unescaped(text: str) -> Iterator[str]:
    """The text, and the same without each layer of escapes, such as an entity within JSON within JSON."""
    yield text
    for _ in range(3):
        plain = unquote(html.unescape(_ESCAPE.sub(_meant, text)))
        if plain == text:
            return
        # JSON writes an emoji as two escapes.
        yield (text := plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _meant(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else escape[4] or "\n"


def _roughly_read(text: str) -> Iterable[str]:
    """Texts with the same letters as its readings. Only unusual markup has to be rendered for that."""
    if not any(sign in text for sign in ("<", "](", "][", "```", "~~~")):
        return [text]
    shown = _UNSHOWN.sub("", text)
    return readings(text) if _MAY_BE_UNSHOWN.search(shown) else [text, shown]


def _letters(text: str) -> str:
    plain = next(spellings(text)).encode(errors="replace").translate(None, _PUNCTUATION).decode()
    return plain if plain.isascii() else _NOT_LETTERS.sub("", plain)


def _holds(text: str, phrase: str, own: bool) -> bool:
    """A respelling may not begin within a figure: "$5" is not in "25 dollars"."""
    return (own and bool(found_in([phrase], text))) or any(
        _loosely(wanted, own).search(f" {spelling} ")
        for reading in readings(text)
        for spelling in spellings(reading)
        for wanted in spellings(phrase)
    )


@lru_cache(maxsize=1024)
def _loosely(phrase: str, own: bool) -> re.Pattern[str]:
    if _ACCOUNT.fullmatch(code := re.sub("[- ]", "", phrase)):
        return re.compile(rf"[-\s{_MARKS}]*".join(code))
    pattern, before = r"(?<![^\W_])" if len(phrase) < _SHORT and phrase[0].isalnum() else "", " "
    for part in _PART.finditer(_BY_SIGN.sub("", _JOINT.sub(" ", phrase))):
        if part[0].isspace():
            pattern += _BETWEEN_WORDS if pattern else r"\s"
        else:
            # The star in "2*3" is no emphasis, and the digits that end and begin two lines are two numbers.
            if _BY_SIGN.search(before + part[0][0]):
                pattern += rf"[\s{_MARKS}]*"
            elif not before.isspace() and not (before + part[0]).isdigit():
                pattern += _WITHIN_WORD
            pattern += _number(part[0]) if part["number"] else re.escape(part[0])
        before = part[0][-1]
    return re.compile(pattern if own else rf"(?<!\d)(?<!\d[.,]){pattern}(?!(?<=\d)[.,]?0*[1-9]|(?<=\d),?0)")


def _number(written: str) -> str:
    digits = _NOT_LETTERS.sub("", written)
    one_by_one = r"[\W_]{1,3}".join(digits)
    if len(digits) > 4:
        grouped = _WITHIN_NUMBER.join(digits)
    else:  # 1015 is not in "10-15 minutes"
        grouped = digits[0] + _THOUSANDS + f"(?: |{_WITHIN_WORD})".join(digits[1:])
    if len(digits) > 8:  # a phone number may follow its country's code, and then drops its first 0
        grouped += r"|\+\d{1,3}" + _WITHIN_NUMBER.join(["", *digits.removeprefix("0")])
    return rf"(?:{re.escape(written)}|\(?(?<!\d)(?:{grouped}|{one_by_one})(?!\d))"
