"""A recorded conversation as turns, each a user's message and the reply to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeGuard

from judged.records.replies import Reply, ToolCall
from judged.tables.cells import as_data
from judged.transcripts.events import Event, Returned, Said, last_words
from judged.transcripts.messages import events_in, is_transcript
from judged.transcripts.passages import passages_attached, passages_beside
from judged.transcripts.replies import ends_in_call, read_reply, with_record

Told = tuple[tuple[Literal["system", "user"], str], ...]

SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction", "system_prompt")
"""Where Anthropic, OpenAI's Responses and Gemini have the system prompt: beside the messages."""


@dataclass
class Exchange:
    message: str
    events: list[Event] = field(default_factory=list)
    """All that followed the message; for the first, also what came before it."""
    system: list[str] = field(default_factory=list)
    """The system messages since the reply before it."""

    @property
    def has_reply(self) -> bool:
        return not all(map(_is_passage, self.events))

    def reply(self, answer: Any = None) -> Any:
        """The recorded reply, or None. An `answer` from elsewhere takes the place of the last message."""
        words = _closing_words(self.events)
        if not self.has_reply and answer is None:
            return None
        found = list(filter(_is_passage, self.events))
        events = [each for each in self.events if each not in found]
        reply: Reply = with_record(read_reply(words if answer is None else answer), events)
        told: Told = (*(("system", text) for text in self.system), ("user", self.message))
        textless = reply.textless or (not reply.text and ends_in_call(reply))
        return replace(reply, told=told, retrieved=tuple(each.text for each in found), textless=textless)


def _is_passage(event: Event) -> TypeGuard[Said]:
    return isinstance(event, Said) and event.role == "passage"


def _closing_words(events: Sequence[Event]) -> str:
    """An answer may come as several messages in a row. What was said with a call is no part of it."""
    texts: list[str] = []
    for event in reversed(events):
        if isinstance(event, Said) and event.role == "assistant":
            texts.append(event.text)
        elif texts and isinstance(event, ToolCall | Returned):
            # The text among a message's parts follows the calls among them.
            if isinstance(event, ToolCall) and event.result is None and len(texts) > 1:
                texts.pop()
            break
    return "\n\n".join(dict.fromkeys(filter(None, reversed(texts))))


def system_beside(request: dict[str, Any]) -> list[Event]:
    prompts = [as_data(request[key]) for key in SYSTEM_KEYS if request.get(key)]
    return [event for each in prompts for event in events_in({"role": "system", "content": each}, "messages")]


def chat_in(cell: Any) -> list[Event] | None:
    """The events, if the cell is a list of messages or an object around one."""
    data = as_data(cell)
    messages = data.get("messages") if isinstance(data, dict) else data
    if isinstance(messages, list) and is_transcript(messages):
        events = events_in(messages, "messages")
        if any(map(_given_with, messages)):
            events = [e for each in messages for e in (*events_in([each], "messages"), *_given_with(each))]
        parts_only = not any(isinstance(each, list) or is_transcript(each) for each in messages)
        # Parts without a message around them are one question.
        if parts_only:
            return [Said("user", last_words(events))]
        return [*system_beside(data), *events] if isinstance(data, dict) else events
    return None


def _given_with(message: Any) -> list[Event]:
    """deepeval and Azure keep a turn's passages in its message, and pydantic-ai the instructions."""
    if not isinstance(message, dict):
        return []
    passages = [*passages_beside(message), *passages_attached([message])]
    return [*system_beside(message), *(Said("passage", text) for text in passages)]


def told_in(events: Iterable[Event]) -> Told:
    said = (each for each in events if isinstance(each, Said) and each.role in ("system", "user"))
    return tuple(("user" if each.role == "user" else "system", each.text) for each in said)


def exchanges(events: Sequence[Event], recorded: bool = True) -> tuple[list[Exchange], str]:
    """The turns, at least one, and the system prompt.

    In a `recorded` chat, messages with no reply between them are one; a live target answers each.
    A tool's result is no reply: the model was sent it together with the message that follows.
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
        elif turns and recorded and (not turns[-1].has_reply or isinstance(turns[-1].events[-1], Returned)):
            turns[-1].message = "\n\n".join(filter(None, [turns[-1].message, event.text]))
        else:
            turns.append(Exchange(event.text))
        if turns and unanswered:
            turns[-1].system += unanswered
            unanswered = []
    if not turns:  # some of OpenAI's evals put the whole question in the system message
        return [Exchange("\n\n".join(system), opening)], ""
    turns[-1].system += [] if turns[-1].has_reply else unanswered
    # A greeting is no answer to the message that follows it.
    turns[0].events[:0] = [Said("other", e.text) if isinstance(e, Said) else e for e in opening]
    return turns, "\n\n".join(dict.fromkeys(system))
