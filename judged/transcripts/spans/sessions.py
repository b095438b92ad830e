"""Spans in any order, gathered into traces, and traces into conversations.

Spans wait in a temporary file until it is known which belong together, so memory holds only their places.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import IO, Any, NamedTuple

from pydantic_core import from_json, to_json

from judged.tables.cells import as_label
from judged.tables.columns import field_of
from judged.tables.stream import Records, reading
from judged.tables.values import plain
from judged.transcripts.chats import exchanges
from judged.transcripts.events import Said
from judged.transcripts.names import Node
from judged.transcripts.spans import otel
from judged.transcripts.spans.langfuse import LANGFUSE
from judged.transcripts.spans.langsmith import LANGSMITH
from judged.transcripts.spans.mlflow import MLFLOW
from judged.transcripts.spans.span import Span, TraceFormat
from judged.transcripts.spans.turn import TracedTurn, mapped, turns_of, value_at

FORMATS = (MLFLOW, LANGSMITH, otel.OTEL, LANGFUSE)
_PAGES = ("data", "runs", "traces", "spans")
"""The keys under which APIs return a page of records."""
WRAPPERS = otel.WRAPPERS.union(_PAGES)
TURN_FIELDS = ("question", "answer", "contexts", "session")


@dataclass(slots=True)
class _Trace:
    place: str
    session: str = ""
    offsets: list[int] = field(default_factory=list)


class _Read(NamedTuple):
    id: str
    place: str
    spans: list[Span]
    turns: list[TracedTurn]


class Conversation(NamedTuple):
    id: str
    place: str
    turns: list[Node]
    """As a suite has them."""
    columns: Node
    """Its tags and metadata, and whatever else a table would have beside the turns."""


def trace_format(record: Any) -> TraceFormat | None:
    first = next(_unpaged(record), None)
    return next((each for each in FORMATS if isinstance(first, dict) and each.matches(first)), None)


def _unpaged(record: Any) -> Iterator[Any]:
    for key in _PAGES if isinstance(record, dict) else ():
        if isinstance(record.get(key), list) and "answer" not in map(field_of, record):
            yield from (each for item in record[key] for each in _unpaged(item))
            return
    yield record


class Sessions:
    """By their ids. A trace without a session is one of its own."""

    def __init__(self, format: TraceFormat, mapping: Mapping[str, str], spool: IO[bytes]) -> None:
        self._format, self._mapping, self._spool = format, mapping, spool
        self.ids: dict[str, dict[str, _Trace]] = {}
        self.spans = self.traces = 0
        self.sources: Counter[str] = Counter()
        """The names of the formats and conventions that were met."""
        self.unrelated: list[str] = []
        """The places of the traces that were no conversation."""
        self.unmapped = {field for field, path in mapping.items() if path}
        """The fields whose paths no span has had so far."""

    def gather(self, records: Records) -> None:
        traces: dict[str, _Trace] = {}
        path, offset = self._mapping.get("session"), 0
        for place, page in records:
            with reading(place):
                for piece in (each for record in _unpaged(page) for each in self._format.pieces(record)):
                    trace = traces.get(piece.trace) or traces.setdefault(piece.trace, _Trace(place))
                    session = piece.session if path is None else path and value_at(piece.record, path)
                    # An agent that another one calls may have a session of its own.
                    if session and (piece.is_root or not trace.session):
                        trace.session = plain(as_label(session))
                        self.unmapped.discard("session")
                    trace.offsets.append(offset)
                    offset += self._spool.write(_line(piece.record))
        for id, trace in traces.items():
            self.ids.setdefault(trace.session or plain(id), {})[plain(id)] = trace
        self.spans, self.traces = sum(len(trace.offsets) for trace in traces.values()), len(traces)

    def conversation(self, id: str) -> Conversation | None:
        """None for such as a health check, or the indexing of documents."""
        traces = []
        for trace_id, trace in self.ids[id].items():
            with reading(f"{trace.place}, trace {trace_id}"):
                spans = self._read(trace)
                if any(span.kind not in ("plain", "aside") for span in spans) or self._answers(spans):
                    traces.append(_Read(trace_id, trace.place, spans, turns_of(spans, self._mapping)))
                else:
                    self.unrelated.append(trace.place)
        traces.sort(key=lambda trace: next((span.start for span in trace.spans if span.start), 0))
        turns = [turn for trace in traces for turn in trace.turns]
        if all(turn.only_searches for turn in turns):
            self.unrelated += [trace.place for trace in traces]
            return None
        with reading(traces[0].place):
            turns = [turn for turn in self._joined(turns) if not turn.only_searches]
            blocks = [{"message": turn.message, "answer": turn.reply} for turn in turns]
            return Conversation(id, traces[0].place, [*_lead_up(turns[0]), *blocks], self._columns(traces))

    def _read(self, trace: _Trace) -> list[Span]:
        lines = []
        for offset in trace.offsets:
            self._spool.seek(offset)
            lines.append(self._spool.readline())
        # An exporter that tries again may write a span twice.
        found = self._format.spans(list(map(from_json, lines)))
        spans = list({span.id or index: span for index, span in enumerate(found)}.values())
        self.sources.update({span.source for span in spans})
        return sorted(spans, key=lambda span: (span.start or 0, bool(span.parent)))

    def _joined(self, turns: list[TracedTurn]) -> Iterator[TracedTurn]:
        """With no span around it, each request of an agent is a trace. Up to its answer they are a turn."""
        waiting: list[Span] = []
        asked = ""
        for turn, following in zip_longest(turns, turns[1:]):
            asked = asked or turn.message
            goes_on = following and (not asked or following.message in ("", asked))
            if goes_on and turn.reply.textless and not turn.reply.error:
                waiting += turn.spans
            else:
                yield from turns_of([*waiting, *turn.spans], self._mapping) if waiting else [turn]
                waiting, asked = [], ""

    def _answers(self, spans: list[Span]) -> bool:
        return mapped(spans, self._mapping, "answer") is not None

    def _columns(self, traces: list[_Read]) -> Node:
        spans = [span for trace in traces for span in trace.spans]
        columns = {name: cell for span in spans for name, cell in span.columns.items() if cell != {}}
        tags = [as_label(tag) for span in spans for tag in span.tags]
        columns |= {"tags": list(dict.fromkeys(tags)), "trace_ids": [trace.id for trace in traces]}
        for name, path in self._mapping.items():
            if (value := mapped(spans, self._mapping, name)) is not None:
                self.unmapped.discard(name)
            if path and name not in TURN_FIELDS:
                columns[path] = value
        return columns


def _lead_up(turn: TracedTurn) -> list[Node]:
    """The turns before the first trace, of which only the messages are known."""
    if not any(isinstance(each, Said) and each.role == "user" for each in turn.history):
        return []
    earlier, _ = exchanges(turn.history)
    return [{"message": each.message, "answer": each.reply(), "history": True} for each in earlier]


def _line(record: Node) -> bytes:
    try:
        return to_json(record, inf_nan_mode="null") + b"\n"
    except ValueError:  # half of an emoji, where a text was cut
        return to_json(plain(record)) + b"\n"
