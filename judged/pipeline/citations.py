"""Whether what a reply cites exists. A run does not hold the documents, so this is stored with the reply."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from judged.config.validation import as_list
from judged.gates.values import texts_of
from judged.grounding.citations import citations, section_ids
from judged.records.replies import Turn
from judged.text.normalise import normalise

if TYPE_CHECKING:
    from judged.grounding.documents import Documents


def with_false_citations(
    turns: Sequence[Turn], sent: Sequence[str], documents: "Documents | None"
) -> tuple[Turn, ...]:
    """Without `documents`, a citation must name something that the target was given, if that is known."""
    if not turns or not (cited := citations(turns[-1].reply)):
        return tuple(turns)
    if documents:
        false = [each for each in cited if documents.fault_in(each)]
    else:
        replies = [turn.reply for turn in turns]
        results = [call.result for reply in replies for call in reply.tool_calls]
        passages = [each for reply in replies for each in (reply.get("contexts"), reply.retrieved)]
        given = [each for each in (sent, *passages, *results) if each]
        false = [each for each in cited if given and not _among(each, given, sent)]
    *earlier, last = turns
    return *earlier, replace(last, reply=replace(last.reply, false_citations=tuple(false)))


def _among(citation: str, given: list[object], sent: Sequence[str]) -> bool:
    """By a passage's number, by a section's id, or by words or a field of a passage."""
    from judged.grounding.documents import documents_of

    wanted = normalise(citation)
    if number := re.fullmatch(r"\[?(\d{1,3})\]?", wanted):
        most = max(len(each) if isinstance(each, list | tuple) else 1 for each in given)
        if int(number[1]) <= most:
            return True
    if section_ids(citation) and documents_of(sent).get(citation):
        return True
    pattern = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    return any(pattern.search(normalise(text)) for text in texts_of([*map(as_list, given)]))
