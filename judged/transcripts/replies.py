"""Whatever a target returned, as a Reply."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from judged.records.errors import TargetError
from judged.records.replies import Reply, ToolCall

MAX_DEPTH = 100
_CALL_TYPES = ("tool_call", "tool_use", "function", "function_call")
_ANSWER_KEYS = ("answer", "response", "output", "content", "text", "reply", "message")


def read_reply(raw: object) -> Reply:
    """Read a dict, a pydantic model, JSON text or plain text. None is an empty reply."""
    if raw is None:
        return Reply("")
    if isinstance(raw, str):
        text = encodable(raw)
        data = _parsed(text)
        if data is text:
            return Reply(text)
    elif isinstance(raw, Mapping | BaseModel):
        data = as_data(raw)
        text = json.dumps(data, ensure_ascii=False) if data else ""
    else:
        raise TargetError(
            f"the reply is of type {type(raw).__name__}: "
            "return a dict, a pydantic model, JSON text or plain text"
        )
    if not isinstance(data, dict):
        return Reply(text, data)
    steps = data.get("steps") or data.get("tool_calls")
    return Reply(_answer_in(data, text), data, tool_calls(steps if isinstance(steps, list) else ()))


def tool_calls(steps: Iterable[Any]) -> tuple[ToolCall, ...]:
    """Also in OpenAI's and Anthropic's spelling: a call that went unread would pass every tool guard."""
    calls = []
    for step in steps:
        if isinstance(step, dict) and step.get("type", "tool_call") in _CALL_TYPES:
            call = step["function"] if isinstance(step.get("function"), dict) else step
            if name := _first(call, "name", "tool", "tool_name"):
                arguments = _parsed(_first(call, "arguments", "args", "input"))
                calls.append(ToolCall(str(name), arguments, _first(step, "result", "output")))
            elif "type" in step:
                raise TargetError(
                    f"a tool call among the steps has no `name`: its keys are {', '.join(step)}"
                )
    return tuple(calls)


def _first(step: dict[str, Any], *keys: str) -> Any:
    return next((step[key] for key in keys if key in step), None)


def encodable(text: str) -> str:
    """Half of a surrogate pair, as a cut-off emoji leaves it, cannot be written to a file."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def as_data(value: object) -> Any:
    """A copy as plain JSON data, which the target can no longer change."""
    try:
        return _shallow(from_json(to_json(_cleaned(value), inf_nan_mode="null", fallback=_as_text)))
    except (ValueError, RecursionError) as error:
        raise TargetError(f"the reply cannot be stored as JSON: {error}") from None


def _cleaned(value: object) -> object:
    if isinstance(value, BaseModel):
        value = value.model_dump(by_alias=True)
    if isinstance(value, Mapping):
        return {_cleaned(key): _cleaned(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_cleaned(part) for part in value]
    return encodable(value) if isinstance(value, str) else value


def _shallow(data: Any, depth: int = 0) -> Any:
    if isinstance(data, dict | list):
        if depth >= MAX_DEPTH:
            raise ValueError(f"it nests more than {MAX_DEPTH} deep")
        for part in data.values() if isinstance(data, dict) else data:
            _shallow(part, depth + 1)
    return data


def _parsed(value: Any) -> Any:
    """The object or array that a text spells; anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return as_data(json.loads(value))
        except (ValueError, RecursionError):
            pass
    return value


def _answer_in(data: dict[str, Any], whole: str) -> str:
    if "answer" in data and not isinstance(data["answer"], str):
        return "" if data["answer"] is None else json.dumps(data["answer"], ensure_ascii=False)
    given = [data[key] for key in _ANSWER_KEYS if key in data]
    hollow = not data or (given and all(value is None for value in given))
    return next((value for value in given if isinstance(value, str)), "" if hollow else whole)


def _as_text(value: object) -> str:
    """A document of a retrieval library stands for its text."""
    texts = (getattr(value, name, None) for name in ("page_content", "text", "content"))
    return next((text for text in texts if isinstance(text, str)), None) or str(value)
