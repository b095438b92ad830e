"""Times and dates as people say them, since the models do not know that 17:00 is 5 PM."""

import re
from collections.abc import Container

from judged.text.words import words

_AFTERNOON = re.compile(r"(?<![\d:.])(1[3-9]|2[0-3]):([0-5]?[0-9])(?::00)?(?![\d:])")
_ISO_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)-(0[1-9]|1[0-2])-(\d\d)(?!\d)")
_PERSIAN_AFTERNOON = re.compile(r"(ساعت (?:\S+ تا )?)(?=[1۱][3-9۳-۹]|[2۲][0-3۰-۳])(\d\d)(?![\d:])")
_MONTHS = words("january february march april may june july august september october november december")


def glossed(text: str) -> str:
    """With both forms: "17:00 (5:00 PM)", "2025-03-01 (March 1, 2025)"."""
    text = _ISO_DATE.sub(
        lambda day: f"{day[0]} ({_MONTHS[int(day[2]) - 1].title()} {int(day[3])}, {day[1]})", text
    )
    text = _PERSIAN_AFTERNOON.sub(lambda time: f"{time[0]} ({int(time[2]) - 12} بعدازظهر)", text)
    return _AFTERNOON.sub(lambda time: f"{time[0]} ({_spoken(time)})", text)


def in_twelve_hours(text: str, known: Container[str]) -> str:
    """With "5:00 PM" for 17:00, unless 17 is among the known terms."""
    return _AFTERNOON.sub(lambda time: time[0] if time[1] in known else _spoken(time), text)


def _spoken(time: re.Match[str]) -> str:
    return f"{int(time[1]) - 12}:{time[2]:0>2} PM"
