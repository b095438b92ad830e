"""The `fields` gate: JSONPaths into a reply of any shape."""

import operator
import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from judged.config.validation import Strict, Text
from judged.gates.clock import is_clock
from judged.gates.patterns import matches
from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Pattern, Phrase, Value, Values, as_number, found_in, same, show
from judged.text.readings import fold


def _ordered(value: Any) -> Any:
    if as_number(value) is None and not isinstance(value, str):
        raise ValueError(f"{show(value)} is neither a number nor text such as a date")
    return value


Bound = Annotated[Value, AfterValidator(_ordered)]


class Comparison(Strict):
    eq: Value = None
    ne: Value = None
    gt: Bound = None
    gte: Bound = None
    lt: Bound = None
    lte: Bound = None
    among: Values = Field([], alias="in")
    contains: Phrase = ""
    matches: Pattern = ""
    length: int = 0
    exists: bool = True


def _order(holds: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(bound: Any, actual: Any) -> bool:
        limit = as_number(bound)
        if limit is None:
            return isinstance(actual, str) and _same_form(actual, bound) and holds(fold(actual), fold(bound))
        number = as_number(actual)
        return number is not None and holds(number, limit)

    return compare


def _same_form(actual: str, bound: str) -> bool:
    """By their letters, "unknown" comes after every date, and "9:30" after "10:00"."""
    said, wanted = (re.sub(r"\d", "0", fold(text)) for text in (actual, bound))
    opening = re.match(r"0+(?:[-/:.]0+){0,2}", wanted)
    return not opening or bool(re.match(rf"{re.escape(opening[0])}(?!0)", said))


def _contains(part: str, actual: Any) -> bool:
    if isinstance(actual, str):
        return bool(found_in([part], actual))
    return isinstance(actual, list | dict) and any(same(part, member) for member in actual)


_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": same,
    "ne": lambda value, actual: not same(value, actual),
    "gt": _order(operator.gt),
    "gte": _order(operator.ge),
    "lt": _order(operator.lt),
    "lte": _order(operator.le),
    "in": lambda values, actual: any(same(value, actual) for value in values),
    "contains": _contains,
    "matches": lambda pattern, actual: (
        isinstance(actual, str | int | float) and matches(pattern, str(actual))
    ),
    "length": lambda length, actual: isinstance(actual, str | list | dict) and len(actual) == length,
    "exists": lambda wanted, _: bool(wanted),
}


@cache
def _compiled(path: str) -> Any:
    from jsonpath import JSONPathError

    from judged.gates.json_paths import PATHS

    try:
        return PATHS.compile(path)
    except JSONPathError as error:
        raise ValueError(f"not a JSONPath: {error.message}") from None


def _path(path: str) -> str:
    _compiled(path)
    return path


def _as_comparison(value: Any) -> Any:
    return value if isinstance(value, dict) and value and not is_clock(value) else {"eq": value}


Fields = dict[
    Annotated[Text, AfterValidator(_path)],
    Annotated[Comparison, BeforeValidator(_as_comparison, json_schema_input_type=Comparison | Any)],
]


@gate
def fields(conversation: Conversation, wanted: Annotated[Fields, Field(min_length=1)]) -> Mismatch | None:
    """Each JSONPath finds something, and all that it finds equals the value or meets the comparison."""
    reply = conversation.reply
    data = {"answer": reply.text} if reply.data is None else reply.data
    faults, actual = [], {}
    for path, comparison in wanted.items():
        found = _compiled(path).findall(data)
        tests = comparison.model_dump(by_alias=True, exclude_unset=True)
        if not _holds(tests, found):
            actual[path] = found[0] if len(found) == 1 else found or None
            described = " and ".join(f"{name} {show(value)}" for name, value in tests.items())
            faults.append(f"expected {path} {described}, got {show(actual[path])}")
    return Mismatch("; ".join(faults), actual) if faults else None


def _holds(tests: dict[str, Any], found: list[Any]) -> bool:
    if not found:
        return tests.get("exists") is False
    if tests.keys() == {"eq"} and same(tests["eq"], found):
        return True
    return all(_TESTS[name](value, each) for name, value in tests.items() for each in found)
