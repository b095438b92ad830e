"""The attributes that Vercel's AI SDK puts on its OpenTelemetry spans."""

from judged.transcripts.data import parsed
from judged.transcripts.names import Node
from judged.transcripts.spans.attributes import Convention
from judged.transcripts.spans.span import Span, given, usage_of


def _fill(span: Span, attributes: Node, events: list[Node]) -> None:
    operation = attributes["ai.operationId"]
    text = given(attributes, "ai.response.text", "ai.response.object")
    if operation == "ai.toolCall":
        span.kind, span.name = "tool", attributes.get("ai.toolCall.name", span.name)
        span.call_id = attributes.get("ai.toolCall.id")
        span.input = given(attributes, "ai.toolCall.args", "ai.toolCall.input")
        span.output = given(attributes, "ai.toolCall.result", "ai.toolCall.output")
    elif operation.endswith((".doGenerate", ".doStream")):
        span.kind, span.input = "model", attributes.get("ai.prompt.messages")
        calls = parsed(attributes.get("ai.response.toolCalls"))
        span.output = [{"role": "assistant", "content": text, "tool_calls": calls}] if text or calls else None
        span.usage = usage_of(
            *(attributes.get(f"gen_ai.usage.{side}_tokens") for side in ("input", "output"))
        )
    else:
        span.kind = "aside" if operation.startswith("ai.embed") else "step"
        span.input, span.output = attributes.get("ai.prompt"), text


VERCEL = Convention(
    "Vercel AI SDK", marks=("ai.operationId",), sessions=("ai.telemetry.metadata.sessionId",), fill=_fill
)
