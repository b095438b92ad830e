"""The inputs and outputs of spans. They are the application's own data, of any shape."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from judged.tables.cells import as_data, as_text
from judged.tables.columns import field_of
from judged.tables.values import plain
from judged.transcripts.answers import fields_of, is_prose
from judged.transcripts.chats import SYSTEM_KEYS, system_beside
from judged.transcripts.data import parsed
from judged.transcripts.events import Event, Returned, Said, Unread
from judged.transcripts.messages import events_in, is_transcript
from judged.transcripts.names import node_of, role_of

_CHATS = ("messages", "contents", "input", "choices", "candidates", "generations", "output", "message")
_WRAPPERS = ("output", "outputs")
_VAGUE = ("message", "text", "content", "q", "msg", "task", "query_str")
_PRINTED = re.compile(r"<[\w.<> ]+>")
"""How Python prints a stream or a response object, which an instrumentor cannot look into."""


def data_in(payload: Any) -> Any:
    """Parsed, and without the one key that LangSmith and OpenLLMetry put around any output."""
    data = parsed(payload)
    if isinstance(data, str):
        return plain(as_data(data)) if data.startswith(("{'", "[{'")) else data
    if isinstance(data, dict) and (key := next(filter(data.__contains__, _WRAPPERS), None)):
        return data_in(data[key]) if data.keys() <= {key, "kwargs"} else data
    return data


def whole_in(payload: Any) -> Any:
    """The same, but None for JSON that an exporter cut at its limit, which is nobody's words."""
    data = data_in(payload)
    return None if isinstance(data, str) and data.startswith(('{"', '[{"')) else data


def chat_in(data: Any) -> list[Event] | None:
    """The events, if it is a message, a list of them, or a request, a completion or a state around them."""
    if isinstance(data, list):
        # LangChain has a list of chats, of one, and its generations hold the messages.
        if len(data) == 1 and isinstance(data[0], list) and not isinstance(next(iter(data[0]), ""), str):
            data = data[0]
        items = [_message_in(item) for item in data]
        return [event for item in items for event in _events(to_json(item))] if _are_messages(items) else None
    if not isinstance(data, dict):
        return None
    if is_transcript(data):
        return list(_events(to_json(data)))
    for key in _CHATS:
        inner = data.get(key)
        if key in ("choices", "candidates") and isinstance(inner, list):
            inner = inner[:1]
        if isinstance(inner, list | dict) and (chat := chat_in(inner)) is not None:
            return [*system_beside(data), *chat]
    return None


def chat_among(arguments: Any) -> list[Event] | None:
    """The first chat at any depth of a function's arguments."""
    if not isinstance(arguments, dict | list):
        return None
    inner = arguments.values() if isinstance(arguments, dict) else arguments
    return chat_in(arguments) or next(filter(None, map(chat_among, inner)), None)


def _message_in(item: Any) -> Any:
    if not isinstance(item, dict) or "role" in item:
        return item
    if isinstance(inner := item.get("message") or item.get("content"), dict):
        return inner
    is_generation = "finish_reason" in item or "generation_info" in item
    return {"role": "assistant", "content": item["text"]} if is_generation and "text" in item else item


def _are_messages(items: list[Any]) -> bool:
    return bool(items) and ((isinstance(items[0], dict) and "role" in items[0]) or is_transcript(items))


@lru_cache(maxsize=1024)
def _events(message: bytes) -> tuple[Event, ...]:
    """Each request repeats the messages of the one before it, so each is read once, and held once."""
    data = from_json(message)
    is_message = isinstance(data, dict) and "role" in data
    return tuple(events_in(data if is_message else [data], "messages"))


def model_events(payload: Any, role: str) -> list[Event]:
    """What a model was sent, as the `user`, or what it gave back, as the `assistant`."""
    data = whole_in(payload)
    if (chat := chat_in(data)) is not None or data is None:
        return chat or []
    if role == "user":
        system = system_beside(data) if isinstance(data, dict) else []
        text = question_in(data.get("prompts", data) if isinstance(data, dict) else data)
        return [*system, Said(role, text)] if text else system
    if isinstance(data, str):
        return [Said(role, data)]
    # Structured output, or a vendor's reply of an unknown shape.
    return [Said(role, as_text(data)), *(e for e in events_in(data) if not isinstance(e, Said | Unread))]


def question_in(data: Any) -> str | None:
    """Among the arguments of the application's function: the one named so, or else the only prose."""
    if data is None or isinstance(data, str):
        return data
    texts = [field for field in fields_of(_without_chats(data)) if field.text.strip()]
    names = [next(filter(None, reversed(field.path)), "") for field in texts]
    plainly = [field for field, name in zip(texts, names, strict=True) if field_of(name) == "question"]
    vaguely = [field for field, name in zip(texts, names, strict=True) if name in _VAGUE]
    by_place = [field for field in texts if field.path == ("args", "") and is_prose(field.text)]
    for found in (plainly, vaguely, by_place[:1]):
        if found := [field for field in found if not _is_given_too(field.path)]:
            return min(found, key=lambda field: len(field.path)).text
    prose = [field for field in texts if is_prose(field.text) and not _is_given_too(field.path)] or texts
    return prose[0].text if len(prose) == 1 else None


def _without_chats(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_chats(value) for key, value in data.items()}
    if isinstance(data, list):
        return None if is_transcript(data) else list(map(_without_chats, data))
    return data


def _is_given_too(path: Sequence[str]) -> bool:
    return any(field_of(key) in ("history", "contexts") or key in SYSTEM_KEYS for key in path)


def output_in(payload: Any) -> Any:
    """What a step returned, or None if that was not recorded. A stream may be a list of its texts."""
    data = whole_in(payload)
    if isinstance(data, str):
        return None if _PRINTED.fullmatch(data) else data
    return "".join(data) if data and isinstance(data, list) and {str} == set(map(type, data)) else data


def arguments_in(payload: Any) -> Any:
    """Decorators record a call as its `args` and `kwargs`."""
    data = as_data(payload)
    if isinstance(data, dict) and data.keys() == {"args", "kwargs"}:
        return data if data["args"] and data["kwargs"] else data["kwargs"] or data["args"]
    return data


def result_in(payload: Any) -> Any:
    data = data_in(payload)
    if isinstance(data, dict) and role_of(node_of(data)) == "tool":
        return next((each.result for each in events_in(data) if isinstance(each, Returned)), data)
    return plain(data)
