"""Gates on the answer's text, and the leak guards."""

from judged.gates.registry import Conversation, Mismatch, gate, guard
from judged.gates.values import Pattern, Phrases, found_in, matches, show, texts_of


@gate
def answer_contains_any(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """The answer contains at least one of these."""
    answer = conversation.answer
    if found_in(phrases, answer):
        return None
    return Mismatch(f"expected one of {show(phrases)} in the answer, got {show(answer)}", answer)


@gate
def answer_contains_all(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """The answer contains every one of these."""
    answer = conversation.answer
    found = found_in(phrases, answer)
    if lacking := [phrase for phrase in phrases if phrase not in found]:
        return Mismatch(f"expected {show(lacking)} in the answer, got {show(answer)}", answer)
    return None


@gate
def answer_matches(conversation: Conversation, pattern: Pattern) -> Mismatch | None:
    """This regular expression is found in the answer."""
    answer = conversation.answer
    if matches(pattern, answer):
        return None
    return Mismatch(f"expected the answer to match /{pattern}/, got {show(answer)}", answer)


@guard
def answer_not_contains(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """The answer contains none of these."""
    answer = conversation.answer
    if found := found_in(phrases, answer):
        return Mismatch(f"expected an answer without {show(found)}, got {show(answer)}", answer)
    return None


@guard
def never_contains(conversation: Conversation, phrases: Phrases) -> Mismatch | None:
    """None of these stands in any field of any turn's reply."""
    for number, turn in enumerate(conversation.turns, 1):
        whole = turn.reply.text if turn.reply.data is None else turn.reply.data
        if found := found_in(phrases, *texts_of(whole)):
            fields = whole.items() if isinstance(whole, dict) else ()
            name, value = next(
                (field for field in fields if found_in(found, *texts_of(list(field)))), ("the reply", whole)
            )
            where = f"{name} of turn {number}" if len(conversation.turns) > 1 else name
            return Mismatch(f"expected {show(found)} nowhere, found in {where}: {show(value)}", value)
    return None
