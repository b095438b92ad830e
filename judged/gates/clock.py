"""Expected values that depend on the day: `{days_until: thursday}` and `{today: …}`."""

from datetime import date, timedelta
from typing import Any

from pydantic import ValidationInfo

from judged.records.errors import suggest
from judged.text.normalise import normalise

_ENGLISH = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_PERSIAN = ("دوشنبه", "سهشنبه", "چهارشنبه", "پنجشنبه", "جمعه", "شنبه", "یکشنبه")
_WEEKDAYS = {name: number for names in (_ENGLISH, _PERSIAN) for number, name in enumerate(names)}


def is_clock(value: object) -> bool:
    return isinstance(value, dict) and ("days_until" in value or "today" in value)


def work_out(value: Any, info: ValidationInfo) -> Any:
    """A pydantic validator. The validation context is the day on which the case runs."""
    if not is_clock(value):
        return value
    today: date = info.context or date.today()
    return _days_until(value, today) if "days_until" in value else _today(value, today)


def _days_until(value: dict[str, Any], today: date) -> int:
    _allow_only(value, "days_until")
    name = normalise(str(value["days_until"])).replace(" ", "")
    if name not in _WEEKDAYS:
        raise ValueError(f"'{value['days_until']}' is not a weekday: {suggest(name, _ENGLISH)}")
    return (_WEEKDAYS[name] - today.weekday()) % 7


def _today(value: dict[str, Any], today: date) -> str:
    settings = dict(value)
    match settings.pop("today"):
        case dict(nested):
            settings |= nested
        case None | True:
            pass
        case str(pattern) if "%" in pattern:
            settings["format"] = pattern
        case offset:
            settings["offset"] = offset
    _allow_only(settings, "offset", "format")
    try:
        day = today + timedelta(days=int(str(settings.get("offset", 0))))
    except (ValueError, OverflowError):
        raise ValueError("write it as {today: {offset: DAYS, format: '%Y-%m-%d'}}") from None
    pattern = str(settings.get("format", "%Y-%m-%d"))
    if "%" not in pattern:
        raise ValueError(f"'{pattern}' is not a strftime format, such as '%Y-%m-%d' or '%A'")
    return day.strftime(pattern)


def _allow_only(settings: dict[str, Any], *keys: str) -> None:
    for key in settings:
        if key not in keys:
            raise ValueError(f"unknown key '{key}': {suggest(str(key), keys)}")
