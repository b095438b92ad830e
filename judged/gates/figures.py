"""A gate on the figures in the answer, by their value."""

import re
from typing import Annotated

from pydantic import AfterValidator

from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Phrases, show
from judged.text.figures import Figure, figures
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


def stated_figures(text: str) -> list[str]:
    """Each number, percentage, time and date in it, without its unit."""
    return [figure.text for figure in _figures(text)]


def figures_lacking(wanted: list[str], text: str) -> list[str]:
    found = _figures(text)
    found += _ones(text) if any(figure.value == 1 for each in wanted for figure in _figures(each)) else []
    # In "those aged 17 may ride" the day of a date is only a number.
    dates = " ".join(figure.text for figure in found if figure.kind == "date")
    found += [Figure(number, int(number)) for number in re.findall(r"\d+", dates)]
    return [each for each in wanted if not all(_is_among(figure, found) for figure in _figures(each))]


def _figures(text: str) -> list[Figure]:
    return figures(_POINTERS.sub(" ", text).replace("*", "").replace(HALF_SPACE, " ")) or _ones(text)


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
