"""Whatever a target returned, as a Reply."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

from pydantic import BaseModel

from judged.llm.json_text import without_thinking
from judged.records.errors import TargetError
from judged.records.replies import Reply, ToolCall
from judged.tables import cells
from judged.transcripts.answers import answer_in, as_json, is_prose, own_fields, rivals
from judged.transcripts.calls import calls_in_prose
from judged.transcripts.data import as_data, encodable, parsed
from judged.transcripts.errors import error_in, is_error_text
from judged.transcripts.events import Event, Said, Unread, joined, settled
from judged.transcripts.messages import events_in, is_transcript, steps_in
from judged.transcripts.streams import is_stream, joined_texts, pieces_in

_PRINTED_OBJECT = re.compile(r"(?=.*\brole='assistant')\w+\(\w+=.*\)")


def read_reply(raw: object) -> Reply:
    """Read text, JSON text, a dict, a library's object or a list of messages. None is an empty reply."""
    if raw is None or isinstance(raw, Reply):
        return raw or Reply("")
    if isinstance(raw, str):
        return _checked(_of_text(encodable(raw)))
    if isinstance(raw, Mapping | BaseModel | list | tuple) or is_dataclass(raw):
        data = as_data(raw)
        if isinstance(raw, BaseModel) or isinstance(data, dict) or is_transcript(data) or is_stream(data):
            return _checked(_of_data(data, None))
    raise TargetError(
        f"the reply is of type {type(raw).__name__}: "
        "return text, a dict, a pydantic model, a dataclass or a list of messages"
    )


def _checked(reply: Reply) -> Reply:
    return replace(reply, error=reply.text) if not reply.error and is_error_text(reply.text) else reply


def _of_text(text: str) -> Reply:
    if (data := parsed(text)) is not text:
        return _of_data(data, text)
    pieces, streamed = pieces_in(text)
    if streamed:
        return _of_stream(pieces)
    answer = without_thinking(text)
    printed = answer.startswith(("{'", "[{'"))
    if (data := parsed(answer)) is not answer:
        reply = _of_data(data, answer)
    elif printed and (data := cells.as_data(answer)) is not answer:
        # A dict as Python prints it is not JSON, and must not satisfy a contract.
        reply = replace(_of_data(as_data(data), answer), data=None)
    else:
        unclear = (printed and answer.endswith(("}", "]"))) or bool(_PRINTED_OBJECT.fullmatch(answer))
        reply = Reply(answer, ambiguous=unclear)
    unread = calls_in_prose(text if reply.data is None else text.removesuffix(answer), "the text")
    return with_events(reply, [*_heard(text, *joined_texts(pieces)[1]), *unread])


def _of_data(data: Any, text: str | None) -> Reply:
    if is_stream(data):
        return _of_stream(data)
    answer = answer_in(data)
    error = error_in(data, answer)
    others, ambiguous = rivals(data, answer)
    if answer is None or (ambiguous and not is_prose(answer)):
        words = own_fields(data) if isinstance(data, dict) else text or as_json(data)
    else:
        words = without_thinking(answer)
    # Thoughts in a field of their own stay out of `said`: the leak guard finds them in the data.
    events = [event for event in events_in(data) if getattr(event, "role", "") != "aside"]
    reply = Reply(words, data, error=error, ambiguous=ambiguous)
    reply = with_events(reply, [*events, *_heard(answer or "", *others)])
    if words or error:
        return reply
    own = isinstance(data, dict) and ("answer" in data or "steps" in data)
    return replace(reply, textless=answer is None or (not own and ends_in_call(reply)))


def _of_stream(pieces: list[Any]) -> Reply:
    answers, split = joined_texts(pieces)
    text = answers[0] if answers else ""
    error = next(filter(None, (error_in(piece, None) for piece in pieces)), None)
    deeds = [event for piece in pieces for event in events_in(piece) if not isinstance(event, Said)]
    reply = Reply(without_thinking(text), pieces, error=error, ambiguous=len(answers) > 1)
    reply = with_events(reply, [*_heard(*answers, *split), *deeds, *calls_in_prose(text, "the text")])
    return replace(reply, textless=not reply.text and ends_in_call(reply))


def _heard(*texts: str) -> list[Event]:
    """For the guards, which read what is not the answer too."""
    return [Said("other", text) for text in texts]


def ends_in_call(reply: Reply) -> bool:
    return bool(reply.tool_calls) and reply.tool_calls[-1].result is None


def with_events(reply: Reply, events: Sequence[Event]) -> Reply:
    """The reply with what else happened in its turn."""
    spoken = (Said("assistant", reply.text), Said("other", reply.text))
    if all(each in spoken for each in events):
        return reply
    calls, unread = settled(joined([reply.tool_calls, events]))
    said = [each.text for each in events if isinstance(each, Said) and each.role not in ("user", "system")]
    return replace(
        reply,
        tool_calls=calls,
        refused=reply.refused or Said("refusal", reply.text) in events,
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
    if not earlier or earlier[-1].text not in (*map(without_thinking, reply.said), reply.text):
        return reply
    calls = list(reply.tool_calls)
    for call in (call for each in earlier for call in each.tool_calls):
        # A repeated answer alone does not show that the history came back; a repeated id does.
        if call in calls and (call.id or earlier[-1].text != reply.text):
            calls.remove(call)
    heard = {text for each in earlier for text in (each.text, *each.said)}
    return replace(reply, tool_calls=tuple(calls), said=tuple(t for t in reply.said if t not in heard))
