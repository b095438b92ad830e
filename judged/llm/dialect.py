"""The parameters that an endpoint has refused, learned from its replies and never from a model's name."""

import re
from typing import Any

from judged.llm.failures import Rejection

Body = dict[str, Any]

_ESSENTIAL = ("model", "messages", "input", "tools")
_BOUND = re.compile(r"(exclusive)?(minimum|maximum)|(min|max)(Items|Length)|multipleOf", re.IGNORECASE)
_BOUNDS = "the bounds in a schema"
_ALSO_CALLED = {
    _BOUNDS: _BOUND.pattern,
    "response_format": r"response[ _]?format|schema|json[ _](object|mode)|structured output|grammar",
    "system": r"system.{0,20}(role|message|prompt|instruction)|role.{0,60}system|developer instruction",
}
_INSTEAD = {
    _BOUNDS: "they are left out",
    "max_tokens": "max_completion_tokens is sent",
    "json_schema": "JSON mode is used",
    "system": "its text opens the user's message",
}


class Dialect:
    def __init__(self) -> None:
        self._refused: set[str] = set()

    @property
    def notes(self) -> list[str]:
        return [
            f"the endpoint refused {name}, so {_INSTEAD.get(name, 'it is left out')}"
            for name in sorted(self._refused)
        ]

    def adapt(self, body: Body) -> Body:
        body = dict(body)
        if "max_tokens" in self._refused and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if _BOUNDS in self._refused and "response_format" in body:
            body["response_format"] = _unbounded(body["response_format"])
        if "json_schema" in self._refused and "response_format" in body:
            body["response_format"] = {"type": "json_object"}
        if "system" in self._refused and _has_system(body):
            system, first, *rest = body["messages"]
            body["messages"] = [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]
        return {name: value for name, value in body.items() if name not in self._refused}

    def learn(self, sent: Body, rejection: Rejection) -> bool:
        """Whether the rejection blames a part of the request that the next one can do without."""
        if rejection.status not in (400, 403, 422):
            return False
        names = [name for name in sent if name not in _ESSENTIAL]
        if _has_system(sent):
            names.append("system")
        if _unbounded(sent.get("response_format")) != sent.get("response_format"):
            names.append(_BOUNDS)
        # Some servers echo the whole request after the complaint, so the first name that appears counts.
        said = f"{rejection.field('param')} {rejection.field('message') or rejection.body}"
        places = {
            name: found.start()
            for name in names
            if (found := re.search(_ALSO_CALLED.get(name, rf"\b{re.escape(name)}\b"), said, re.IGNORECASE))
        }
        if not places:
            return False
        blamed = min(places, key=places.__getitem__)
        if blamed == "response_format" and "json_schema" in sent[blamed]:
            blamed = _BOUNDS if _BOUNDS in places else "json_schema"
        self._refused.add(blamed)
        return self.adapt(sent) != sent


def _unbounded(schema: Any) -> Any:
    if isinstance(schema, dict):
        bounds = {
            key for key, value in schema.items() if _BOUND.fullmatch(key) and not isinstance(value, dict)
        }
        return {key: _unbounded(value) for key, value in schema.items() if key not in bounds}
    return [_unbounded(each) for each in schema] if isinstance(schema, list) else schema


def _has_system(body: Body) -> bool:
    return "messages" in body and body["messages"][0]["role"] == "system"
