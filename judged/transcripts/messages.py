"""The events in any JSON data: a completion, a list of messages, or an application's own object.

The formats of OpenAI, Anthropic, Gemini, Ollama, LangChain and pydantic-ai differ in names, not in build:
objects hold messages, and messages hold parts. So one walk reads them all, however they are nested.
"""

import re
from collections.abc import Iterator
from typing import Any

from judged.records.replies import ToolCall
from judged.tables.cells import as_data, as_text
from judged.transcripts import calls
from judged.transcripts.data import parsed
from judged.transcripts.events import Event, Returned, Said, Unread, joined, last_words, settled
from judged.transcripts.names import (
    Node,
    first,
    marks_refusal,
    may_have_a_name,
    meaning_of_key,
    meaning_of_type,
    node_of,
    role_named,
    role_of,
    snake,
    type_of,
)

_BODIES = ("content", "parts", "text", "value", "message")
_LISTS = ("", "messages", "output", "content", "parts")
_THOUGHTS = ("thinking", "reasoning", "reasoning_content")
_PLAIN = ("type", "kind", "status", "thought", "text", "content")
_STOPS = ("finish_reason", "stop_reason")
_MEDIA = ("inline_data", "file_data", "thought_signature", "reasoning_content", "image")


def events_in(value: Any, where: str = "") -> list[Event]:
    """`where` is the path to the value, for messages about it."""
    if isinstance(value, str):
        return _in_text(value, where or "the text")
    if isinstance(value, list):
        if where.rpartition(".")[2] in _LISTS and is_transcript(value):
            return _parts(value, "assistant", where)
        return [event for index, item in enumerate(value) for event in events_in(item, f"{where}[{index}]")]
    if not isinstance(value, dict):
        return []
    node = node_of(value)
    if role := role_of(node):
        return _message(node, role, where)
    if calls.is_call(node):
        return [calls.call_of(node, where)]
    if calls.resembles_call(node):
        doubt = Unread(where or "the reply", value, frozenset([str(calls.name_of(node))]))
        return [doubt, *_fields(node, where)]
    return _fields(node, where)


def _in_text(text: str, where: str) -> list[Event]:
    """JSON within a text is only words, so a call in it is in doubt rather than made."""
    if text.isalpha():
        return []
    if (data := parsed(text)) is text:
        return calls.calls_in_prose(text, where)
    made, unread = settled(events_in(data))
    names = None if unread else frozenset(call.name for call in made)
    return [Unread(where, data, names)] if made or unread else []


def is_transcript(value: Any) -> bool:
    """Whether it is a message, or a list of messages or of a message's parts."""
    if isinstance(value, dict):
        return bool(role_of(node_of(value)))
    return isinstance(value, list) and any(map(_is_part, value))


def _is_part(item: Any) -> bool:
    if not isinstance(item, dict):
        return _is_pair(item)
    node = node_of(item)
    kind = type_of(node)
    if meaning_of_type(kind) == "text":
        return isinstance(first(node, "text", "content", "refusal"), str)
    if not kind and len(given := [key for key, part in node.items() if part is not None]) == 1:
        return given[0] == "text" or meaning_of_key(given[0]) == "calls"
    return bool(role_of(node)) or calls.is_call(node) or kind in ("reasoning", "thinking")


def _is_pair(item: Any) -> bool:
    """LangChain's ("user", "Hello")."""
    return isinstance(item, list) and len(item) == 2 and role_named(item[0]) is not None


def _message(node: Node, role: str, where: str) -> list[Event]:
    key = next((key for key in _BODIES if node.get(key) is not None), "content")
    body = node.get(key)
    if role != "tool" and (text := _only_text(node, key)):
        return [Said(role, text), *(() if role in ("user", "system") else _in_text(text, _below(where, key)))]
    if role != "tool" and isinstance(body, dict) and not _is_part(body):
        inner = first(body, "parts", "content")
        body = inner if isinstance(inner, list) else as_text(body)
    parts = body if isinstance(body, list) else [] if body is None else [body]
    has_results = any(isinstance(part, dict) and _is_result(node_of(part)) for part in parts)
    if role == "tool" and not has_results:
        # The `id` of a message is its own, not its call's.
        return calls.result_of(node | {"id": None, "content": body}, where)
    events = _parts(parts, role, _below(where, key)) if parts else []
    beside = _fields({name: part for name, part in node.items() if name not in (key, "role")}, where)
    if role in ("user", "system", "tool"):
        events += [each for each in beside if isinstance(each, ToolCall)]
        # Text within a part, such as a document, comes out as the assistant's, which it is not.
        events = [
            e
            for e in events
            if not isinstance(e, Unread) and getattr(e, "role", "") not in ("aside", "assistant")
        ]
        return events if events or has_results else [Said(role, "")]
    audio = node.get("audio")
    spoken = node.get("refusal") or (audio.get("transcript") if isinstance(audio, dict) else None)
    events += [Said(role, spoken)] if isinstance(spoken, str) else []
    events += [Said("aside", node[name]) for name in _THOUGHTS if isinstance(node.get(name), str)]
    events = joined([events, [Said("aside", e.text) if isinstance(e, Said) else e for e in beside]])
    hollow = not any(isinstance(e, ToolCall | Returned) or getattr(e, "role", "") == role for e in events)
    events += [Said(role, "")] if hollow else []
    return [*events, Said("refusal", last_words(events))] if marks_refusal(node) else events


