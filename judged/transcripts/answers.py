"""Which text of a reply is its answer, and whether the reply is an error instead."""

import json
from collections.abc import Sequence
from typing import Any

from judged.transcripts.events import Event, Said
from judged.transcripts.messages import events_in, is_transcript
from judged.transcripts.names import first, is_own_words, node_of, role_of

_TEXTS = ("answer", "response", "output", "content", "text", "reply")
_RARER_TEXTS = ("final_answer", "final_output", "output_text", "result", "completion", "generated_text")
_ORDER = (*_TEXTS, "choices", "candidates", "parts", "delta", "data", "body", "message", *_RARER_TEXTS)
_OF_COMPLETIONS = ("finish_reason", "prompt_feedback", "usage_metadata")
_ERRORS = ("error", "error_message", "exception")
_CAUSES = (*_ERRORS, "errors", "detail", "message")


def last_words(events: Sequence[Event]) -> str:
    """The assistant's last message since the user spoke."""
    said = (event for event in reversed(events) if isinstance(event, Said))
    last = next((each for each in said if each.role in ("user", "assistant")), None)
    return last.text if last and last.role == "assistant" else ""


def answer_in(value: Any) -> str | None:
    """None for data with no place for an answer, and "" if that place is empty."""
    if not isinstance(value, dict):
        return last_words(events_in(value)) if is_transcript(value) else None
    node = node_of(value)
    if role_of(node) in ("assistant", "user", "tool"):
        return last_words(events_in(value))
    if "answer" in node and not isinstance(answer := node["answer"], str):
        return "" if answer is None else _completed(answer) or as_json(answer)
    for key in _ORDER:
        if key in node and (text := _text_at(key, node[key])) is not None:
            return text
    if is_transcript(node.get("messages")) or "output_tool_name" in node:
        # An agent's structured output stands beside the messages that led to it.
        if output := first(node, "structured_response", "output"):
            return answer_in(output) or as_json(output)
        return answer_in(node.get("messages"))
    given = [node[key] for key in (*_TEXTS, "message", "messages", "choices", "candidates") if key in node]
    hollow = not node or (given and all(each in (None, [], {}) for each in given))
    return "" if hollow or any(node.get(key) for key in _OF_COMPLETIONS) else None


def _completed(answer: Any) -> str | None:
    """An `answer` that is data stays whole, unless it is a model's own reply."""
    wrapped = isinstance(answer, dict) and any(
        _is_choice(answer.get(key)) for key in ("choices", "candidates")
    )
    if isinstance(answer, list) and all(isinstance(item, dict) and len(item) == 1 for item in answer):
        return None
    return answer_in(answer) if wrapped or is_transcript(answer) else None


def _text_at(key: str, value: Any) -> str | None:
    if key in ("choices", "candidates"):
        return (answer_in(value[0]) or "") if _is_choice(value) else None
    if isinstance(value, str):
        return None if key in ("data", "body", "parts", "delta") else value
    return answer_in(value) if value else None


def _is_choice(choices: Any) -> bool:
    node = (
        node_of(choices[0]) if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    )
    return "finish_reason" in node or isinstance(first(node, "message", "delta", "content"), dict)


def own_fields(data: dict[str, Any]) -> str:
    """A structured reply as text, less what it only hands back: a passage must not satisfy a gate."""
    return as_json(own) if (own := _own(data)) else ""


def _own(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _own(part) for key, part in value.items() if is_own_words(key)}
    return list(map(_own, value)) if isinstance(value, list) else value


def error_in(data: Any, answer: str | None) -> str | None:
    """The cause, if this is an error object. Its `message` is not an answer."""
    if isinstance(data, list) and len(data) == 1:  # as Google's services send one
        data = data[0]
    node = node_of(data) if isinstance(data, dict) else {}
    if answer and answer != node.get("message"):
        return None
    cause = next((node[key] for key in _CAUSES if node.get(key) and node[key] is not True), None)
    filled = {key for key, value in node.items() if value}
    code = first(node, "status_code", "code", "status")
    marks = [str(node.get(key)).lower() for key in ("status", "type", "object")]
    failed = "failed" in marks or first(node, "success", "ok") is False or code in range(400, 600)
    explained = failed and filled.intersection(("message", "detail", "title"))
    if (
        filled.intersection(_ERRORS)
        or "error" in marks
        or explained
        or (cause and filled <= {"errors", "detail"})
    ):
        return as_json(cause or data)
    inner = (error_in(node[key], answer) for key in ("data", "body") if isinstance(node.get(key), dict))
    return next(filter(None, inner), None)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
