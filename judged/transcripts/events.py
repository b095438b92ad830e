"""What happens in a conversation. Every format is read into these four kinds of event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from judged.records.replies import ToolCall


@dataclass(frozen=True, slots=True)
class Said:
    role: str
    """`user`, `assistant`, `system`, `other`, `aside` for thoughts, `passage` for what was retrieved, or
    `refusal` to mark a message as one."""
    text: str


@dataclass(frozen=True, slots=True)
class Returned:
    where: str
    id: str | None
    name: str | None
    result: Any


@dataclass(frozen=True, slots=True)
class Unread:
    """A part that may be a tool call."""

    where: str
    part: Any
    names: frozenset[str] | None = None
    """If it only mentions calls: the tools in it. It is no longer in doubt once calls of them are read."""


Event = Said | ToolCall | Returned | Unread


def last_words(events: Sequence[Event]) -> str:
    """The assistant's last message since the user spoke."""
    said = (event for event in reversed(events) if isinstance(event, Said))
    last = next((each for each in said if each.role in ("user", "assistant")), None)
    return last.text if last and last.role == "assistant" else ""


def joined(groups: Iterable[Sequence[Event]]) -> list[Event]:
    """Several accounts of the same events, such as `steps` and `tool_calls`: a call in both counts once."""
    events: list[Event] = []
    for group in groups:
        if not events:
            events += group
            continue
        earlier = {index: call for index, call in enumerate(events) if isinstance(call, ToolCall)}
        for event in group:
            twin = next((index for index, call in earlier.items() if _same(call, event)), None)
            if twin is None:
                events.append(event)
            else:
                events[twin] = _filled(earlier.pop(twin), event)
    return events


def _same(call: ToolCall, other: Event) -> bool:
    if not isinstance(other, ToolCall) or call.name != other.name:
        return False
    if call.id and other.id and call.id != other.id:
        return False
    return all(a is None or b is None or a == b for a, b in _details(call, other))


def _details(call: ToolCall, other: Any) -> list[tuple[Any, Any]]:
    return [(call.arguments, other.arguments), (call.result, other.result)]


def _filled(call: ToolCall, other: Event) -> ToolCall:
    arguments, result = (b if a is None else a for a, b in _details(call, other))
    return ToolCall(call.name, arguments, result, call.id)


def settled(events: Sequence[Event]) -> tuple[tuple[ToolCall, ...], list[Unread]]:
    """The calls, each with its result, and the parts that remain in doubt."""
    calls: list[ToolCall] = []
    waiting: dict[int, ToolCall] = {}
    unread: list[Unread] = []
    for event in events:
        if isinstance(event, ToolCall):
            # A log may hold the model's request for a call, and then the call with its result.
            asked = (index for index, call in waiting.items() if _same(call, event))
            if event.result is None:
                waiting[len(calls)] = event
            elif (index := next(asked, None)) is not None:
                calls[index] = _filled(waiting.pop(index), event)
                continue
            calls.append(event)
        elif isinstance(event, Unread):
            unread.append(event)
        elif isinstance(event, Returned):
            index = next((index for index, call in waiting.items() if _answers(event, call)), None)
            if index is not None:
                calls[index] = replace(waiting.pop(index), result=event.result)
            elif any(_answers(event, call) for call in calls if event.id or call.result == event.result):
                continue
            elif event.name:
                calls.append(ToolCall(event.name, None, event.result, event.id))
            else:
                unread.append(Unread(f"{event.where}, a result without its call", event.result))
    called = {call.name for call in calls}
    return tuple(calls), [each for each in unread if each.names is None or not called or each.names - called]


def _answers(returned: Returned, call: ToolCall) -> bool:
    if returned.name not in (None, call.name):
        return False
    return not (returned.id and call.id) or returned.id == call.id