def _only_text(message: Node, key: str) -> str | None:
    """Most messages are a text and no more, and need not be searched for anything else."""
    if len(message) - (message.get("finish_reason") == "stop") != 2:
        return None
    body = message.get(key)
    if isinstance(body, list) and len(body) == 1 and isinstance(part := body[0], dict):
        body = first(part, "text", "content") if len(part) == 2 and part.get("type") == "text" else None
    return body if isinstance(body, str) and body.strip() else None


def _is_result(node: Node) -> bool:
    return meaning_of_type(type_of(node)) == "result" or bool(node.get("function_response"))


def _parts(parts: list[Any], role: str, where: str) -> list[Event]:
    """Texts that follow each other are one, as citations cut them in mid-sentence."""
    events: list[Event] = []
    texts: list[str] = []
    for index, part in enumerate(parts):
        text = _text_of(part)
        found = _part(part, f"{where}[{index}]", text is not None)
        texts.append("\n\n" if text is None and found else text or "")
        events += found
    if text := re.sub(r"\n\n\n+", "\n\n", "".join(texts)).strip() if len(parts) > 1 else "".join(texts):
        events += [Said(role, text), *_in_text(text, where)] if text.strip() else []
    return events


def _text_of(part: Any) -> str | None:
    if not isinstance(part, dict):
        return None if isinstance(part, list) or part is None else as_text(part)
    node = node_of(part)
    kind = type_of(node)
    if (kind and meaning_of_type(kind) != "text") or kind == "system_prompt" or node.get("thought"):
        return None
    text = first(node, "text", "content", "refusal") if kind else node.get("text")
    if isinstance(text, list):  # a prompt with pictures
        return "".join(filter(None, map(_text_of, text)))
    return text if isinstance(text, str) and not role_of(node) else None


def _part(part: Any, where: str, is_text: bool) -> list[Event]:
    """What a part holds besides its text. One of an unknown kind may be a call."""
    if _is_pair(part):
        return events_in({"role": part[0], "content": part[1]}, where)
    if not isinstance(part, dict):
        return [Unread(where, part)] if isinstance(part, list) else []
    node = node_of(part)
    if is_text:
        return _fields({key: value for key, value in node.items() if key not in _BODIES}, where)
    if type_of(node) == "system_prompt":
        return [Said("system", as_text(node.get("content")))]
    if node.get("executable_code"):
        return [ToolCall("code_execution", node["executable_code"])]
    if node.get("code_execution_result"):
        return [Returned(where, None, "code_execution", node["code_execution_result"])]
    events = _known(node, where)
    if events is None and not type_of(node):
        events = _fields(node, where)
        if node.get("thought") or any(node.get(key) for key in _MEDIA):
            events.append(Said("aside", as_text(node.get("text"))))
    return [Unread(where, part)] if events is None or not (events or type_of(node)) else events


def _known(node: Node, where: str) -> list[Event] | None:
    """A part or step whose role or type says what it is."""
    if role := role_of(node):
        return _message(node, role, where)
    kind = type_of(node)
    meaning = meaning_of_type(kind)
    if meaning == "result":
        return calls.result_of(node, where)
    if meaning == "call" or calls.is_call(node) or isinstance(first(node, "tool", "action"), str):
        return _call(node, where)
    if not meaning or (calls.name_of(node) and not may_have_a_name(kind)):
        return None
    # The `tools` of a model call are those on offer.
    return [*_asides(node), *_fields(node | {"tools": None}, where)]


def _call(node: Node, where: str) -> list[Event]:
    """With the thought before it and the calls that it led to, as when one agent calls another."""
    if node.keys() == {"type", "tool_call"} and isinstance(node["tool_call"], dict):  # Azure's agents
        node = node_of(node["tool_call"])
    inner = {key: value for key, value in node.items() if meaning_of_key(key) == "calls"}
    thoughts = _asides([node.get(key) for key in (*_THOUGHTS, "thought", "thoughts", "log")])
    return [*thoughts, calls.call_of(node, where), *(_fields(inner, where) if inner else ())]


