"""The tool calls of a trace. One may be in a model's output, in later prompts, and in its own span."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from judged.records.replies import ToolCall
from judged.tables.cells import as_data, as_text
from judged.transcripts.calls import with_failure
from judged.transcripts.events import Event, Unread, joined, settled
from judged.transcripts.spans.payloads import arguments_in, result_in
from judged.transcripts.spans.span import Span

Account = tuple[Span, Sequence[Event]]
"""What the messages of one span say has happened in the turn."""


def deeds_of(accounts: Sequence[Account], tools: Sequence[Span]) -> list[Event]:
    """Each call once, in the order of time, and then the parts that were not understood."""
    calls: list[Any] = []
    times: list[float] = []
    unread: list[Unread] = []
    for span, events in accounts:
        made, doubts = settled(events) if events else ((), [])
        calls = joined([calls, list(map(_with_data, made))]) if made else calls
        times += [span.start or 0] * (len(calls) - len(times))
        unread += [each for each in doubts if each not in unread]
    waiting = dict(enumerate(calls))
    for span in tools:
        arguments = arguments_in(span.input)
        index = _asked_as(span, arguments, waiting)
        if not span.name:
            unread.append(Unread(f"the tool span {span.id}, which has no name", arguments))
        elif index is None:
            calls.append(
                ToolCall(as_text(span.name), arguments, _result(span), as_text(span.call_id) or None)
            )
            times.append(span.start or 0)
        elif (call := waiting.pop(index)).result is None:  # else the model was sent that result
            calls[index] = replace(call, result=_result(span))
    return [*(calls[index] for index in sorted(range(len(calls)), key=times.__getitem__)), *unread]


def _with_data(call: ToolCall) -> ToolCall:
    """A result may have been sent as Python prints it."""
    return replace(call, result=as_data(call.result)) if isinstance(call.result, str) else call


def _asked_as(span: Span, arguments: Any, waiting: dict[int, ToolCall]) -> int | None:
    named = {index: call for index, call in waiting.items() if call.name == span.name}
    same = [index for index, call in named.items() if span.call_id and call.id == span.call_id]
    same = same or [index for index, call in named.items() if call.arguments == arguments]
    same = same or [index for index, call in named.items() if not _differ(call.arguments, arguments)]
    return same[0] if same else None


def _differ(asked: Any, run: Any) -> bool:
    """A span may have the arguments in another form, or with defaults. Other values are another call."""
    if not (isinstance(asked, dict) and isinstance(run, dict)):
        return False
    return any(str(run.get(name, value)) != str(value) for name, value in asked.items())


def _result(span: Span) -> Any:
    return with_failure(result_in(span.output), span.error)
