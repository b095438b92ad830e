"""JSONPath, with a time limit on the regular expressions of its filters."""

from typing import Any

from jsonpath import JSONPathEnvironment
from jsonpath.function_extensions import ExpressionType, FilterFunction

from judged.gates.patterns import search

_WHOLE = r"\A(?:{})\Z"


class _Search(FilterFunction):
    arg_types = (ExpressionType.VALUE, ExpressionType.VALUE)
    return_type = ExpressionType.LOGICAL

    def __init__(self, form: str) -> None:
        self._form = form

    def __call__(self, text: object, pattern: object) -> bool:
        return isinstance(text, str) and isinstance(pattern, str) and search(self._form.format(pattern), text)


class _Paths(JSONPathEnvironment):
    def setup_function_extensions(self) -> None:
        super().setup_function_extensions()
        self.function_extensions |= {"match": _Search(_WHOLE), "search": _Search("{}")}

    def compare(self, left: object, operator: str, right: Any) -> bool:
        if operator == "=~" and isinstance(left, str) and hasattr(right, "pattern"):
            return search(_WHOLE.format(right.pattern), left, right.flags)
        return super().compare(left, operator, right)


PATHS = _Paths()
