"""LangSmith runs, as its SDK lists them and as its exports hold them."""

from collections.abc import Iterator

from judged.tables.cells import as_data, as_label, as_text, dig
from judged.transcripts.names import Node
from judged.transcripts.spans.span import (
    Piece,
    Span,
    TraceFormat,
    given,
    kind_named,
    list_in,
    object_in,
    seconds,
    usage_in,
)

_USAGES = (
    "extra.metadata.usage_metadata",
    "outputs.usage_metadata",
    "outputs.usage",
    "outputs.llm_output.token_usage",
)


def _matches(record: Node) -> bool:
    return "run_type" in record and not record.keys().isdisjoint(("inputs", "trace_id", "dotted_order"))


def _pieces(run: Node, trace: str = "", parent: object = None) -> Iterator[Piece]:
    parent = run.get("parent_run_id") or parent
    ancestors = list_in(run.get("parent_run_ids"))
    trace = trace or as_label(run.get("trace_id") or (ancestors and ancestors[0]) or parent or run.get("id"))
    if not trace or "run_type" not in run:
        raise ValueError("the run has no id, or no run_type")
    # The run's own `session_id` is its project.
    session = given(_metadata(run), "session_id", "thread_id", "conversation_id")
    yield Piece(trace, session, not parent, run | {"child_runs": None, "parent_run_id": parent})
    for child in list_in(run.get("child_runs")):
        yield from _pieces(child, trace, run.get("id"))


def _metadata(run: Node) -> Node:
    return object_in(object_in(run.get("extra")).get("metadata") or run.get("metadata"))


def _spans(runs: list[Node]) -> Iterator[Span]:
    for run in runs:
        span = Span(
            as_label(run.get("id")),
            as_label(run.get("parent_run_id")),
            kind_named(run["run_type"]),
            as_text(run.get("name")),
            run,
            "LangSmith",
            seconds(run.get("start_time")),
            seconds(run.get("end_time")),
            as_data(run.get("inputs")) or None,
            as_data(run.get("outputs")) or None,
            run.get("error") or None,
            call_id=object_in(run.get("extra")).get("tool_call_id"),
        )
        if span.kind == "model":
            usages = (usage_in(dig(run, path)) for path in _USAGES)
            span.usage = usage_in(run, run.get("total_cost")) or next(filter(None, usages), None)
        if not span.parent:
            span.tags = list_in(run.get("tags"))
            # The SDK adds settings of its own, in capitals.
            span.columns["metadata"] = {
                key: each for key, each in _metadata(run).items() if not key.isupper()
            }
        yield span


LANGSMITH = TraceFormat(_matches, _pieces, _spans)
