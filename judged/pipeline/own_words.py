"""The assistant's own words, where they come back to it in a prompt or in a tool's result."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from judged.records.replies import ToolCall, Turn
from judged.tables.cells import as_data
from judged.tables.columns import field_of
from judged.text.sentences import sentence_spans

_PASTED_REPLY = re.compile(r"^((?:user|human|کاربر): .*\n+(?:assistant|ai|دستیار):).*", re.I | re.M)
"""In a chat that was written out. Only its first line: those below may be passages again."""


def without(prompt: str, pasted: Iterable[str]) -> str:
    """A text of a few words may stand there by chance, and stays."""
    for text in pasted:
        if len(text.split()) > 3:
            prompt = prompt.replace(text.strip(), "")
    return prompt.strip()


def without_own_words(prompt: str, earlier: Sequence[Turn], known: Collection[str]) -> str:
    """A sentence that the assistant took from the evidence `known` so far is not its own."""
    # Nothing says what the answers of a mere history were taken from, so they count only as wholes.
    answers = [turn.reply.text for turn in earlier if not turn.history]
    sentences = [text[slice(*span)] for text in answers for span in sentence_spans(text)]
    quoted = [text for text in (*(turn.reply.text for turn in earlier), *sentences) if text.strip() in prompt]
    own = [text for text in quoted if not any(text.strip() in each for each in known)]
    return _PASTED_REPLY.sub(r"\1", without(prompt, own))


def is_query(argument: str) -> bool:
    return argument == "q" or field_of(argument) == "question"


def without_echo(call: ToolCall) -> Any:
    """The result. A search may repeat its query, and a scratch pad its note."""
    arguments = call.arguments if isinstance(call.arguments, dict) else {"": call.arguments}
    sent = [value for value in arguments.values() if isinstance(value, str) and len(value.split()) > 2]
    if call.result in sent:
        return "…"
    if not sent or not isinstance(result := as_data(call.result), dict):
        return call.result
    echoes = {name: "…" for name, value in result.items() if is_query(name) and value in sent}
    return result | echoes if echoes else call.result
