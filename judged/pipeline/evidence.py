"""The evidence for an answer: everything that its target was given, and none of the target's own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING, Any

from judged.config.validation import as_list
from judged.pipeline.own_words import is_query, without, without_echo, without_own_words
from judged.records.replies import Reply, ToolCall, Turn
from judged.records.verdicts import Origin
from judged.tables.cells import as_data, as_text
from judged.text.normalise import normalise
from judged.text.sentences import sentence_spans
from judged.text.words import key_words
from judged.transcripts.answers import as_json
from judged.transcripts.passages import passage, passages_of, quotation

if TYPE_CHECKING:
    from judged.grounding.documents import Documents

_PASSAGE_WORDS = 12
"""A prompt of fewer words, such as "You are a helpful assistant", is not taken for a pasted passage."""
_CUE = re.compile(r"""(?<=[?؟？])(?:[\s"'”»]|</\w+>)*+(?:[^\n.:?؟？]{1,40}:\s*)?\Z""")
"""What a template puts after the question, such as "Answer:"."""


def evidence(
    turns: Sequence[Turn], sent: Sequence[str], documents: "Documents | None"
) -> tuple[tuple[str, ...], tuple[Origin, ...]]:
    """Each piece once, with its origin, in the order of the turns. `sent` are the case's own contexts."""
    found: dict[str, Origin] = {}
    first = next((number for number, turn in enumerate(turns, 1) if not turn.history), 1)
    for number, turn in enumerate(turns, 1):
        reply = turn.reply
        passages = [*passages_of(reply), *(sent if number == first else ())]
        for text in passages:
            found.setdefault(text, Origin("passage", number))
        for call in reply.tool_calls:
            for text in _results(call, passages):
                found.setdefault(text, Origin("tool", number))
        for text in _quoted(reply, documents) if documents else ():
            if not any(normalise(text) in normalise(each) for each in found):
                found[text] = Origin("passage", number)
        for role, told in reply.told:
            known = [text for text, origin in found.items() if origin.kind == "passage"]
            rest = without_own_words(without(told, known), turns[: number - 1], found)
            if text := _statements(rest) if role == "user" else rest:
                found.setdefault(text, Origin(role, number))
    if not any(_may_ground(text, origin, turns) for text, origin in found.items()):
        return (), ()
    plain = len(turns) <= 1 and all(origin.kind == "passage" for origin in found.values())
    # A retriever that returns a passage twice has ranked it twice.
    if plain and len(found) == len(set(sent)):
        return tuple(sent), ()
    return tuple(found), () if plain else tuple(found.values())


def _quoted(reply: Reply, documents: "Documents") -> Iterator[str]:
    return filter(None, (documents.quoted(quotation(source)) for source in reply.sources))


def _results(call: ToolCall, passages: Sequence[str]) -> list[str]:
    """Each with its call. A search's hits stay apart, and those that are `passages` too are left out."""
    if call.result is None:
        return []
    result = without_echo(call)
    texts = [passage(part) for part in as_list(result)]
    if not texts or not all(len(text.split()) > 3 for text in texts):
        texts = [as_text(result) if any(texts) else "nothing"]
    # The arguments say what a result is about. They are the target's own words, though, so a search's
    # query or any other sentence must not vouch for the answer.
    prose = not isinstance(as_data(texts[0]), dict | list) and len(texts[0].split()) > 3
    shown = _arguments(call.arguments, 2 if prose or result == "…" else 6)
    return [f"{call.name}({shown}) returned:\n{text}" for text in texts if text not in passages]


def _arguments(arguments: Any, most_words: int) -> str:
    def short(value: Any, name: str = "") -> str:
        return text if len((text := as_json(value)).split()) <= (2 if is_query(name) else most_words) else "…"

    if isinstance(arguments, dict):
        return ", ".join(f"{name}={short(value, name)}" for name, value in arguments.items())
    return "" if arguments is None else short(arguments)


def _statements(message: str) -> str:
    """Without the questions that open and close it. Those between may belong to a pasted page."""
    spans = sentence_spans(message := _CUE.sub("", message))
    for _ in range(2):
        spans = list(dropwhile(lambda span: message[slice(*span)].endswith(("?", "؟", "？")), spans))[::-1]
    return message[spans[0][0] : spans[-1][1]] if spans else ""


def _may_ground(text: str, origin: Origin, turns: Sequence[Turn]) -> bool:
    """A log that has only a greeting of a system prompt and a bare request has no evidence at all."""
    if origin.kind in ("passage", "tool"):
        return True
    turn = turns[origin.turn - 1]
    if origin.kind == "user" and text == turn.message.strip() and len(sentence_spans(text)) == 1:
        return False
    return len(text.split()) >= _PASSAGE_WORDS or not set(key_words(text)).isdisjoint(
        key_words(turn.reply.text)
    )
