"""Langfuse: traces with or without their observations, observations alone, and the SDK's own spans."""

from collections.abc import Iterator
from typing import Any

from judged.tables.cells import as_label, as_text
from judged.tables.columns import REPLY_KEYS, field_of, is_known
from judged.transcripts.names import Node, snake, speaks_of_calls
from judged.transcripts.spans.attributes import Convention
from judged.transcripts.spans.span import (
    Piece,
    Span,
    TraceFormat,
    decoded,
    given,
    kind_named,
    list_in,
    seconds,
    usage_in,
)

_NAME = "Langfuse"
_OF_TRACES = {"observations", "html_path", "bookmarked"}
_READ = {"id", "input", "output", "tags", "observations", "trace_id", "session_id"}


def _matches(record: Node) -> bool:
    keys = set(map(snake, record))
    if "trace" in keys and "observations" in keys:
        return True
    if any(field_of(key) in ("question", "answer") for key in keys - {"input", "output"}):
        return False
    if {"id", "trace_id", "type", "start_time"} <= keys:
        return True
    if not {"id", "input", "output"} <= keys:
        return False
    if keys & _OF_TRACES or as_text(record.get("id")).startswith('"'):
        return True
    # With fewer columns it may be anybody's table, whose other columns must keep their meaning.
    is_table = any(
        is_known(key) or key in REPLY_KEYS or speaks_of_calls(key)
        for key in keys - _READ - {"name", "metadata"}
    )
    return not is_table and ({"name", "tags", "metadata"} <= keys or {"sessionId", "userId"} <= record.keys())


def _pieces(record: Node) -> Iterator[Piece]:
    record = {key: _text(cell) for key, cell in record.items()}
    if isinstance(record.get("trace"), dict):  # the download of a single trace
        record = record["trace"] | {"observations": record.get("observations")}
    observations = list_in(record.get("observations"))
    is_trace = "type" not in record
    trace = as_label(record.get("id") if is_trace else given(record, "traceId", "trace_id"))
    if not trace:
        raise ValueError("the record has no trace id")
    session = given(record, "sessionId", "session_id")
    yield Piece(trace, session, is_trace, record | {"observations": None})
    # Some lists hold only the ids of the observations.
    yield from (Piece(trace, None, False, each) for each in observations if isinstance(each, dict))


def _spans(records: list[Node]) -> Iterator[Span]:
    for index, record in enumerate(records):
        node = {snake(key): value for key, value in record.items()}
        span = Span(
            as_label(node.get("id")) or str(index), "trace", "step", as_text(node.get("name")), record
        )
        span.source = _NAME
        span.input, span.output = (_text(node.get(key)) for key in ("input", "output"))
        span.start = seconds(given(node, "start_time", "timestamp"))
        span.tags = list_in(given(node, "tags", "trace_tags"))
        if "type" in node:
            _fill_observation(span, node)
        else:
            span.id, span.parent = "trace", ""
            if node.get("latency"):
                span.end = (span.start or 0) + float(node["latency"])
            span.columns = {
                key: cell
                for key, cell in record.items()
                if snake(key) not in _READ and cell not in (None, "")
            }
        yield span


def _text(value: Any) -> Any:
    """An input or an output is stored as JSON, and a CSV file has every cell as JSON once more."""
    value = decoded(value) if isinstance(value, str) and (value[:1] == '"' or value == "null") else value
    return None if value == "" else value


def _fill_observation(span: Span, node: Node) -> None:
    span.kind = kind_named(node["type"])
    span.parent = as_label(node.get("parent_observation_id")) or "trace"
    span.end = seconds(node.get("end_time"))
    if node.get("level") == "ERROR":
        span.error = node.get("status_message") or f"the observation '{span.name}' failed"
    if span.kind == "model":
        cost = given(node, "total_cost", "calculated_total_cost")
        counts = {"input": given(node, "prompt_tokens", "input_usage")}
        counts["output"] = given(node, "completion_tokens", "output_usage")
        span.usage = usage_in(node.get("usage_details") or node.get("usage") or counts, cost)


def _fill(span: Span, attributes: Node, events: list[Node]) -> None:
    span.kind = kind_named(attributes.get("langfuse.observation.type"))
    span.input, span.output = (
        _text(given(attributes, f"langfuse.trace.{key}", f"langfuse.observation.{key}"))
        for key in ("input", "output")
    )
    span.tags = list_in(attributes.get("langfuse.trace.tags"))
    span.usage = usage_in(attributes.get("langfuse.observation.usage_details"))


LANGFUSE = TraceFormat(_matches, _pieces, _spans)
LANGFUSE_ATTRIBUTES = Convention(
    _NAME, marks=("langfuse.observation.type",), sessions=("langfuse.session.id",), fill=_fill
)
