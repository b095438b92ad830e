"""Whatever a target returned, as a Reply."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

from pydantic import BaseModel

from judged.records.errors import TargetError
from judged.records.replies import Reply, ToolCall
from judged.transcripts.answers import answer_in, as_json, error_in, own_fields
from judged.transcripts.calls import calls_in_prose
from judged.transcripts.data import as_data, encodable, parsed
from judged.transcripts.events import Event, Said, Unread, joined, settled
from judged.transcripts.messages import events_in, is_transcript, steps_in


def read_reply(raw: object) -> Reply:
    """Read text, JSON text, a dict, a library's object or a list of messages. None is an empty reply."""
    if raw is None or isinstance(raw, Reply):
        return raw or Reply("")
    if isinstance(raw, str):
        text = encodable(raw)
        if (data := parsed(text)) is text:
            return with_events(Reply(text), calls_in_prose(text, "the text"))
        return _of_data(data, text)
    if isinstance(raw, Mapping | BaseModel | list | tuple) or is_dataclass(raw):
        data = as_data(raw)
        if isinstance(raw, BaseModel) or isinstance(data, dict) or is_transcript(data):
            return _of_data(data, None)
    raise TargetError(
        f"the reply is of type {type(raw).__name__}: "
        "return text, a dict, a pydantic model, a dataclass or a list of messages"
    )


def _of_data(data: Any, text: str | None) -> Reply:
    answer = answer_in(data)
    error = error_in(data, answer)
    own = isinstance(data, dict) and ("answer" in data or "steps" in data)
    words = answer
    if words is None:
        words = own_fields(data) if isinstance(data, dict) else text or as_json(data)
    # Thoughts stay out of `said`: they are in the data, where the leak guard finds them.
    events = [event for event in events_in(data) if getattr(event, "role", "") != "aside"]
    reply = with_events(Reply(words, data, error=error), events)
    if words or error:
        return reply
    return replace(reply, textless=answer is None or (not own and ends_in_call(reply)))


def ends_in_call(reply: Reply) -> bool:
    return bool(reply.tool_calls) and reply.tool_calls[-1].result is None


def with_events(reply: Reply, events: Sequence[Event]) -> Reply:
    """The reply with what else happened in its turn."""
    if not events:
        return reply
    calls, unread = settled(joined([reply.tool_calls, events]))
    said = [each.text for each in events if isinstance(each, Said) and each.role not in ("user", "system")]
    return replace(
        reply,
        tool_calls=calls,
        said=tuple(
            text for text in dict.fromkeys([*reply.said, *said]) if text.strip() and text != reply.text
        ),
        unread=(*reply.unread, *(f"{each.where}: {as_json(each.part)}" for each in unread)),
    )


def with_record(reply: Reply, events: Sequence[Event]) -> Reply:
    """The same for events that are not in the reply's data: the leak guard must see unread ones too."""
    parts = [Said("aside", as_json(e.part)) for e in events if isinstance(e, Unread) and e.names is None]
    return with_events(reply, [*events, *parts])


def with_steps(reply: Reply, steps: Iterable[Any]) -> Reply:
    return with_record(reply, steps_in(list(steps), "steps"))


def with_deeds_of(reply: Reply, other: Reply) -> Reply:
    """The reply with the other's calls, read or not."""
    return with_events(replace(reply, unread=reply.unread + other.unread), other.tool_calls)


def tool_calls(steps: Iterable[Any]) -> tuple[ToolCall, ...]:
    reply = with_steps(Reply(""), steps)
    if reply.unread:
        raise TargetError(f"a tool call cannot be read: {reply.unread[0]:.200}")
    return reply.tool_calls


def without_history(reply: Reply, earlier: Sequence[Reply]) -> Reply:
    """An agent may return the whole conversation at every turn. What the turns before it hold counts once."""
    if not earlier or earlier[-1].text not in (*reply.said, reply.text):
        return reply
    calls = list(reply.tool_calls)
    for call in (call for each in earlier for call in each.tool_calls):
        # A repeated answer alone does not show that the history came back; a repeated id does.
        if call in calls and (call.id or earlier[-1].text != reply.text):
            calls.remove(call)
    heard = {text for each in earlier for text in (each.text, *each.said)}
    return replace(reply, tool_calls=tuple(calls), said=tuple(t for t in reply.said if t not in heard))
