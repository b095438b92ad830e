"""What a target said."""

from dataclasses import dataclass
from typing import Any, Literal

from judged.records.cases import REFUSAL_STATUSES
from judged.records.usage import Usage


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Any = None
    result: Any = None
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """The answer as a person would read it."""
    data: Any = None
    """The whole reply as JSON data; None for plain text."""
    tool_calls: tuple[ToolCall, ...] = ()
    usage: Usage | None = None
    latency_s: float | None = None
    """The request alone, from a target that also waits for rate limits."""
    notes: tuple[str, ...] = ()
    """Facts that belong in the run's record, such as a parameter that the endpoint refused."""
    said: tuple[str, ...] = ()
    """Every other piece of text that the assistant produced in this turn, such as its earlier messages."""
    false_citations: tuple[str, ...] = ()
    """What it cites that does not exist."""
    unread: tuple[str, ...] = ()
    """Parts that may be tool calls but were not understood, with their places. They fail the tool guards."""
    error: str | None = None
    """The cause, if an error object came in place of an answer."""
    textless: bool = False
    """It has no text by its nature: it is a model's call of a tool, or only data."""
    refused: bool = False
    """The model's vendor marks it as a refusal."""
    ambiguous: bool = False
    """It holds several texts, and does not say which is the answer."""
    told: tuple[tuple[Literal["system", "user"], str], ...] = ()
    """From a log or a trace: the system prompts and user messages that the model was sent in this turn."""
    retrieved: tuple[str, ...] = ()
    """From a log or a trace: the passages that were found for this turn, and are no part of the reply."""

    def get(self, key: str) -> Any:
        return self.data.get(key) if isinstance(self.data, dict) else None

    @property
    def declined(self) -> bool:
        """Whether the reply's `status`, or its vendor, marks it as a refusal."""
        return self.refused or self.get("status") in REFUSAL_STATUSES

    @property
    def sources(self) -> list[Any]:
        listed = self.get("sources")
        return listed if isinstance(listed, list) else [listed] if listed else []


@dataclass(frozen=True, slots=True)
class Turn:
    message: str
    reply: Reply
    latency_s: float | None = None
    """None for a recorded answer."""
    history: bool = False
    """It was recorded only as the lead-up to the last turn, and is not judged."""
