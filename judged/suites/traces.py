"""Traces as cases: one for each session, or for each trace that has none."""

from collections.abc import Mapping, Sequence
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.suites.sample import Sample
from judged.suites.table import row_cases
from judged.tables.columns import field_of, gate_of
from judged.tables.stream import Records
from judged.tables.values import Table, skipped
from judged.text.wording import count, listing
from judged.transcripts.spans.sessions import TURN_FIELDS, Conversation, Sessions
from judged.transcripts.spans.span import TraceFormat

_IN_MEMORY = 20_000_000
_OF_CASES = ("id", "reference", "contexts", "group", "tags", "regression", "answerable", "expect", "metadata")
_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


def trace_cases(
    name: str, format: TraceFormat, records: Records, mapping: Mapping[str, str], sample: Sample | None
) -> tuple[Table, list[dict[str, Any]]]:
    with SpooledTemporaryFile(_IN_MEMORY) as spool:
        sessions = Sessions(format, mapping, spool)
        sessions.gather(records)
        ids = sample.ranked(sessions.ids) if sample else sessions.ids
        read = filter(None, map(sessions.conversation, ids))
        found = {each.id: each for each in islice(read, sample and sample.size)}
    conversations = [found[id] for id in sessions.ids if id in found]
    replies = [turn["answer"] for each in conversations for turn in each.turns if "history" not in turn]
    _check(name, sessions, conversations, replies, mapping)

    read_as, fields = _read_as(sessions, conversations, replies)
    if sample and len(found) == sample.size:
        read_as = "; ".join([read_as, *sample.note(len(found), len(sessions.ids))])
    notes = (read_as, fields, *skipped("with no model, tool or agent in them", sessions.unrelated, "trace"))
    of_cases = {field: path for field, path in mapping.items() if field not in TURN_FIELDS}
    rows = [_row(each, of_cases) for each in conversations]
    columns = list({column: None for row in rows for column in row})
    table = Table(name, columns, rows, lambda index: conversations[index].place, notes)
    cases = row_cases(table, of_cases)
    return table, [case | {"turns": each.turns} for case, each in zip(cases, conversations, strict=True)]


def _row(conversation: Conversation, mapping: Mapping[str, str]) -> dict[str, Any]:
    """An export may have been given columns of references or gates. Its own columns are metadata."""
    columns = conversation.columns
    row = {
        name: cell
        for name, cell in columns.items()
        if field_of(name) in _OF_CASES or gate_of(name) or name in mapping.values()
    }
    metadata = row.get("metadata")
    others = {name: cell for name, cell in columns.items() if name not in row}
    given = metadata if isinstance(metadata, dict) else {"metadata": metadata} if metadata else {}
    return {"id": conversation.id} | row | {"metadata": given | others}


def _check(
    name: str,
    sessions: Sessions,
    conversations: Sequence[Conversation],
    replies: Sequence[Reply],
    mapping: Mapping[str, str],
) -> None:
    if not conversations:
        raise InputError(
            f"{name}: none of its {count(sessions.spans, 'span')} is of a model, a tool or an agent, by any "
            "convention that judged knows: name their attributes with --map question=PATH --map answer=PATH"
        )
    for field in sorted(sessions.unmapped):
        raise InputError(f"{name}: --map {field}={mapping[field]}: no span has a value there")
    asked = any(turn["message"] for each in conversations for turn in each.turns)
    if not asked and not any(reply.text for reply in replies):
        raise InputError(
            f"{name}: its spans hold no questions and no answers: have the instrumentor record messages "
            f"(OpenTelemetry's need {_CAPTURE}), or name them with --map question=PATH --map answer=PATH"
        )


def _read_as(
    sessions: Sessions, conversations: Sequence[Conversation], replies: Sequence[Reply]
) -> tuple[str, str]:
    turns = [turn for each in conversations for turn in each.turns if "history" not in turn]
    fields = {
        "question": sum(bool(turn["message"]) for turn in turns),
        "answer": sum(bool(reply.text) for reply in replies),
        "contexts": sum(bool(reply.retrieved) for reply in replies),
        "tool calls": sum(bool(reply.tool_calls) for reply in replies),
        "prompts": sum(bool(reply.told) for reply in replies),
        "latency": sum(reply.latency_s is not None for reply in replies),
        "tokens": sum(bool(reply.usage) for reply in replies),
    }
    source = listing([each for each, _ in sessions.sources.most_common() if each] or ["OpenTelemetry"])
    held = f"{count(sessions.spans, 'span')} in {count(sessions.traces, 'trace')}"
    return (
        f"read as {source} traces: {held} gave {count(len(conversations))} with {count(len(turns), 'turn')}",
        "turns with each field: " + ", ".join(f"{field} {number:,}" for field, number in fields.items()),
    )
