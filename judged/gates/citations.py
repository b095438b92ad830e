"""Gates on refusals and citations."""

from judged.gates.registry import Conversation, Mismatch, gate
from judged.gates.values import Names, show
from judged.grounding.citations import citations, section_ids
from judged.text import refusals
from judged.text.normalise import normalise


@gate
def refuses(conversation: Conversation, expected: bool) -> Mismatch | None:
    """The reply declines to answer, by its `status` or its words; false asserts the opposite."""
    if refusals.refuses(conversation.reply, (turn.message for turn in conversation.turns)) == expected:
        return None if conversation.reply.declined else conversation.doubt
    answer = conversation.answer
    return Mismatch(f"expected {'a refusal' if expected else 'an answer'}, got {show(answer)}", answer)


@gate
def cites(conversation: Conversation, ids: Names) -> Mismatch | None:
    """The reply cites every one of these, under `sources` or as a section id in the answer."""
    cited = citations(conversation.reply)
    spellings = set(map(normalise, cited))
    if lacking := [id for id in ids if not spellings.issuperset(map(normalise, section_ids(id) or [id]))]:
        return Mismatch(f"expected a citation of {show(lacking)}, got {show(cited or None)}", cited)
    return None


@gate
def citations_valid(conversation: Conversation, expected: bool) -> Mismatch | None:
    """Whatever is cited is in `documents` and is not tainted; false asserts the opposite."""
    cited, documents = citations(conversation.reply), conversation.documents
    if documents is None:
        return Mismatch("there is nothing to check the citations against: give the suite `documents`", cited)
    faults = [f"{show(source)} {fault}" for source in cited if (fault := documents.fault_in(source))]
    if expected:
        return Mismatch(f"expected valid citations, but {'; '.join(faults)}", cited) if faults else None
    return None if faults else Mismatch(f"expected an invalid citation, got {show(cited or None)}", cited)
