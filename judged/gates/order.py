"""Whether a value lies above or below a bound: numbers, amounts, versions, dates and times."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from judged.gates.values import as_number, show
from judged.text.readings import fold

_FIGURE = re.compile(r"((?:(?<!\w)-)?(?:(?<![\d.])\d+(?:,\d{3})*\.\d+(?![\d.])|\d+(?:,\d{3})*))")
_HALF_DAY = re.compile(r"(?<!\d)(\d\d?)((?::\d\d)*) ?([ap])\.?m\b\.?")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?([-/.])\d\d?\1\d{4}|(?<![\d/])\d\d?/\d\d?/|[^\W\d] \d\d?, \d{4}")


def orderable(bound: Any) -> Any:
    if as_number(bound) is None and not isinstance(bound, str):
        raise ValueError(f"{show(bound)} is neither a number nor text such as a date")
    if _YEAR_LAST.search(str(bound)):
        raise ValueError(f"{show(bound)} cannot be put in order: write the year first, as in 2025-01-31")
    return bound


def in_order(holds: Callable[[Any, Any], bool], bound: Any, actual: Any) -> bool:
    """False also when the two are not of one kind."""
    if (limit := as_number(bound)) is not None:
        return (number := as_number(actual)) is not None and holds(number, limit)
    if not isinstance(actual, str) or _YEAR_LAST.search(actual):
        return False
    actual, bound = fold(actual), fold(bound)
    if moment := _zoned(bound):
        return type(other := _zoned(actual)) is type(moment) and holds(other, moment)
    (said, our_marks), (wanted, marks) = _taken_apart(actual), _taken_apart(bound)
    if not wanted:
        return holds(actual, bound)
    # One may go on where the other ends, as a time does after a date, but not with a word such as a unit.
    short, long = sorted((our_marks, marks), key=len)
    longer = short == [*long[: len(short) - 1], ""] and set(long[len(short) - 1 :]) <= {"", *":.+-"}
    return bool(said) and (short == long or longer) and holds(said, wanted)


def _zoned(text: str) -> datetime | time | None:
    for read in (datetime.fromisoformat, time.fromisoformat) if ":" in text else ():
        with suppress(ValueError):
            return moment if (moment := read(text)).tzinfo else None
    return None


def _taken_apart(text: str) -> tuple[list[Decimal], list[str]]:
    """The figures, and what stands around them."""
    text = _HALF_DAY.sub(lambda m: f"{int(m[1]) % 12 + 12 * (m[3] == 'p')}{m[2] or ':00'}", text.casefold())
    parts = _FIGURE.split(re.sub(r"^-(\D+)", r"\1-", re.sub(r"(?<=\d)(?:t(?=\d)|z$)", " ", text)))
    return [Decimal(each.replace(",", "")) for each in parts[1::2]], [each.strip() for each in parts[::2]]
