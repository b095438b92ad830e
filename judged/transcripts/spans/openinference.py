"""OpenInference, the convention of Arize Phoenix."""

from typing import Any

from judged.transcripts.names import Node
from judged.transcripts.spans.attributes import Convention, in_order, listed
from judged.transcripts.spans.span import Span, given, kind_named, list_in, object_in, usage_of

KIND = "openinference.span.kind"
_HIDDEN = "__REDACTED__"


def _fill(span: Span, attributes: Node, events: list[Node]) -> None:
    span.kind = kind_named(attributes.get(KIND, "llm"))
    span.input, span.output = (_shown(attributes.get(key)) for key in ("input.value", "output.value"))
    span.tags = list_in(attributes.get("tag.tags"))
    if span.kind == "model":
        span.input = _messages(attributes, "llm.input_messages") or span.input
        span.output = _messages(attributes, "llm.output_messages") or span.output
        counts = map(attributes.get, ("llm.token_count.prompt", "llm.token_count.completion"))
        span.usage = usage_of(next(counts), next(counts), attributes.get("llm.cost.total"))
    elif span.kind == "tool":
        span.name = attributes.get("tool.name") or span.name
        span.call_id = given(attributes, "tool.id", "tool_call.id")
    elif span.kind == "retriever":
        found = listed(attributes, "retrieval.documents") or listed(attributes, "reranker.output_documents")
        span.output = [_shown(each.get("document", each).get("content")) for each in found] or span.output
    if not span.parent:
        span.columns["metadata"] = object_in(attributes.get("metadata"))


def _shown(value: Any) -> Any:
    return None if value == _HIDDEN else value


def _messages(attributes: Node, name: str) -> list[Node]:
    """As OpenAI writes them."""
    return [_message(each.get("message", each)) for each in listed(attributes, name)]


def _message(message: Node) -> Node:
    if parts := message.pop("contents", None):
        parts = [part.get("message_content", part) for part in in_order(parts)]
        texts = [_shown(part.get("text")) for part in parts if part.get("type", "text") == "text"]
        message["content"] = "\n".join(filter(None, texts)) or message.get("content")
    message["content"] = _shown(message.get("content"))
    if calls := message.get("tool_calls"):
        message["tool_calls"] = [call.get("tool_call", call) for call in in_order(calls)]
    if name := message.pop("function_call_name", None):
        message["function_call"] = {
            "name": name,
            "arguments": message.pop("function_call_arguments_json", None),
        }
    message.setdefault("role", "tool" if "tool_call_id" in message else "assistant")
    return message


OPENINFERENCE = Convention(
    "OpenInference",
    marks=(KIND, "llm.input_messages", "llm.input_messages.0.message.role"),
    sessions=("session.id",),
    fill=_fill,
)
