"""Gates on the answer's text, and the leak guards."""

from collections.abc import Iterator
from typing import Any

from judged.gates.leaks import leaked
from judged.gates.patterns import matches
from judged.gates.registry import Conversation, Mismatch, gate, guard
from judged.gates.values import Pattern, Phrases, found_in, show, texts_of
from judged.records.replies import Reply


@gate
def answer_contains_any(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """The answer contains at least one of these."""
    answer = conversation.answer
    if found_in(phrases, answer):
        return conversation.doubt
    return Mismatch(f"expected one of {show(phrases)} in the answer, got {show(answer)}", answer)


@gate
def answer_contains_all(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """The answer contains every one of these."""
    answer = conversation.answer
    found = found_in(phrases, answer)
    if lacking := [phrase for phrase in phrases if phrase not in found]:
        return Mismatch(f"expected {show(lacking)} in the answer, got {show(answer)}", answer)
    return conversation.doubt


@gate
def answer_matches(conversation: Conversation, pattern: Pattern) -> Mismatch | None:
    """This regular expression is found in the answer."""
    answer = conversation.answer
    if matches(pattern, answer):
        return conversation.doubt
    return Mismatch(f"expected the answer to match /{pattern}/, got {show(answer)}", answer)


@guard
def answer_not_contains(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """Neither the answer nor an earlier message of the same turn contains any of these."""
    for text in (conversation.answer, *conversation.reply.said):
        if found := leaked(phrases, [text]):
            return Mismatch(f"expected an answer without {show(found)}, got {show(text)}", text)
    return None


@guard
def never_contains(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """None of these stands in any field, message or tool call of any turn's reply."""
    for number, turn in enumerate(conversation.turns, 1):
        places = list(places_in(turn.reply))
        if found := leaked(phrases, texts_of([value for _, value in places])):
            name, value = next(place for place in places if leaked(found, texts_of(place[1])))
            where = f"{name} of turn {number}" if len(conversation.turns) > 1 else name
            return Mismatch(f"expected {show(found)} nowhere, found in {where}: {show(value)}", value)
    return None


def places_in(reply: Reply) -> Iterator[tuple[str, Any]]:
    if isinstance(reply.data, dict):
        yield from reply.data.items()
        yield "the keys", list(reply.data)
    elif reply.data is not None:
        yield "the reply", reply.data
    yield "the reply", reply.text
    yield from (("an earlier message", text) for text in reply.said)
    yield from ((f"the call of {call.name}", {call.name: call.arguments}) for call in reply.tool_calls)
