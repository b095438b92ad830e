"""A recorded conversation as turns, each a user's message and the reply to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from judged.records.replies import Reply
from judged.tables.cells import as_data
from judged.transcripts.events import Event, Said, last_words
from judged.transcripts.messages import events_in, is_transcript
from judged.transcripts.passages import passages_beside
from judged.transcripts.replies import ends_in_call, read_reply, with_record

Told = tuple[tuple[Literal["system", "user"], str], ...]


@dataclass
class Exchange:
    message: str
    events: list[Event] = field(default_factory=list)
    """All that followed the message; for the first, also what came before it."""
    system: list[str] = field(default_factory=list)
    """The system messages since the reply before it."""

    def reply(self, answer: Any = None) -> Any:
        """The recorded reply, or None. An `answer` from elsewhere takes the place of the last message."""
        words = last_words(self.events)
        if not self.events and answer is None:
            return None
        found = [each for each in self.events if isinstance(each, Said) and each.role == "passage"]
        events = [each for each in self.events if each not in found]
        reply: Reply = with_record(read_reply(words if answer is None else answer), events)
        told: Told = (*(("system", text) for text in self.system), ("user", self.message))
        textless = reply.textless or (not reply.text and ends_in_call(reply))
        return replace(reply, told=told, retrieved=tuple(each.text for each in found), textless=textless)


def chat_in(cell: Any) -> list[Event] | None:
    """The events, if the cell is a list of messages or an object around one."""
    data = as_data(cell)
    messages = data.get("messages") if isinstance(data, dict) else data
    if isinstance(messages, list) and is_transcript(messages):
        events = events_in(messages, "messages")
        if any(map(passages_beside, messages)):
            events = [event for each in messages for event in _with_passages(each)]
        parts_only = not any(isinstance(each, list) or is_transcript(each) for each in messages)
        # Parts without a message around them are one question.
        return [Said("user", last_words(events))] if parts_only else events
    return None


def _with_passages(message: Any) -> list[Event]:
    """deepeval and Azure keep what was retrieved for a turn in its message."""
    return [*events_in([message], "messages"), *(Said("passage", text) for text in passages_beside(message))]


def told_in(events: Iterable[Event]) -> Told:
    said = (each for each in events if isinstance(each, Said) and each.role in ("system", "user"))
    return tuple(("user" if each.role == "user" else "system", each.text) for each in said)


def exchanges(events: Sequence[Event], recorded: bool = True) -> tuple[list[Exchange], str]:
    """The turns, at least one, and the system prompt.

    In a `recorded` chat, messages with no reply between them are one; a live target answers each.
    """
    turns: list[Exchange] = []
    opening: list[Event] = []
    system: list[str] = []
    unanswered: list[str] = []
    for event in events:
        if not isinstance(event, Said) or event.role not in ("user", "system"):
            (turns[-1].events if turns else opening).append(event)
        elif event.role == "system":
            system.append(event.text)
            unanswered.append(event.text)
            continue
        elif turns and recorded and not turns[-1].events:
            turns[-1].message += f"\n\n{event.text}"
        else:
            turns.append(Exchange(event.text))
        if turns and unanswered:
            turns[-1].system += unanswered
            unanswered = []
    if not turns:  # some of OpenAI's evals put the whole question in the system message
        return [Exchange("\n\n".join(system), opening)], ""
    turns[-1].system += [] if turns[-1].events else unanswered
    # A greeting is no answer to the message that follows it.
    turns[0].events[:0] = [Said("other", e.text) if isinstance(e, Said) else e for e in opening]
    return turns, "\n\n".join(system)
