"""Ratings as people type them, and the scale that they are on."""

import math
import re
from collections.abc import Collection
from typing import Any

from judged.people.rating.records import Scale
from judged.records.errors import InputError
from judged.tables.cells import as_data, as_flag, as_text
from judged.tables.columns import key
from judged.text.normalise import normalise

DOES_NOT_APPLY = "does not apply"
_UNRATED = {
    DOES_NOT_APPLY,
    "",
    "-",
    "–",
    "—",
    "?",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "skip",
    "skipped",
}
_WORDS = dict.fromkeys(["pass", "good", "correct", "faithful", "relevant", "supported"], 1.0)
_WORDS |= dict.fromkeys(["fail", "bad", "incorrect", "unfaithful", "irrelevant", "unsupported"], 0.0)
_CHOICES = {
    **dict.fromkeys(["a", "1", "first", "left", "modela", "systema", "الف"], 1.0),
    **dict.fromkeys(["b", "2", "second", "right", "modelb", "systemb", "ب"], 0.0),
    **dict.fromkeys(["tie", "draw", "equal", "same", "both", "neither", "tiebothbad", "مساوی", "برابر"], 0.5),
}


def by_rater(cell: Any, rater: str) -> dict[str, Any]:
    """The ratings in a cell, which may be empty or hold a list or an object with several."""
    data = as_data(cell)
    if isinstance(data, list):
        data = {f"{rater} {place}": each for place, each in enumerate(data, 1)}
    cells = data if isinstance(data, dict) else {rater: data}
    return {name: each for name, each in cells.items() if normalise(as_text(each)) not in _UNRATED}


def number(cell: Any, place: str) -> float:
    """Yes is 1 and no is 0."""
    text = normalise(as_text(cell))
    if isinstance(flag := as_flag(text), bool):
        return float(flag)
    if (value := _WORDS.get(text, as_number(text))) is not None:
        return value
    raise InputError(f"{place}: '{as_text(cell):.40}' is not a rating: give a number, yes or no, or nothing")


def on_page(cell: Any, place: str, points: int, inverted: bool) -> float:
    """A page's scale starts at 1, and with two points that is no."""
    value = number(cell, place)
    if as_number(as_text(cell)) is not None:
        return check_within(value, (1, points), place)
    if points > 2:
        raise InputError(f"{place}: '{as_text(cell):.40}' is not a rating from 1 to {points}: mend it")
    return 2 - value if inverted and is_verdict(cell) else 1 + value


def is_verdict(cell: Any) -> bool:
    """Whether the cell says good or bad in a word, such as `pass`, whatever the question was."""
    return normalise(as_text(cell)) in _WORDS


def as_number(text: str) -> float | None:
    """A comma is a decimal mark, since no rating runs into thousands."""
    text = normalise(text).replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d{1,9}(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?", text) else None


def choice(cell: Any, place: str, first: str = "A", second: str = "B") -> float:
    """The first answer's points."""
    text = as_text(cell).strip()
    points = {first: 1.0, second: 0.0}.get(text, _CHOICES.get(key(text)))
    if points is None:
        raise InputError(f"{place}: '{text:.40}' is not a choice: give A, B or tie, or nothing")
    return points


def read_scale(given: str | Scale | None) -> Scale | None:
    if given is None:
        return None
    text = given if isinstance(given, str) else "-".join(map(str, given))
    match = re.fullmatch(r"(-?\d+(?:\.\d+)?) *(?:-|–|\.\.|to|,|:) *(-?\d+(?:\.\d+)?)", text.strip())
    if not match or float(match[1]) >= float(match[2]):
        raise InputError(f"--scale {text}: give the worst and the best rating, as in 1-5")
    return float(match[1]), float(match[2])


def check_within(value: float, scale: Scale | None, place: str) -> float:
    if scale and not scale[0] <= value <= scale[1]:
        raise InputError(f"{place}: {value:g} is not on the scale from {scale[0]:g} to {scale[1]:g}: mend it")
    return value


def guess_scale(values: Collection[float]) -> tuple[Scale, list[str]]:
    """The scale, and a note that it is a guess."""
    low, high = math.floor(min(values)), math.ceil(max(values))
    if low >= 0 and high <= 1:
        return (0, 1), []
    # Raters who reach the bottom of a short scale have very likely reached its top.
    if low > 1 or high > 7:
        low, high = min(low, int(high <= 10)), next((top for top in (5, 7, 10, 100) if high <= top), high)
    high = max(high, low + 1)
    return (low, high), [f"The ratings are taken to run from {low} to {high}: if not, give --scale LOW-HIGH."]
