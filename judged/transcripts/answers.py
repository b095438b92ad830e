"""Which text of a reply is its answer."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from judged.transcripts.data import parsed
from judged.transcripts.events import last_words
from judged.transcripts.messages import events_in, is_transcript
from judged.transcripts.names import first, is_own_words, names_the_answer, node_of, role_of, snake

_NAMED = ("answer", "response", "output", "reply")
_RARER = ("final_answer", "final_output", "output_text", "completion", "generated_text")
_VAGUE = ("content", "text", "message", "result")
"""These hold a status or the question as often as the answer."""
_ORDER = (
    *_RARER,
    "content",
    "text",
    "choices",
    "candidates",
    "parts",
    "delta",
    "data",
    "body",
    "message",
    "result",
)
ANSWER_KEYS = (*_NAMED, *_RARER, *_VAGUE)
_OF_COMPLETIONS = ("finish_reason", "prompt_feedback", "usage_metadata")
_STOP = re.compile(r"[.!](?:\s|$)")
_ASIDE = re.compile(r"(?:^|_)(?:thinking|reasoning|thoughts?|errors?)(?:_|$)")


class Field(NamedTuple):
    path: tuple[str, ...]
    """The keys that lead to it, with "" for a list."""
    text: str


def answer_in(value: Any) -> str | None:
    """None for data with no place for an answer, and "" if that place is empty."""
    if not isinstance(value, dict):
        return last_words(events_in(value)) if is_transcript(value) else None
    node = node_of(value)
    if role_of(node) in ("assistant", "user", "tool"):
        return last_words(events_in(value))
    if "answer" in node and not isinstance(answer := node["answer"], str):
        return "" if answer is None else _completed(answer) or as_json(answer)
    for key in (*_NAMED, *filter(names_the_answer, node), *_ORDER):
        if key in node and (text := _text_at(key, node[key])) is not None:
            return text
    if is_transcript(node.get("messages")) or "output_tool_name" in node:
        # An agent's structured output stands beside the messages that led to it.
        if output := first(node, "structured_response", "output"):
            return answer_in(output) or as_json(output)
        return answer_in(node.get("messages"))
    given = [node[key] for key in (*_NAMED, *_VAGUE[:3], "messages", "choices", "candidates") if key in node]
    hollow = not node or (given and all(each in (None, [], {}) for each in given))
    return "" if hollow or any(node.get(key) for key in _OF_COMPLETIONS) else None


def _completed(answer: Any) -> str | None:
    """An `answer` that is data stays whole, unless it is a model's own reply."""
    wrapped = isinstance(answer, dict) and any(
        is_choice(answer.get(key)) for key in ("choices", "candidates")
    )
    if isinstance(answer, list) and all(isinstance(item, dict) and len(item) == 1 for item in answer):
        return None
    return answer_in(answer) if wrapped or is_transcript(answer) else None


def _text_at(key: str, value: Any) -> str | None:
    if key in ("choices", "candidates"):
        return (answer_in(value[0]) or "") if is_choice(value) else None
    if isinstance(value, str) and key not in ("data", "body", "parts", "delta"):
        return value
    return answer_in(parsed(value)) if value else None


def is_choice(choices: Any) -> bool:
    node = (
        node_of(choices[0]) if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    )
    return "finish_reason" in node or isinstance(first(node, "message", "delta", "content"), dict)


def own_fields(data: dict[str, Any]) -> str:
    """A structured reply as text, less what it only hands back: a passage must not satisfy a gate."""
    return as_json(own) if (own := _own(data)) else ""


def _own(value: Any) -> Any:
    if isinstance(value := parsed(value), dict):
        return {key: _own(part) for key, part in value.items() if is_own_words(key)}
    return list(map(_own, value)) if isinstance(value, list) else value


def rivals(data: Any, answer: str | None) -> tuple[list[str], bool]:
    """The other texts that may be the answer, and whether one of them is as likely as the one taken."""
    if not isinstance(data, dict) or "answer" in data or is_transcript(data):
        return [], False
    own = {key: part for key, part in _own(data).items() if not is_transcript(part)}
    fields = [field for field in fields_of(own) if not is_aside(field.path)]
    prose = [field for field in fields if field.text != answer and is_prose(field.text)]
    if answer is None:  # passages come in lists, under any name
        return [], len(prose) > 1 or any("" in field.path for field in prose)
    paths = [field.path for field in fields if field.text == answer and "" not in field.path]
    if paths and all(path[-1] in _VAGUE for path in paths):
        others = [field.text for field in fields if field.text != answer]
        likely = (field for field in prose if not _is_caption(field.text, answer))
        return others, any("" not in field.path or not is_prose(answer) for field in likely)
    return [field.text for field in prose if paths and not is_prose(answer)], False


def _is_caption(text: str, answer: str) -> bool:
    """Such as a title or a date: no sentence, and shorter than an answer that is one."""
    return len(text) < len(answer) and not _STOP.search(text) and bool(_STOP.search(answer))


def fields_of(value: Any, path: tuple[str, ...] = ()) -> Iterator[Field]:
    if isinstance(value, str):
        yield Field(path, value)
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else (("", item) for item in value):
            yield from fields_of(part, (*path, snake(key)))


def is_aside(path: tuple[str, ...]) -> bool:
    return any(map(_ASIDE.search, path))


def is_prose(text: str) -> bool:
    """As against an id, a status or a time."""
    return len(text.split(maxsplit=1)) > 1 and any(map(str.isalpha, text))


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
