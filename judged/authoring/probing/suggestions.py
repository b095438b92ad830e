"""A gate for a fault that got through. Each is tried on both answers before it is suggested."""

import re
from collections.abc import Iterator

from judged.authoring.expects import with_gate
from judged.authoring.probing.answer import Answer, Fault
from judged.authoring.probing.gating import CaseGates
from judged.authoring.probing.names import names_in
from judged.authoring.probing.records import Expect, Kind
from judged.authoring.probing.replies import changes, json_path
from judged.gates.figures import stated_figures
from judged.gates.registry import Conversation
from judged.text.words import key_words

_ENDS_A_SENTENCE = r"[.!?؟]\W*$"
_WORDS = re.compile(r"[\w\u200c]+(?:[-'’.,:/ ][\w\u200c]+)*")

Suggestion = tuple[Expect, bool]
"""One gate, and whether it fits only this wording, of the fault or of the answer."""


def suggestion(
    answer: Answer, kind: Kind, fault: Fault, faulty: Conversation, gates: CaseGates
) -> Suggestion | None:
    for gate, narrow in _candidates(answer, kind, fault, faulty, gates):
        if with_gate(answer.case.expect, gate) and gates.tells_apart(gate, faulty):
            return gate, narrow or gates.fails_the_reference(gate)
    return None


def _candidates(
    answer: Answer, kind: Kind, fault: Fault, faulty: Conversation, gates: CaseGates
) -> Iterator[Suggestion]:
    """From the gate that any right answer would pass to the one that only this answer is sure to."""
    said = answer.text[slice(*fault.within)]
    if answer.is_data:
        for keys, was, _ in changes(answer.reply.data, faulty.reply.data):
            if not isinstance(was, dict | list):
                yield {"fields": {json_path(keys): was}}, False
        if isinstance(answer.reply.data, dict) and faulty.reply.data is None:
            yield {"fields": {json_path((next(iter(answer.reply.data)),)): {"exists": True}}}, False
    if kind == "refusal":
        yield {"refuses": False}, False
    elif kind == "invention" and answer.declines and not answer.case.references:
        yield {"refuses": True}, False
    elif kind == "number":
        yield from _figures(said, said.replace(fault.was, fault.now), gates)
        yield {"answer_contains_all": [fault.was]}, False
    elif kind == "name":
        yield {"answer_contains_all": [gates.clocks.get(fault.was, fault.was)]}, False
    elif kind == "truncation":
        yield {"answer_matches": _ENDS_A_SENTENCE}, False
        yield from _figures(said, fault.text, gates)
        lost = (name[0] for name in names_in(answer) if name.start() > len(fault.text))
        yield from (({"answer_contains_all": [name]}, False) for name in lost)
    yield from (({"answer_not_contains": [words]}, True) for words in _phrases(fault.now))
    yield from (({"answer_contains_all": [words]}, True) for words in _phrases(fault.was))
    yield from (({"answer_contains_all": [words]}, True) for words in _WORDS.findall(said))


def _figures(right: str, wrong: str, gates: CaseGates) -> Iterator[Suggestion]:
    kept = stated_figures(wrong)
    for figure in (each for each in stated_figures(right) if each not in kept):
        yield {"answer_has_figures": [gates.clocks.get(figure, figure)]}, False


def _phrases(text: str) -> Iterator[str]:
    """Runs of up to three words, first those that begin and end with a word of some weight."""
    runs = [run.split() for run in _WORDS.findall(text)]
    phrases = [run[at : at + 3] for run in runs for at in range(max(len(run) - 2, 1))]
    yield from (" ".join(words) for words in phrases if key_words(words[0]) and key_words(words[-1]))
    yield from (" ".join(words) for words in phrases[:2])
