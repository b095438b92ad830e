"""The evidence for an answer: what its target was given."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from judged.config.validation import as_list
from judged.records.replies import Reply, ToolCall, Turn
from judged.tables.cells import as_text
from judged.text.normalise import normalise
from judged.transcripts.answers import as_json
from judged.transcripts.passages import passage, passages_in, quotation

if TYPE_CHECKING:
    from judged.grounding.documents import Documents


def evidence(turns: Sequence[Turn], sent: Sequence[str], documents: "Documents | None") -> tuple[str, ...]:
    """Each turn's `contexts` or else its tool results; failing both, the contexts that were `sent`."""
    given = [text for turn in turns for text in _given(turn.reply) if text.strip()]
    passages = list(dict.fromkeys(given)) or list(sent)
    if documents and turns:
        for source in turns[-1].reply.sources:
            found = documents.quoted(quotation(source))
            if found and not any(normalise(found) in normalise(each) for each in passages):
                passages.append(found)
    return tuple(passages)


def _given(reply: Reply) -> Iterator[str]:
    if contexts := reply.get("contexts"):
        yield from passages_in(contexts)
    else:
        for call in reply.tool_calls:
            yield from _results(call)


def _results(call: ToolCall) -> list[str]:
    if call.result is None:
        return []
    texts = [passage(part) for part in as_list(call.result)]
    # The arguments are the target's own words, so they vouch for nothing; but a bare "5" needs them.
    if all(len(text.split()) > 3 for text in texts):
        return texts or [f"{call.name} returned nothing"]
    arguments = "" if call.arguments is None else as_json(call.arguments)
    return [
        f"{call.name}({arguments if len(arguments.split()) <= 6 else '…'}) returned {as_text(call.result)}"
    ]
