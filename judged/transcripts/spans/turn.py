"""The spans of one trace as a turn: what was asked, what was answered, and what the answer had to go on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

from judged.records.replies import Reply
from judged.records.usage import Usage
from judged.tables.cells import as_text, dig
from judged.transcripts.answers import answer_in, fields_of, is_prose
from judged.transcripts.chats import Told
from judged.transcripts.events import Event, Said, last_words
from judged.transcripts.passages import documents_in, passages_attached, passages_beside
from judged.transcripts.replies import ends_in_call, read_reply, with_record
from judged.transcripts.spans import payloads
from judged.transcripts.spans.deeds import Account, deeds_of
from judged.transcripts.spans.span import Span
from judged.transcripts.spans.tree import Tree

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
        if not events:
            return cls()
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
    spans: Sequence[Span]
    message: str
    reply: Reply
    history: Sequence[Event]
    """The earlier messages that its model was sent."""

    @property
    def only_searches(self) -> bool:
        return self.reply.textless and not (self.message or self.reply.tool_calls or self.reply.error)


def turns_of(spans: Sequence[Span], mapping: Mapping[str, str]) -> list[TracedTurn]:
    """The spans are in the order of their start. They are one turn, unless a chat ran under one span."""
    tree = Tree(spans)
    requests = list(map(_request, tree.models))
    heads = [head for before, after in pairwise(requests) if (head := _new_turn(spans, tree, before, after))]
    if not heads:
        return [_turn(spans, tree, requests, mapping)]
    parts: list[list[Span]] = [[]]
    around = {each for head in heads for each in tree.path_to(head)[:-1]}
    for span in spans:
        if span in heads:
            parts.append([])
        if span not in around:
            parts[-1].append(span)
    return [turn for part in parts if part for turn in turns_of(part, mapping)]


def _new_turn(spans: Sequence[Span], tree: Tree, before: Request, after: Request) -> Span | None:
    """Where it begins, if the user has replied. Within one step, such a reply is the application's own."""
    if not before.words or Said("assistant", before.words) not in after.chat.history:
        return None
    head = next(span for span in tree.path_to(after.span) if span.input is not None)
    follows = head not in tree.path_to(before.span) and spans.index(head) > spans.index(before.span)
    return head if follows else None


def _turn(
    spans: Sequence[Span], tree: Tree, requests: Sequence[Request], mapping: Mapping[str, str]
) -> TracedTurn:
    path = tree.path_to(tree.models[-1] if tree.models else tree.last_step())
    message, given, opening = _question(spans, tree.path_to(tree.models[0]) if tree.models else path, mapping)
    message = message or next(("\n\n".join(each.chat.asked) for each in requests if each.chat.asked), "")

    outputs = ((span, payloads.output_in(span.output)) for span in path if span.kind == "step")
    answering, output = next(((span, data) for span, data in outputs if data is not None), (None, None))
    if "answer" in mapping:
        output = payloads.output_in(mapped(spans, mapping, "answer")) or ""
    closing = Chat.of(payloads.chat_in(output) or ())
    reply = _answer(output, closing, requests)

    own: list[Account] = [(each.span, [*each.chat.since, *each.received]) for each in requests]
    own += [(spans[-1], opening.since), (spans[-1], closing.since)]
    inner = [(span, _request(span).received) for span in tree.requests if span not in tree.models]
    said = [each for _, events in own for each in events if isinstance(each, Said)]
    reply = with_record(reply, [*deeds_of([*own, *inner], tree.tools), *said])

    contexts = [text for span in tree.retrievers for text in documents_in(payloads.data_in(span.output))]
    contexts = contexts or passages_beside(output) or passages_beside(given)
    contexts += [text for span in tree.models for text in passages_attached(payloads.data_in(span.input))]
    if "contexts" in mapping:
        contexts = documents_in(payloads.data_in(mapped(spans, mapping, "contexts")))
    # A step that gave an answer has dealt with any failure below it.
    failed = (as_text(span.error) for span in (path[: path.index(answering) + 1] if answering else path))
    usages = [span.usage for span in tree.requests if span.usage]
    reply = replace(
        reply,
        retrieved=tuple(dict.fromkeys(contexts)),
        told=_told(requests) if requests else _told([Request(spans[0], opening, ())]),
        error=next(filter(None, failed), reply.error),
        textless=not reply.text and (reply.textless or ends_in_call(reply) or not path),
        usage=sum(usages, Usage()) if usages else None,
        latency_s=_latency(spans),
    )
    history = opening.history or (_history(requests) if requests else closing.history)
    return TracedTurn(spans, message or as_text(given), reply, history)


def _question(
    spans: Sequence[Span], path: Sequence[Span], mapping: Mapping[str, str]
) -> tuple[str, Any, Chat]:
    """The user's message if it shows, the input that it is part of, and the messages of that input."""
    inputs = (payloads.whole_in(span.input) for span in path if span.kind == "step")
    given = next((each for each in inputs if each is not None), None)
    if "question" in mapping:
        given = payloads.data_in(mapped(spans, mapping, "question"))
    events = payloads.chat_among(given) or []
    opening = Chat.of(events)
    # A chat that ends in an answer is the history, if the message is another argument.
    if (not opening.asked or last_words(events)) and (message := payloads.question_in(given)):
        return message, given, Chat(opening.system, events if opening.asked else ())
    return "\n\n".join(opening.asked), given, opening


def mapped(spans: Sequence[Span], mapping: Mapping[str, str], field: str) -> Any:
    """The value that --map names, from the first span that has it."""
    path = mapping.get(field)
    found = (value_at(span.record, path) for span in spans) if path else ()
    return next((value for value in found if value is not None), None)


def value_at(record: dict[str, Any], path: str) -> Any:
    value = dig(record, path)
    return dig(record.get("attributes"), path) if value is None else value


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


def _history(requests: Sequence[Request]) -> Sequence[Event]:
    """From the last request that has none of this turn's own words among its earlier messages."""
    own = [Said("assistant", each.words) for each in requests[:-1] if each.words]
    clean = [each.chat.history for each in requests if not any(said in each.chat.history for said in own)]
    return clean[-1] if clean else requests[0].chat.history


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
