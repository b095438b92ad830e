"""The spans of one trace as a turn: what was asked, what was answered, and what the answer had to go on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from judged.records.replies import Reply, ToolCall
from judged.records.usage import Usage
from judged.tables.cells import as_data, as_text, dig
from judged.transcripts.answers import answer_in, fields_of, is_prose
from judged.transcripts.chats import Told
from judged.transcripts.events import Event, Said, Unread, joined, last_words, settled
from judged.transcripts.replies import ends_in_call, read_reply, with_record
from judged.transcripts.spans import payloads
from judged.transcripts.spans.span import Span

_QUOTED = 20
"""A model's output of this many characters is not in a later prompt by chance."""


class Chat(NamedTuple):
    """The messages of one span, cut where the user last spoke."""

    system: Sequence[str] = ()
    history: Sequence[Event] = ()
    asked: Sequence[str] = ()
    since: Sequence[Event] = ()

    @classmethod
    def of(cls, events: Sequence[Event]) -> "Chat":
        roles = [each.role if isinstance(each, Said) else "" for each in events]
        start = end = len(roles) - roles[::-1].index("user") if "user" in roles else 0
        while start and roles[start - 1] in ("user", "system"):
            start -= 1
        return cls(
            [each.text for each in events if isinstance(each, Said) and each.role == "system"],
            [each for each, role in zip(events[:start], roles, strict=False) if role != "system"],
            [each.text for each in events[start:end] if isinstance(each, Said) and each.role == "user"],
            [each for each, role in zip(events[end:], roles[end:], strict=True) if role != "system"],
        )


class Request(NamedTuple):
    span: Span
    chat: Chat
    received: Sequence[Event]

    @property
    def words(self) -> str:
        return last_words(self.received)


@dataclass
class TracedTurn:
    message: str
    reply: Reply
    history: Sequence[Event] = field(default_factory=list)
    """The earlier messages that its model was sent."""


def is_conversation(spans: Sequence[Span]) -> bool:
    """As against a health check, or the indexing of documents."""
    return any(span.kind in ("model", "tool", "step") for span in spans)


def turn_of(spans: Sequence[Span], mapping: Mapping[str, str]) -> TracedTurn:
    """The spans are in the order of their start."""
    tree = _Tree(spans)
    requests = [_request(span) for span in tree.models]
    path = tree.path_to(tree.models[-1] if tree.models else tree.last_step)
    steps = [span for span in path if span.kind == "step"]
    entry = [span for span in tree.path_to(tree.models[0]) if span.kind == "step"] if tree.models else steps

    given = mapped(spans, mapping, "question")
    if "question" not in mapping:
        given = next((span.input for span in entry if span.input is not None), None)
    given = payloads.data_in(given)
    opening = Chat.of(payloads.chat_in(given) or ())
    message = "\n\n".join(opening.asked) or payloads.question_in(given)
    message = message or next(("\n\n".join(each.chat.asked) for each in requests if each.chat.asked), "")

    outputs = ((span, payloads.output_in(span.output)) for span in steps)
    answering, output = next(((span, data) for span, data in outputs if data is not None), (None, None))
    if "answer" in mapping:
        output = payloads.output_in(mapped(spans, mapping, "answer")) or ""
    closing = Chat.of(payloads.chat_in(output) or ())
    reply = _answer(output, closing, requests)

    accounts = [(each.span, [*each.chat.since, *each.received]) for each in requests]
    accounts += [(span, _request(span).received) for span in tree.inner_models]
    accounts += [(spans[-1], opening.since), (spans[-1], closing.since)]
    said = [
        e for _, events in accounts[: len(requests)] + accounts[-1:] for e in events if isinstance(e, Said)
    ]
    reply = with_record(reply, [*_deeds(accounts, tree.tools), *said])

    contexts = [text for span in tree.retrievers for text in payloads.documents_in(span.output)]
    contexts = contexts or payloads.passages_beside(output) or payloads.passages_beside(given)
    if "contexts" in mapping:
        contexts = payloads.documents_in(mapped(spans, mapping, "contexts"))
    # A step that gave an answer has dealt with any failure below it.
    failed = (span.error for span in (path[: path.index(answering) + 1] if answering else path))
    usages = [span.usage for span in tree.requests if span.usage]
    reply = replace(
        reply,
        data=_with_contexts(reply, contexts),
        told=_told(requests) if requests else _told([Request(spans[0], opening, ())]),
        error=next(filter(None, failed), reply.error),
        textless=not reply.text and (reply.textless or ends_in_call(reply) or not path),
        usage=sum(usages, Usage()) if usages else None,
        latency_s=_latency(spans),
    )
    history = opening.history or closing.history or (requests[-1].chat.history if requests else ())
    return TracedTurn(message or as_text(given), reply, history)


