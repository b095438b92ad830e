"""Jinja templates in a target's settings. A case's text goes into them as data, and is never a template."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from judged.config.secrets import expand
from judged.config.validation import problems
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetError, suggest

Values = dict[str, Any]

LONGEST_REPLY = 50_000_000
"""Bytes."""
USUAL_REQUEST = {name: f"{{{{ {name} }}}}" for name in ("question", "history", "session", "variables")}
_ONE_EXPRESSION = re.compile(r"\{\{((?:(?!\}\}).)+)\}\}", re.DOTALL)


class _Previous(dict[str, Any]):
    """On the first turn there is no reply yet, and all its fields are null."""

    def __missing__(self, key: str) -> None:
        return None


class Conversation:
    """What templates can name, turn by turn."""

    def __init__(self, case: SuiteCase) -> None:
        self.history: list[dict[str, str]] = []
        self._case, self._session, self._previous = case, str(uuid4()), _Previous()

    def values(self, message: str) -> Values:
        case = self._case
        return (case.metadata | case.variables) | {
            "question": message,
            "message": message,
            "contexts": list(case.contexts),
            "context": "\n\n".join(case.contexts),
            "history": list(self.history),
            "previous": self._previous,
            "session": self._session,
            "case_id": case.id,
            "variables": case.variables,
        }

    def add(self, message: str, said: str, data: Any) -> None:
        self.history += [{"role": "user", "content": message}, {"role": "assistant", "content": said}]
        self._previous = _Previous(data if isinstance(data, dict) else {})


class Templates:
    """The templates of one target, and the names that they use between them."""

    def __init__(self) -> None:
        from jinja2 import StrictUndefined
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        self._plain = ImmutableSandboxedEnvironment(undefined=StrictUndefined, finalize=_as_text)
        self._quoting = self._plain.overlay(finalize=lambda value: quote(_as_text(value), safe=""))
        self._all: list[Callable[[Values], Any]] = []
        self.names: set[str] = set()

    @property
    def use_contexts(self) -> bool:
        return not self.names.isdisjoint({"contexts", "context"})

    def text(self, source: str, place: str, quoted: bool = False) -> Callable[[Values], str]:
        """`quoted` percent-encodes each value, for a URL or a header."""
        self._parse(source, place)
        return self._guard((self._quoting if quoted else self._plain).from_string(source).render, place)

    def data(self, source: Any, place: str) -> Callable[[Values], Any]:
        """JSON data whose strings are templates. One that is a single {{ … }} keeps the value's own type."""
        if isinstance(source, dict):
            fields = {key: self.data(part, f"{place}.{key}") for key, part in source.items()}
            return lambda values: {key: fill(values) for key, fill in fields.items()}
        if isinstance(source, list):
            entries = [self.data(part, place) for part in source]
            return lambda values: [fill(values) for fill in entries]
        if not isinstance(source, str):
            return lambda _: source
        source = expand(source)
        if not (whole := _ONE_EXPRESSION.fullmatch(source)):
            return self.text(source, place)
        self._parse(source, place)
        evaluate = self._plain.compile_expression(whole[1].strip("-"), undefined_to_none=False)
        return self._guard(lambda values: json.loads(json.dumps(evaluate(values), default=str)), place)

    def check(self, cases: Iterable[SuiteCase]) -> None:
        """Raise InputError if a template cannot be filled for some case."""
        faults = []
        for case in cases:
            values = Conversation(case).values(case.turns[0])
            for fill in self._all:
                try:
                    fill(values)
                except TargetError as error:
                    faults.append(f"case '{case.id}': {error}")
        if faults:
            raise problems(faults)

    def _parse(self, source: str, place: str) -> None:
        from jinja2 import TemplateSyntaxError, meta

        if braces := re.search(r"(?<!\{)\{(question|message|contexts?)\}(?!\})", source):
            raise InputError(f"{place}: {braces[0]} would not be filled in: write {{{{ {braces[1]} }}}}")
        try:
            self.names |= meta.find_undeclared_variables(self._plain.parse(source))
        except TemplateSyntaxError as error:
            raise InputError(f"{place}:{error.lineno}: not a valid template: {error.message}") from None

    def _guard(self, render: Callable[[Values], Any], place: str) -> Callable[[Values], Any]:
        def fill(values: Values) -> Any:
            try:
                return render(values)
            except Exception as error:  # an expression in the user's template can raise anything
                unknown = re.fullmatch(r"'(\w+)' is undefined", str(error))
                remedy = (
                    f": add it to the case's variables, or {suggest(unknown[1], values)}" if unknown else ""
                )
                raise TargetError(f"{place}: {error}{remedy}") from None

        self._all.append(fill)
        return fill


def _as_text(value: object) -> str:
    """Passages stand one below the other, and other data is JSON rather than Python's repr."""
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return "\n\n".join(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
