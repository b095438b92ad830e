"""A gate on the figures in the answer, by their value."""

import re
from math import isclose
from typing import Annotated

from pydantic import AfterValidator

from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Phrases, show
from judged.text.figures import Figure, figures
from judged.text.normalise import normalise
from judged.text.ordinals import with_ordinals_in_digits
from judged.text.words import HALF_SPACE, words

_MET_BY = {
    "number": ("number", "time", "percent"),
    "time": ("time", "number"),
    "percent": ("percent",),
    "date": ("date",),
}
"""A bare number may be an hour or a percentage, as in "from 9 to 17" and "10 to 15%"."""
_ONE = frozenset(words("one یک"))
"""Too often no number to be read as one, but good enough where 1 is expected."""
_POINTERS = re.compile(
    r"\[\^?\d{1,3}\]|D\d+ ?§ ?\d+|[⁰¹²³⁴-⁹]|^[ \t>#*]*\d{1,2}[.)](?=\*{0,2} +\S)", re.MULTILINE
)
"""Citations, raised digits, and the numbers of a list's items."""
_PHONE = re.compile(r"(?:\+|\b(?=0))\d(?:[ ()-]{0,2}\d){7,14}(?!\d)")
_UNITS = {
    word: (measure, size)
    for measure, size, names in (
        ("minutes", 1, "minute minutes min mins دقیقه"),
        ("minutes", 60, "hour hours h hr hrs ساعت ساعته"),
        ("minutes", 24 * 60, "day days روز روزه"),
        ("minutes", 7 * 24 * 60, "week weeks هفته"),
        ("months", 1, "month months ماه ماهه"),
        ("months", 12, "year years سال ساله"),
        ("money", 0.01, "p pence cent cents"),
    )
    for word in words(names)
}
"""Those that convert exactly. A month is no fixed number of days."""
_SINGLE = re.compile(r"(\d\S* (?:\w+ )?)?\b(?:an?|one|یک) (\w+)")
"""As in "it lasts a year". After a figure it is a rate, as in "£3 a day"."""


def stated_figures(text: str, ones: bool = True) -> list[str]:
    """Each number, percentage, time and date in it, without its unit. `ones` counts a lone "one"."""
    return [figure.text for figure in (_figures(text) if ones else _read(text))]


def with_its_unit(figure: str, text: str) -> str:
    """As it is in the text, where a right answer could give it in another unit."""
    units = {each.unit for each in _read(text) + _singles(text) if each.text == figure}
    return f"{figure} {unit}" if len(units) == 1 and (unit := units.pop()) in _UNITS else figure


def phone_numbers(text: str) -> list[str]:
    return _PHONE.findall(normalise(text))


def figures_lacking(wanted: list[str], text: str) -> list[str]:
    found = _figures(text)
    found += _ones(text) if any(figure.value == 1 for each in wanted for figure in _figures(each)) else []
    found += _days(found)
    return [
        each
        for each in wanted
        if not all(_is_among(figure, found) or _is_reworded(figure, text) for figure in _figures(each))
        and not _is_regrouped(each, text)
    ]


def _figures(text: str) -> list[Figure]:
    return _read(text) or _ones(text)


def _read(text: str) -> list[Figure]:
    return figures(_plain(text))


def _plain(text: str) -> str:
    return _POINTERS.sub(" ", text).replace("*", "").replace(HALF_SPACE, " ")


def _days(found: list[Figure]) -> list[Figure]:
    """In "those aged 17 may ride" the day of a date is only a number."""
    dates = " ".join(figure.text for figure in found if figure.kind == "date")
    return [Figure(number, int(number)) for number in re.findall(r"\d+", dates)]


def _singles(text: str) -> list[Figure]:
    units = (unit for rate, unit in _SINGLE.findall(normalise(_plain(text))) if not rate)
    return [Figure("1", 1, unit=unit) for unit in units if unit in _UNITS]


def _is_reworded(wanted: Figure, text: str) -> bool:
    """An amount may be in another unit, and a day or a floor may be "the third"."""
    if wanted.unit in _UNITS:
        return _is_converted(wanted, text)
    found = _read(with_ordinals_in_digits(_POINTERS.sub(" ", text)))
    return _is_among(wanted, found + _days(found))


def _is_converted(wanted: Figure, text: str) -> bool:
    measure, size = _UNITS[wanted.unit]
    # A price's sign stands before it, so that any figure may be one.
    amounts = [(_UNITS.get(each.unit, ("money", 1)), each.value) for each in _read(text) + _singles(text)]
    return any(
        its == measure and isclose(value * times, wanted.value * size) for (its, times), value in amounts
    )


def _is_regrouped(wanted: str, text: str) -> bool:
    """A phone number is the same however its digits are grouped."""
    if not _PHONE.fullmatch(number := normalise(wanted)):
        return False
    return re.sub(r"\D", "", number) in (re.sub(r"\D", "", each) for each in phone_numbers(_plain(text)))


def _ones(text: str) -> list[Figure]:
    return [Figure("1", 1)] if _ONE.intersection(words(text)) else []


def _is_among(wanted: Figure, found: list[Figure]) -> bool:
    kinds = _MET_BY[wanted.kind]
    return any(each.kind in kinds and each.value == wanted.value for each in found)


def _hold_figures(texts: list[str]) -> list[str]:
    for text in texts:
        if not _figures(text):
            raise ValueError(f"{show(text)} holds no figure: put it under answer_contains_all")
    return texts


@gate
def answer_has_figures(
    conversation: Conversation, wanted: Annotated[Phrases, AfterValidator(_hold_figures)]
) -> Mismatch | None:
    """The answer gives every one of these figures, however written: 5 is "five" and "۵", and never 15."""
    answer = conversation.answer
    if lacking := figures_lacking(wanted, answer):
        return Mismatch(f"expected the figures {show(lacking)} in the answer, got {show(answer)}", answer)
    return conversation.doubt