def mapped(spans: Sequence[Span], mapping: Mapping[str, str], field: str) -> Any:
    """The value that --map names, from the first span that has it."""
    path = mapping.get(field)
    found = (value_at(span.record, path) for span in spans) if path else ()
    return next((value for value in found if value is not None), None)


def value_at(record: dict[str, Any], path: str) -> Any:
    value = dig(record, path)
    return dig(record.get("attributes"), path) if value is None else value


class _Tree:
    """Which spans play which part. Their parents may be missing from the file."""

    def __init__(self, spans: Sequence[Span]) -> None:
        by_id = {span.id: span for span in spans if span.id}
        self._paths: dict[Span, list[Span]] = {}
        for span in spans:
            path, parent = [span], by_id.get(span.parent)
            while parent and parent not in path:
                path.append(parent)
                parent = by_id.get(parent.parent)
            self._paths[span] = path[::-1]

        models = [span for span in spans if span.kind == "model"]
        # Two instrumentors may each record one request, the one around the other.
        doubled = {
            each for span in models if span.input for each in self._above(span) if each.kind == "model"
        }
        self.requests = [span for span in models if span not in doubled and not self._is_echo(span, doubled)]
        self.models = [span for span in self.requests if self._is_own(span)]
        """Those that speak as the assistant, and not for a tool, a search or a check."""
        self.inner_models = [span for span in self.requests if not self._is_own(span)]

        self.tools = [
            span
            for span in spans
            if span.kind == "tool"
            and not any(e.kind == "tool" and e.name == span.name for e in self._above(span))
        ]
        # Before it had kinds for them, Langfuse had only the name to show a retriever by.
        busy = {each for span in models for each in self._above(span)}
        found = [
            span
            for span in spans
            if span.output
            and (
                span.kind == "retriever"
                or (span.kind == "step" and models and span not in busy and payloads.is_retrieval(span.name))
            )
        ]
        # One retriever around another has filtered what that one found.
        self.retrievers = [span for span in found if not any(each in found for each in self._above(span))]

        tops = [span for span in spans if span.kind == "step" and self._is_own(span)]
        tops = [span for span in tops if all(each.kind == "plain" for each in self._above(span))]
        self.last_step = tops[-1] if tops else None
        # A trace may be no more than a wrapper, with one step in it.
        while self.last_step and self.last_step.output is None:
            inner = [
                span for span in spans if span.kind == "step" and self._above(span)[-1:] == [self.last_step]
            ]
            if len(inner) != 1:
                break
            self.last_step = inner[0]

    def path_to(self, span: Span | None) -> list[Span]:
        return self._paths[span] if span else []

    def _above(self, span: Span) -> list[Span]:
        return self._paths[span][:-1]

    def _is_own(self, span: Span) -> bool:
        return all(each.kind in ("step", "plain", "model") for each in self._above(span))

    def _is_echo(self, span: Span, doubled: set[Span]) -> bool:
        return any(each.kind == "model" and each not in doubled for each in self._above(span))


def _request(span: Span) -> Request:
    sent = payloads.model_events(span.input, "user")
    return Request(span, Chat.of(sent), payloads.model_events(span.output, "assistant"))


