"""Gates on refusals and citations."""

from judged.gates.figures import figures_lacking, stated_figures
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
def admits_not_knowing(conversation: Conversation, expected: bool) -> Mismatch | None:
    """The reply declines, but may add what it does know: no figure that the documents and the user lack."""
    reply, answer = conversation.reply, conversation.answer
    asked = " ".join(turn.message for turn in conversation.turns)
    if refusals.admits_not_knowing(reply, [asked]) != expected:
        wanted = "to say that it does not know" if expected else "not to say that it does not know"
        return Mismatch(f"expected the reply {wanted}, got {show(answer)}", answer)
    if expected and (unknown := _unknown_figures(conversation, asked)):
        return Mismatch(f"expected no figure from outside the documents, got {show(unknown)}", answer)
    return None if reply.declined else conversation.doubt


def _unknown_figures(conversation: Conversation, asked: str) -> list[str]:
    unknown = figures_lacking(stated_figures(conversation.answer, ones=False), asked)
    for section in conversation.documents.sections if conversation.documents else ():
        if unknown and not section.tainted:
            unknown = figures_lacking(unknown, section.with_heading)
    return unknown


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
