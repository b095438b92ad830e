"""What every trace format is read into."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from judged.records.usage import Usage
from judged.tables.cells import as_data
from judged.tables.values import plain
from judged.transcripts.names import Node

Kind = Literal["model", "tool", "retriever", "step", "aside", "plain"]
"""A `step` is the application's own code, or an agent. An `aside`, such as an embedding or an evaluator,
is no part of the conversation. A `plain` span, such as a web request, follows no convention for LLMs."""

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["llm", "generation", "chat_model", "chat", "text_completion"], "model"),
    **dict.fromkeys(["generate_content", "completion"], "model"),
    **dict.fromkeys(["tool", "execute_tool"], "tool"),
    **dict.fromkeys(["retriever", "retrieval", "reranker"], "retriever"),
    **dict.fromkeys(["embedding", "embeddings", "evaluator", "guardrail", "create_agent"], "aside"),
}


@dataclass(slots=True, eq=False)
class Span:
    id: str
    parent: str
    kind: Kind
    name: str
    record: Node
    """As the file has it, for --map."""
    source: str = ""
    """The name of its format or convention."""
    start: float | None = None
    end: float | None = None
    input: Any = None
    """A model's messages, a tool's arguments, or whatever a step was given."""
    output: Any = None
    """A model's messages, a tool's result, a retriever's documents, or whatever a step returned."""
    error: str | None = None
    usage: Usage | None = None
    call_id: str | None = None
    tags: Sequence[Any] = ()
    columns: Node = field(default_factory=dict)
    """What else belongs to its case, under the names that a table would have."""


class Piece(NamedTuple):
    """A span before it is read."""

    trace: str
    session: Any
    is_root: bool
    record: Node


class TraceFormat(NamedTuple):
    matches: Callable[[Node], object]
    """Whether a file's first record is of this format."""
    pieces: Callable[[Node], Iterable[Piece]]
    spans: Callable[[list[Node]], Iterable[Span]]
    """Reads the records of one trace."""


def kind_named(name: object) -> Kind:
    """The formats have nearly the same words for the kinds, and no word means two things."""
    return _KINDS.get(str(name).strip('"').lower(), "step")


def given(record: Mapping[str, Any], *keys: str) -> Any:
    """The first of these values that is there. An empty cell of a table is not."""
    for key in keys:
        if (value := record.get(key)) is not None and value != "":
            return value
    return None


def decoded(value: Any) -> Any:
    """For formats that write even a text as JSON."""
    with suppress(ValueError, TypeError):
        return plain(json.loads(value))
    return value


def object_in(cell: Any) -> Node:
    data = as_data(cell) if isinstance(cell, str) else cell
    return data if isinstance(data, dict) else {}


def list_in(cell: Any) -> list[Any]:
    data = as_data(cell) if isinstance(cell, str) else cell
    return data if isinstance(data, list) else []


def seconds(time: Any) -> float | None:
    """Since 1970, from ISO 8601 or from a count of seconds, milli-, micro- or nanoseconds."""
    if not time:
        return None
    if isinstance(time, str) and "-" in time:
        moment = datetime.fromisoformat(time.removesuffix(" UTC"))
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    count = float(time)
    return count / (1e9 if count > 1e17 else 1e6 if count > 1e14 else 1e3 if count > 1e11 else 1)


def usage_of(prompt: Any, completion: Any, cost: Any = None) -> Usage | None:
    if not (prompt or completion):
        return None
    return Usage(1, int(float(prompt or 0)), int(float(completion or 0)), float(cost) if cost else None)


def usage_in(counts: Any, cost: Any = None) -> Usage | None:
    """From an object with the counts of tokens, as any of the vendors names them."""
    counts = object_in(counts)
    prompt = given(counts, "input", "input_tokens", "prompt_tokens", "promptTokens", "prompt")
    completion = given(
        counts, "output", "output_tokens", "completion_tokens", "completionTokens", "completion"
    )
    return usage_of(prompt, completion, cost)