def _answer(output: Any, closing: Chat, requests: Sequence[Request]) -> Reply:
    """What the application returned. Where that does not show which text is the answer, its model's."""
    words = requests[-1].words if requests else ""
    if output is None:
        return read_reply(words)
    if any(closing):
        beside = {k: v for k, v in output.items() if k != "messages"} if isinstance(output, dict) else {}
        is_state = isinstance(output, dict) and "messages" in output
        return read_reply(beside if is_state and answer_in(beside) else last_words(closing.since))
    reply = read_reply(output if isinstance(output, str | dict) else as_text(output))
    if isinstance(output, str) or not (reply.ambiguous or answer_in(output) is None) or reply.error:
        return reply
    texts = [each.text for each in fields_of(output)]
    if not (words := next((each.words for each in reversed(requests) if each.words in texts), words)):
        return reply
    return replace(read_reply(words), said=tuple(text for text in texts if is_prose(text) and text != words))


def _with_contexts(reply: Reply, contexts: list[str]) -> Any:
    if not contexts:
        return reply.data
    data = reply.data if isinstance(reply.data, dict) else {"answer": reply.text}
    return data | {"contexts": list(dict.fromkeys(contexts))}


def _deeds(accounts: Sequence[tuple[Span, Sequence[Event]]], tools: Sequence[Span]) -> list[Event]:
    """Each call once, from the messages that tell of it and from its span; and what was not understood."""
    calls: list[Any] = []
    times: list[float] = []
    unread: list[Unread] = []
    for span, events in accounts:
        if events:
            made, doubts = settled(events)
            calls = joined([calls, [replace(call, result=as_data(call.result)) for call in made]])
            times += [span.start or 0] * (len(calls) - len(times))
            unread += [each for each in doubts if each not in unread]
    waiting = dict(enumerate(calls))
    for span in tools:
        arguments = payloads.arguments_in(span.input)
        named = [index for index, call in waiting.items() if call.name == span.name]
        same = [i for i, call in waiting.items() if span.call_id and call.id == span.call_id and i in named]
        same = same or [index for index in named if waiting[index].arguments == arguments]
        # An instrumentor may record the arguments in another form, but other values are another call.
        if not isinstance(arguments, dict) or "input" in arguments:
            same = same or named
        same = same or [index for index in named if _overlap(waiting[index].arguments, arguments)]
        if not same:
            calls.append(ToolCall(span.name, arguments, _result(span), span.call_id))
            times.append(span.start or 0)
        elif (call := waiting.pop(same[0])).result is None:
            calls[same[0]] = replace(call, result=_result(span))
    return [*(calls[index] for index in sorted(range(len(calls)), key=times.__getitem__)), *unread]


def _overlap(asked: Any, run: Any) -> bool:
    """A function may be given more than the model asked for, such as its defaults."""
    return not isinstance(asked, dict) or all(run.get(name, value) == value for name, value in asked.items())


def _result(span: Span) -> Any:
    result = payloads.result_in(span.output)
    return {"error": span.error} if span.error and not result else result


def _told(requests: Sequence[Request]) -> Told:
    """A chain may hand one model's words to the next as a prompt. They are still the assistant's own."""
    return tuple(dict.fromkeys(_prompts(requests)))


def _prompts(requests: Sequence[Request]) -> Iterator[Any]:
    own: list[str] = []
    for request in requests:
        for role, texts in (("system", request.chat.system), ("user", request.chat.asked)):
            for text in texts:
                for words in own:
                    text = text.replace(words, "") if len(words) >= _QUOTED or words == text else text
                if text.strip():
                    yield role, text
        own += filter(None, [request.words.strip()])


def _latency(spans: Sequence[Span]) -> float | None:
    """Work that goes on after the root has ended, such as an evaluation, kept nobody waiting."""
    timed = [span for span in spans if span.end is not None]
    timed = [span for span in timed if not span.parent] or timed
    if not timed:
        return None
    return round(max(span.end or 0 for span in timed) - min(span.start or 0 for span in timed), 4)
