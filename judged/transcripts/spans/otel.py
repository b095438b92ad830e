"""OpenTelemetry spans: OTLP JSON, the SDK's own JSON, and the tables and JSON that Phoenix exports."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from judged.tables.cells import as_label
from judged.tables.columns import field_of
from judged.transcripts.names import Node
from judged.transcripts.spans.genai import GENAI
from judged.transcripts.spans.langfuse import LANGFUSE_ATTRIBUTES
from judged.transcripts.spans.openinference import KIND, OPENINFERENCE
from judged.transcripts.spans.span import Piece, Span, TraceFormat, given, list_in, object_in, seconds
from judged.transcripts.spans.vercel import VERCEL

CONVENTIONS = (OPENINFERENCE, LANGFUSE_ATTRIBUTES, VERCEL, GENAI)
"""A span is read by the first that it follows."""

_REQUESTS = ("resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "scopeLogs", "scope_logs")
WRAPPERS = frozenset([*_REQUESTS, *_SCOPES, "spans", "logRecords", "log_records"])
"""The lists that lead from a request to its spans."""

_SESSIONS = tuple(key for convention in CONVENTIONS for key in convention.sessions)
_TRACE = ("traceId", "trace_id", "context.trace_id")
_SPAN = ("spanId", "span_id", "context.span_id")
_PARENT = ("parentSpanId", "parent_id", "parent_span_id", "parentId")
_START = ("startTimeUnixNano", "start_time", "start_time_unix_nano", "startTime")
_END = ("endTimeUnixNano", "end_time", "end_time_unix_nano", "endTime")
_ERROR = (2, "ERROR", "STATUS_CODE_ERROR")


def _matches(record: Node) -> bool:
    if not record.keys().isdisjoint((*_REQUESTS, *_SCOPES)):
        return True
    identified = given(object_in(record.get("context")), *_TRACE) or not record.keys().isdisjoint(_TRACE)
    has_attributes = any(key.partition(".")[0] == "attributes" for key in record)
    return bool(identified) and has_attributes and "answer" not in map(field_of, record)


def _pieces(record: Node) -> Iterator[Piece]:
    if keys := WRAPPERS.intersection(record):
        for key in sorted(keys - {"resourceMetrics"}):
            for item in record[key]:
                yield from _pieces(item)
        return
    span = flat_span(record)
    attributes = span["attributes"]
    if trace := given(span, *_TRACE):
        yield Piece(str(trace), given(attributes, *_SESSIONS), not given(span, *_PARENT), span)
    elif record.keys().isdisjoint(("body", "resource", "scope")):  # a log line or an empty batch has none
        raise ValueError("the span has no trace id")


def flat_span(record: Node) -> Node:
    """With its ids at the top, and its attributes as one object with dotted keys."""
    if "attributes" not in record:
        span = {key: cell for key, cell in record.items() if cell is not None and cell != ""}
        names = [key for key in span if key.startswith("attributes.")]
        span["attributes"] = {key[11:]: span.pop(key) for key in names}
    else:
        span = record | {"attributes": _attributes(record["attributes"])}
    if context := span.get("context"):
        span |= object_in(context)
    if kind := span.get("span_kind"):  # Phoenix moves it out of the attributes
        span["attributes"] |= {KIND: kind} if kind != "UNKNOWN" else {}
    return span


def _attributes(attributes: Any) -> Node:
    if isinstance(attributes, list):
        return {each["key"]: _value(each.get("value")) for each in attributes}
    attributes = object_in(attributes)
    return dict(_dotted(attributes, "")) if dict in map(type, attributes.values()) else attributes


def _dotted(node: Node, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in node.items():
        if isinstance(value, dict) and key not in ("metadata", "value") and "." not in key:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _value(value: Node | None) -> Any:
    """OTLP wraps each value in an object whose key is its type."""
    for kind, inner in (value or {}).items():
        if isinstance(inner, dict):
            items = inner.get("values") or []
            return list(map(_value, items)) if kind.startswith("array") else _attributes(items)
        if inner is not None:
            return int(inner) if kind[0] == "i" else inner
    return None


def _spans(records: list[Node]) -> Iterator[Span]:
    logged: dict[str, list[Node]] = defaultdict(list)
    for record in filter(_is_log, records):
        logged[given(record, *_SPAN)].append(record | {"body": _value(record.get("body"))})
    for record in records:
        if not _is_log(record):
            span = bare_span(record)
            attributes = record["attributes"]
            for convention in CONVENTIONS:
                if not attributes.keys().isdisjoint(convention.marks):
                    span.source = convention.name
                    events = list(map(_event, [*list_in(record.get("events")), *logged.get(span.id, ())]))
                    convention.fill(span, attributes, events)
                    break
            yield span


def _is_log(record: Node) -> bool:
    return "name" not in record and not record.keys().isdisjoint(("body", "eventName", "event_name"))


def _event(event: Node) -> Node:
    attributes = _attributes(event.get("attributes"))
    name = given(event, "name", "eventName", "event_name") or attributes.get("event.name")
    return {"name": name, "attributes": attributes, "body": event.get("body")}


def bare_span(record: Node) -> Span:
    """All that does not depend on a convention."""
    span = Span(
        as_label(given(record, *_SPAN)),
        as_label(given(record, *_PARENT)),
        "plain",
        str(record.get("name") or ""),
        record,
        start=seconds(given(record, *_START)),
        end=seconds(given(record, *_END)),
    )
    status = object_in(record.get("status")) or record
    if given(status, "code", "status_code", "status.status_code", "status.code") in _ERROR:
        cause = given(status, "message", "description", "status_message", "status.description")
        raised = (
            _event(each)["attributes"].get("exception.message") for each in list_in(record.get("events"))
        )
        span.error = str(next(filter(None, raised), cause) or f"the span '{span.name}' failed")
    if not span.parent and (user := record["attributes"].get("user.id")):
        span.columns["user_id"] = user
    return span


OTEL = TraceFormat(_matches, _pieces, _spans)