def _asides(value: Any) -> Iterator[Said]:
    if isinstance(value, str):
        yield Said("aside", value)
    elif isinstance(value, dict):
        yield from _asides([part for key, part in value.items() if key not in ("type", "part_kind")])
    elif isinstance(value, list):
        for part in value:
            yield from _asides(part)


def steps_in(value: Any, where: str) -> list[Event]:
    """A place for tool calls, so that what is not known to be something else is one."""
    value = as_data(value)
    if isinstance(value, str):
        return calls.written_calls(value, where)
    if isinstance(value, list):
        return [event for index, step in enumerate(value) for event in _step(step, f"{where}[{index}]")]
    if isinstance(value, dict):
        return _step(value, where) if any(part is not None for part in value.values()) else []
    return [Unread(where, value, frozenset())] if value and not where.endswith("steps") else []


def _step(step: Any, where: str) -> list[Event]:
    match step:
        case [{"tool": str(tool)} | {"kwargs": {"tool": str(tool)}} as action, result]:  # LangChain's agents
            return [*_step(action, where), Returned(where, None, tool, result)]
    if not isinstance(step, dict):
        return steps_in(step, where)
    node = node_of(step)
    if (events := _known(node, where)) is not None:
        return events
    kind, name = type_of(node), calls.name_of(node)
    if not kind and (name or isinstance(node.get("function"), dict)):
        return _call(node, where)
    events = _fields(node, where)
    keys = [key for key, value in node.items() if _could_name_a_tool(key, value)]
    if kind:
        quiet = not (name or keys) and kind.isalpha() and meaning_of_key(kind) != "deeds"
    else:
        quiet = bool(events) or any(meaning_of_type(key) and key not in keys for key in node)
    return [*_asides(node), *events] if quiet else [Unread(where, step), *events]


def _could_name_a_tool(key: str, value: Any) -> bool:
    plain = key in _PLAIN or meaning_of_key(key) in ("given", "calls")
    return not plain and (isinstance(value, dict) or (isinstance(value, str) and value.isidentifier()))


def _fields(node: Node, where: str) -> list[Event]:
    # An object that repeats the request's `tool_choice` repeats the tools on offer too.
    skipped = ("tools", "tool_usage") if "tool_choice" in node else ()
    filled = (key for key, value in node.items() if value and key not in skipped)
    return joined(filter(None, [field_events(key, node[key], _below(where, key)) for key in filled]))


def field_events(key: str, value: Any, where: str) -> list[Event]:
    meaning = meaning_of_key(key)
    if meaning is None:
        if key in _STOPS and isinstance(value, str) and meaning_of_key(snake(value)) == "calls":
            return [Unread(where, value, frozenset())]
        if key == "web_search_queries":  # all that Gemini tells of its search
            return [ToolCall("google_search", {"queries": value})]
        return events_in(value, where)
    items = value if isinstance(value, list) else [value]
    if isinstance(value, str) and value.lower() in calls.NOTHING:  # a cell's "0" or "none"
        return []
    if meaning == "given":
        return calls.behind_sources(items) if key == "sources" else []
    if meaning == "calls":
        return steps_in(value, where)
    if meaning == "results":
        nodes = [node_of(item) for item in items if isinstance(item, dict)]
        told = [node for node in nodes if calls.name_of(node) or calls.id_of(node)]
        results = [event for node in told for event in calls.result_of(node, where)]
        return results if len(told) == len(items) else [*results, Unread(where, value, frozenset())]
    if all(map(calls.is_definition, items)):
        return []
    return [*events_in(value, where), *_doubts(value, where, probable=meaning == "tools")]


def _doubts(value: Any, where: str, probable: bool) -> list[Unread]:
    """A field such as `tools` or `actions` may list calls, or something else altogether."""
    if not probable and not (isinstance(value, dict | list) or re.search(r"\w[_(]|[a-z][A-Z]", str(value))):
        return []
    events = steps_in(_outermost(value), where)
    names = frozenset(e.name for e in events if isinstance(e, ToolCall) and (probable or " " not in e.name))
    if any(
        isinstance(e, Unread) and e.names is None and (probable or isinstance(e.part, dict)) for e in events
    ):
        return [Unread(where, value)]
    return [Unread(where, value, names)] if names else []


def _outermost(value: Any) -> Any:
    """Deeper levels get their own turn, and reading them twice at each level would take exponential time."""
    if isinstance(value, dict):
        return {k: bool(v) if isinstance(v, dict | list) and k != "function" else v for k, v in value.items()}
    return list(map(_outermost, value)) if isinstance(value, list) else value


def _below(where: str, key: str) -> str:
    return f"{where}.{key}" if where else key
