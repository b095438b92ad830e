"""A fault put into the whole reply, so that gates on its fields see what the target would have sent."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from judged.authoring.probing.answer import Answer, Fault
from judged.authoring.probing.records import Kind
from judged.records.cases import REFUSAL_STATUSES
from judged.records.replies import Reply
from judged.transcripts.data import parsed
from judged.transcripts.names import is_own_words

Change = tuple[tuple[str | int, ...], Any, Any]
"""The keys that lead to a value, what it was, and what it is now."""


def faulty_reply(answer: Answer, kind: Kind, fault: Fault) -> Reply:
    """The tool calls, the passages and the other fields stay, since the fault is in the answer alone."""
    reply, data = answer.reply, answer.reply.data
    if answer.is_data:
        data = _as_data(answer, fault)
    elif isinstance(data, dict) and data.get("answer") == reply.text:
        data = data | {"answer": fault.text}
    elif data is not None:
        data = _with_text(data, reply.text, fault.text)
    if isinstance(data, dict):
        data = data | _marks(data, kind, answer)
    return replace(reply, text=fault.text, data=data, refused=False)


def changes(was: Any, now: Any, keys: tuple[str | int, ...] = ()) -> Iterator[Change]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in (key for key in was if key in now):
            yield from changes(was[key], now[key], (*keys, key))
    elif isinstance(was, list) and isinstance(now, list):
        for at, (old, new) in enumerate(zip(was, now, strict=False)):
            yield from changes(old, new, (*keys, at))
    elif was != now:
        yield keys, was, now


def _marks(data: dict[str, Any], kind: Kind, answer: Answer) -> dict[str, Any]:
    """A target that says in fields whether it answered says so of the faulty reply too."""
    marks: dict[str, Any] = {}
    if kind == "refusal" and data.get("status") == "answered":
        marks = {"status": "not_found", "items": [], "sources": [], "missing": [answer.case.question]}
    elif kind == "invention" and data.get("status") in REFUSAL_STATUSES:
        marks = {"status": "answered", "missing": []}
    return {key: value for key, value in marks.items() if isinstance(data.get(key), type(value))}


def _with_text(value: Any, was: str, now: str) -> Any:
    if isinstance(value, dict):
        return {key: _with_text(part, was, now) if is_own_words(key) else part for key, part in value.items()}
    if isinstance(value, list):
        return [_with_text(part, was, now) for part in value]
    # The answer is all of its field, but for white space and the thoughts before it.
    if isinstance(value, str) and (value.strip() == was.strip() or value.endswith(f">\n\n{was}")):
        return value.replace(was.strip(), now)
    return value


def _as_data(answer: Answer, fault: Fault) -> Any:
    """The answer is JSON: all of the reply, or one of its fields. None once it is no longer JSON."""
    was, now = parsed(answer.text), parsed(fault.text)

    def put(value: Any) -> Any:
        if value == was or value == answer.text:
            return now if value == was else fault.text
        if isinstance(value, dict):
            own = {key: part for key, part in value.items() if is_own_words(key)}
            if own == was:
                return value | now if isinstance(now, dict) else now
            return value | {key: put(part) for key, part in own.items()}
        return list(map(put, value)) if isinstance(value, list) else value

    data = put(answer.reply.data)
    return None if isinstance(data, str) else data


def json_path(keys: tuple[str | int, ...]) -> str:
    plain = (isinstance(key, str) and key.isidentifier() and key.isascii() for key in keys)
    steps = zip(keys, plain, strict=True)
    return "$" + "".join(
        f".{key}" if dot else f"[{json.dumps(key, ensure_ascii=False)}]" for key, dot in steps
    )
