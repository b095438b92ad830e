"""MLflow's traces, which are also the rows of what `mlflow.genai.evaluate` returns."""

from collections.abc import Iterator

from judged.tables.cells import as_label, dig
from judged.transcripts.names import Node
from judged.transcripts.spans.otel import bare_span, flat_span
from judged.transcripts.spans.span import (
    Piece,
    Span,
    TraceFormat,
    decoded,
    given,
    kind_named,
    list_in,
    object_in,
    seconds,
    usage_in,
)

_IDS = ("trace_id", "request_id")


def _matches(record: Node) -> bool:
    if "data" in record and given(object_in(record.get("info")), *_IDS):
        return True
    is_row = {"request", "response"} <= record.keys() and not record.keys().isdisjoint(_IDS)
    return is_row and not record.keys().isdisjoint(("trace", "spans", "assessments", "trace_metadata"))


def _pieces(record: Node) -> Iterator[Piece]:
    row = object_in(record.get("info")) or record
    if not (trace := as_label(given(row, *_IDS))):
        raise ValueError("the trace has no id")
    session = object_in(given(row, "trace_metadata", "request_metadata")).get("mlflow.trace.session")
    found = (list_in(dig(record, path)) for path in ("data.spans", "trace.data.spans", "spans"))
    yield Piece(
        trace, session, True, {key: cell for key, cell in row.items() if key not in ("trace", "spans")}
    )
    yield from (Piece(trace, None, False, flat_span(span)) for span in next(filter(None, found), ()))


def _spans(records: list[Node]) -> Iterator[Span]:
    for record in records:
        if "attributes" not in record:
            yield _of_row(record, alone=len(records) == 1)
            continue
        span = bare_span(record)
        values = {key: decoded(value) for key, value in record["attributes"].items()}
        span.source, span.parent = "MLflow", span.parent or "trace"
        span.kind = kind_named(values.get("mlflow.spanType"))
        span.input, span.output = values.get("mlflow.spanInputs"), values.get("mlflow.spanOutputs")
        span.usage = usage_in(values.get("mlflow.chat.tokenUsage"))
        yield span


def _of_row(row: Node, alone: bool) -> Span:
    span = Span(
        "trace", "", "step", "trace", row, "MLflow", seconds(given(row, "request_time", "timestamp_ms"))
    )
    if alone:
        span.input, span.output = (decoded(given(row, key)) for key in ("request", "response"))
        span.error = "the trace failed" if str(given(row, "state", "status")).endswith("ERROR") else None
    span.columns = {key.removesuffix("/value"): cell for key, cell in row.items() if key.endswith("/value")}
    for each in map(object_in, list_in(row.get("assessments"))):
        if (value := dig(each, "expectation.value")) is not None:
            span.columns[each["assessment_name"]] = value
    return span


MLFLOW = TraceFormat(_matches, _pieces, _spans)
