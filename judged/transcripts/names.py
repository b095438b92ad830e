"""What the name of a key, a role or a type says of its value.

Names are taken apart into words, so that `toolCalls`, `tool_calls` and `Tools Used` need no entry each.
"""

import re
from functools import lru_cache
from typing import Any, Literal

Node = dict[str, Any]
"""An object whose keys are in snake case."""

_ROLES = {
    **dict.fromkeys(["user", "human", "customer"], "user"),
    **dict.fromkeys(["assistant", "ai", "model", "bot", "chatbot", "agent", "gpt"], "assistant"),
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["tool", "function"], "tool"),
}
_BODIES = {"content", "parts", "text", "value", "message", "tool_calls", "function_call", "refusal"}
_OWN_ANSWERS = ("answer", "response", "reply")

_TOOLS = {"tool", "tools", "ابزار", "ابزارها", "ابزارهای"}
_TOOL = _TOOLS | {"function", "functions", "mcp"}
_USE = {"call", "calls", "called", "use", "uses", "used", "invocation", "invocations", "invoked", "executed"}
_OUTCOME = {"result", "results", "return", "output", "outputs", "response", "responses", "count", "num"}
_DEED = _USE | {
    "action",
    "actions",
    "step",
    "steps",
    "function",
    "functions",
    "trajectory",
    "trace",
    "events",
}
_NOT_DONE = {"plan", "choice", "available", "allowed", "definitions", "schema", "schemas", "config"}
_NOT_DONE |= {"max", "parallel", "expected", "reference", "suggested", "next", "id", "ids"}
_PASSAGES = {"context", "contexts", "source", "sources", "documents", "docs", "passages", "chunks"}
_PASSAGES |= {"retrieved", "retrieval", "evidence", "citations", "references", "hits"}
_ASKED = {"question", "query", "input", "prompt", "instructions"}

_TEXT_TYPES = {"text", "output_text", "input_text", "refusal", "user_prompt", "system_prompt"}
_MODEL = {"model", "llm"}
_NO_TOOL = _MODEL | {"list", "availability", "additional"}
_QUIET = _NO_TOOL | {"thought", "thinking", "reasoning", "plan", "text", "message", "answer", "observation"}
_QUIET |= {"image", "audio", "video", "speech", "file", "document", "upload", "citation", "compaction"}
_QUIET |= {"prompt", "instruction", "retry", "reminder"}


@lru_cache(maxsize=4096)
def snake(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=tool)(?=call|use)", "_", name)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def node_of(value: dict[str, Any]) -> Node:
    node = {snake(key): part for key, part in value.items()}
    if len(node) < len(value):  # two spellings of one key, and neither may hide the other
        node = {snake(key): part for key, part in value.items() if part} | {
            f"{snake(key)} {index}": part
            for index, (key, part) in enumerate(value.items())
            if part and part is not node[snake(key)]
        }
    # LangChain's `dumpd` and `messages_to_dict` wrap a message.
    inner = node.get("kwargs" if "lc" in node else "data") if "type" in node else None
    if isinstance(inner, dict) and ("lc" in node or inner.get("type") == node["type"]):
        return node_of(inner)
    return node


def first(node: Node, *keys: str) -> Any:
    for key in keys:
        if (value := node.get(key)) is not None:
            return value
    return None


def role_named(name: object) -> str | None:
    return _ROLES.get(snake(name).partition("_message")[0]) if isinstance(name, str) else None


def role_of(node: Node) -> str | None:
    """`user`, `assistant`, `system` or `tool`, if this is a message; `other` for a role that is unknown."""
    if _BODIES.isdisjoint(node) or str in map(type, map(node.get, _OWN_ANSWERS)):
        return None
    if "parts" in node and node.get("kind") in ("request", "response"):  # pydantic-ai
        return "user" if node["kind"] == "request" else "assistant"
    if role := role_named(first(node, "role", "from", "speaker", "sender")):
        return role
    if "content" not in node:
        return None
    return "other" if node.get("role") else role_named(node.get("type"))


def marks_refusal(message: Node) -> bool:
    """OpenAI has a field and a part for it, Anthropic a reason for stopping, and LangChain wraps both."""
    content = message.get("content")
    inner = [message.get("additional_kwargs"), message.get("response_metadata")]
    parts = [message, *inner, *(content if isinstance(content, list) else ())]
    return any(isinstance(p, dict) and (p.get("refusal") or p.get("stop_reason") == "refusal") for p in parts)


def names_the_answer(key: str) -> bool:
    """`bot_response` and `replyText` do; `response_id`, `user_reply` and `expected_answer` do not."""
    *before, last = re.sub(r"_(text|message|content)$", "", snake(key)).split("_")
    return last in (*_OWN_ANSWERS, "پاسخ", "جواب") and all(
        word in ("final", "generated", "llm", "chat") or role_named(word) == "assistant" for word in before
    )


def type_of(node: Node) -> str:
    name = first(node, "part_kind", "type", "kind")
    return snake(name) if isinstance(name, str) else ""


@lru_cache(maxsize=4096)
def meaning_of_type(name: str) -> Literal["text", "result", "call", "quiet"] | None:
    """A quiet part is neither the answer nor a call: a thought, a picture, a request to the model."""
    words = name.split("_")
    if name in _TEXT_TYPES:
        return "text"
    if names_a_tool(name) or "call" in words:
        if not _NO_TOOL.isdisjoint(words) and not (names_a_tool(name) and _USE.intersection(words)):
            return "quiet"
        return "result" if words[-1] in _OUTCOME else "call"
    return None if _QUIET.isdisjoint(words) else "quiet"


def may_have_a_name(quiet_type: str) -> bool:
    """A `file` or a `model_call` is named without being a tool; a named `file_operation` may be one."""
    return "_" not in quiet_type or not _MODEL.isdisjoint(quiet_type.split("_"))


@lru_cache(maxsize=4096)
def names_a_tool(name: str) -> bool:
    return not _TOOL.isdisjoint(name.split("_"))


@lru_cache(maxsize=4096)
def meaning_of_key(key: str) -> Literal["calls", "results", "tools", "deeds", "given"] | None:
    """`tools` are probably calls and `deeds` possibly; what was `given` to the assistant holds none."""
    name = snake(key.partition(" ")[0] if key[-1:].isdigit() else key)
    words = name.split("_")
    if name in ("steps", "intermediate_steps"):
        return "calls"
    about_input = name in _ASKED or "usage" in words or (words[-1] in _PASSAGES and name.endswith("s"))
    about_input |= words[1:] == ["used"] and words[0] in _PASSAGES | _ASKED | _MODEL
    if _NOT_DONE.intersection(words) or (about_input and not names_a_tool(name)):
        return "given"
    if names_a_tool(name) and not _OUTCOME.isdisjoint(words):
        return "results"
    if names_a_tool(name) and not _USE.isdisjoint(words):
        return "calls"
    if _TOOLS.intersection(words) or name == "function":
        return "tools"
    return "deeds" if words[-1] in _DEED or words[0] == "actions" else None


def speaks_of_calls(key: str) -> bool:
    return meaning_of_key(key) not in (None, "given")


@lru_cache(maxsize=4096)
def is_own_words(key: str) -> bool:
    """Whether a field of a structured reply is the target's own, and no passage, question or call."""
    name = snake(key)
    echoes = name in _ASKED or not _PASSAGES.isdisjoint(name.split("_")) or name.endswith("history")
    return not echoes and meaning_of_key(key) not in ("calls", "results")
