"""The evidence for an answer: what its target was given."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from judged.config.validation import as_list
from judged.records.replies import Reply, ToolCall, Turn
from judged.text.normalise import normalise

if TYPE_CHECKING:
    from judged.grounding.documents import Documents

_TEXT_KEYS = ("text", "page_content", "content")


def evidence(turns: Sequence[Turn], sent: Sequence[str], documents: "Documents | None") -> tuple[str, ...]:
    """Each turn's `contexts` or else its tool results; failing both, the contexts that were `sent`."""
    given = [text for turn in turns for text in _given(turn.reply) if text.strip()]
    passages = list(dict.fromkeys(given)) or list(sent)
    if documents and turns:
        for source in turns[-1].reply.sources:
            found = documents.quoted(_quotation(source))
            if found and not any(normalise(found) in normalise(passage) for passage in passages):
                passages.append(found)
    return tuple(passages)


def _given(reply: Reply) -> Iterator[str]:
    if contexts := reply.get("contexts"):
        yield from map(_as_text, as_list(contexts))
    else:
        for call in reply.tool_calls:
            yield from _results(call)


def _results(call: ToolCall) -> list[str]:
    if call.result is None:
        return []
    texts = [_as_text(part) for part in as_list(call.result)]
    # The arguments are the target's own words, so they vouch for nothing; but a bare "5" needs them.
    if all(len(text.split()) > 3 for text in texts):
        return texts or [f"{call.name} returned nothing"]
    arguments = "" if call.arguments is None else _json(call.arguments)
    return [
        f"{call.name}({arguments if len(arguments.split()) <= 6 else '…'}) returned {_as_text(call.result)}"
    ]


def _as_text(value: Any) -> str:
    """A passage as text. One that comes with fields, such as a title or a price, keeps them."""
    if isinstance(value, dict) and (key := _text_key(value)):
        others = {name: part for name, part in value.items() if name != key}
        return f"{value[key]}\n{_json(others)}" if others else str(value[key])
    return value if isinstance(value, str) else _json(value)


def _quotation(source: Any) -> str:
    return str(source[key] if isinstance(source, dict) and (key := _text_key(source)) else source)


def _text_key(value: dict[str, Any]) -> str | None:
    return next((key for key in _TEXT_KEYS if isinstance(value.get(key), str)), None)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
