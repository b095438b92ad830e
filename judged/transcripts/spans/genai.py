"""OpenTelemetry's convention for generative AI, in each of the forms that it has had, and OpenLLMetry's."""

from typing import Any

from judged.transcripts.data import parsed
from judged.transcripts.names import Node
from judged.transcripts.spans.attributes import Convention, in_order, listed
from judged.transcripts.spans.span import Span, given, kind_named, list_in, object_in, usage_of

_KINDS = ("gen_ai.operation.name", "traceloop.span.kind", "langsmith.span.kind", "llm.request.type")
_MODELS = ("gen_ai.request.model", "gen_ai.input.messages", "gen_ai.prompt", "gen_ai.prompt.0.content")
_INPUTS = ("gen_ai.input.messages", "gen_ai.prompt", "traceloop.entity.input")
_OUTPUTS = ("gen_ai.output.messages", "gen_ai.completion", "traceloop.entity.output", "final_result")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "tool_arguments")
_RESULTS = ("gen_ai.tool.call.result", "tool_response")
_PROMPT_TOKENS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
_COMPLETION_TOKENS = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


def _fill(span: Span, attributes: Node, events: list[Node]) -> None:
    # Where texts are kept apart from spans, an event has the same attributes.
    for event in events:
        attributes = event["attributes"] | attributes
    tool = "tool" if "gen_ai.tool.name" in attributes else "llm"
    span.kind = kind_named(given(attributes, *_KINDS) or tool)
    span.input, span.output = given(attributes, *_INPUTS), given(attributes, *_OUTPUTS)
    if span.kind == "tool":
        span.name = given(attributes, "gen_ai.tool.name", "traceloop.entity.name") or span.name
        span.name = span.name.removeprefix("execute_tool ")
        span.call_id = given(attributes, "gen_ai.tool.call.id")
        span.input = given(attributes, *_ARGUMENTS, *_INPUTS)
        span.output = given(attributes, *_RESULTS, *_OUTPUTS)
    elif span.kind == "retriever":
        span.output = given(attributes, "gen_ai.retrieval.documents", *_OUTPUTS)
    else:
        events = [*events, *map(_as_event, list_in(attributes.get("events")))]
        sent, received = _in_events(events) if events else ([], [])
        span.input = span.input or sent or _numbered(attributes, "gen_ai.prompt") or None
        span.output = span.output or received or _numbered(attributes, "gen_ai.completion") or None
        system = attributes.get("gen_ai.system_instructions")
        if system and isinstance(messages := parsed(span.input), list):
            span.input = [{"role": "system", "content": parsed(system)}, *messages]
    if span.kind == "model":
        counts = given(attributes, *_PROMPT_TOKENS), given(attributes, *_COMPLETION_TOKENS)
        span.usage = usage_of(*counts, given(attributes, "operation.cost", "gen_ai.usage.cost"))


def _numbered(attributes: Node, name: str) -> list[Node]:
    """The oldest form: `gen_ai.prompt.0.role`, `gen_ai.prompt.0.content` and so on."""
    return [
        {"role": "assistant" if name.endswith("completion") else "user"}
        | message
        | {"content": _parts(message.get("content")), "tool_calls": in_order(message.get("tool_calls"))}
        for message in listed(attributes, name)
    ]


def _as_event(message: Node) -> Node:
    """pydantic-ai once kept its events in an attribute."""
    return {"name": message.get("event.name"), "body": message, "attributes": {}}


def _in_events(events: list[Node]) -> tuple[list[Node], list[Node]]:
    """The form in between: an event for each message that was sent, and one for each choice."""
    sent, received = [], []
    for event in events:
        attributes = event["attributes"]
        body = object_in(event.get("body") or attributes.get("gen_ai.event.content")) or attributes
        if event["name"] == "gen_ai.choice":
            received.append(_message(body.get("message", body), "assistant"))
        elif role := _ROLES.get(event["name"]):
            sent.append(_message(body.get("message", body), role))
    return sent, received


def _message(body: Any, role: str) -> Node:
    body = body if isinstance(body, dict) else {"content": body}
    message = {"role": role, "content": _parts(body.get("content")), "tool_calls": body.get("tool_calls")}
    return message | {"tool_call_id": given(body, "tool_call_id", "id")} if role == "tool" else message


def _parts(content: Any) -> Any:
    """An attribute cannot hold a list of objects, so a message's parts come as JSON text."""
    parts = parsed(content)
    are_parts = isinstance(parts, list) and all(isinstance(part, dict) for part in parts)
    return parts if are_parts and any("type" in part or "text" in part for part in parts) else content


GENAI = Convention(
    "OpenTelemetry GenAI",
    marks=(*_KINDS, *_MODELS, "gen_ai.system", "gen_ai.tool.name"),
    sessions=(
        "gen_ai.conversation.id",
        "gen_ai.thread.id",
        *(f"traceloop.association.properties.{name}_id" for name in ("session", "thread", "conversation")),
        *(f"langsmith.metadata.{name}_id" for name in ("session", "thread", "conversation")),
    ),
    fill=_fill,
)
