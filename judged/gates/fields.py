"""The `fields` gate: JSONPaths into a reply of any shape."""

import operator
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from judged.config.validation import Strict, Text
from judged.gates.clock import is_clock
from judged.gates.order import in_order, orderable
from judged.gates.patterns import matches
from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Pattern, Phrase, Value, Values, found_in, same, show

_JSON_KEY = re.compile(r"""\{\s*(["'])[^"'\n]+\1\s*:""")

Bound = Annotated[Value, AfterValidator(orderable)]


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


def _contains(part: str, actual: Any) -> bool:
    if isinstance(actual, str):
        return bool(found_in([part], actual))
    return isinstance(actual, list | dict) and any(same(part, member) for member in actual)


_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": same,
    "ne": lambda value, actual: not same(value, actual),
    "gt": partial(in_order, operator.gt),
    "gte": partial(in_order, operator.ge),
    "lt": partial(in_order, operator.lt),
    "lte": partial(in_order, operator.le),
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
        elif not found and reply.data is None and _JSON_KEY.search(reply.text):
            faults.append(f"cannot tell that {path} is absent: the reply is text around JSON, or broken JSON")
    return Mismatch("; ".join(faults), actual) if faults else None


def _holds(tests: dict[str, Any], found: list[Any]) -> bool:
    if not found:
        return tests.get("exists") is False
    if tests.keys() == {"eq"} and same(tests["eq"], found):
        return True
    return all(_TESTS[name](value, each) for name, value in tests.items() for each in found)
