"""Gates that would have caught a fault which the judge found, worked out from the case itself."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from judged.authoring.expects import with_gate
from judged.gates.check import Checker
from judged.gates.figures import figures_lacking, stated_figures
from judged.gates.registry import Conversation
from judged.records.replies import Reply, Turn
from judged.records.scores import Claim
from judged.records.verdicts import CaseResult
from judged.text.figures import figures
from judged.text.words import key_words

Expect = dict[str, Any]

_RUN_OF_WORDS = re.compile(r"[$€£]?[\w\u200c]+(?:(?:[-'’.,:/]| [$€£]?)[\w\u200c]+)*%?")
_PHRASE_WORDS = 3


def derived_gates(result: CaseResult, turn: int, expect: Expect, claims: Sequence[Claim]) -> Expect:
    """To add to the `expect` of a turn, counted from 1. Each stops its answer and passes the references."""
    case, turns = result.case, result.attempt.turns[:turn]
    references = case.references if turn == len(case.turns) else ()
    # What the target was told is fit to repeat, so no guard may forbid it.
    allowed = [*references, *result.attempt.contexts, *case.turns]
    sought = [_for_claim(claim, result, references) for claim in claims]
    if turn == len(case.turns):
        sought.append(_for_case(result))
    added: Expect = {}
    for candidates in sought:
        for candidate in candidates:
            [(name, value)] = candidate.items()
            gate, whole = Checker.of(name, value, date.today()), with_gate(expect | added, candidate)
            right = allowed if name == "answer_not_contains" else () if value is True else references
            if not gate or not whole or gate.holds(Conversation(turns)):
                continue
            if all(gate.holds(Conversation((Turn("", Reply(text)),))) for text in right):
                added |= whole
                break
    return added


def _for_case(result: CaseResult) -> Iterator[Expect]:
    case = result.case
    if case.answerable is False:
        yield {"refuses": True}
    elif case.references or case.answerable:
        yield {"refuses": False}


def _for_claim(claim: Claim, result: CaseResult, references: Sequence[str]) -> Iterator[Expect]:
    """The right figure where it is known, or else the words that nothing supports."""
    answer, contexts = result.attempt.answer_in(claim.turn), result.attempt.contexts
    known = "\n".join([*contexts, *references, *result.case.turns])
    wrong = figures_lacking(stated_figures(claim.text), known)
    if wrong and references:
        for figure in figures_lacking(stated_figures(references[0]), answer):
            yield {"answer_has_figures": [figure]}
    if wrong and claim.verdict == "contradicted":
        cited = " ".join(contexts[each.context][each.start : each.end] for each in claim.evidence)
        units = {(each.kind, each.unit) for each in figures(claim.text) if each.text in wrong}
        alike = [each.text for each in figures(cited) if (each.kind, each.unit) in units]
        if len(lacking := figures_lacking(alike, answer)) == 1:
            yield {"answer_has_figures": lacking}
    blamed = " ".join(answer[start:end] for start, end in claim.faulty)
    yield from ({"answer_not_contains": [each]} for each in _phrases(claim.text, blamed, known))


def _phrases(claim: str, blamed: str, known: str) -> list[str]:
    """Those with most words that are at fault or in no evidence come first."""
    given, faulty = set(key_words(known)), set(key_words(blamed))
    runs = [run.split() for run in _RUN_OF_WORDS.findall(claim)]
    windows = [
        run[at : at + length]
        for run in runs
        for length in (min(2, len(run)), _PHRASE_WORDS)
        for at in range(len(run) - length + 1)
    ]

    def worth(words: list[str]) -> tuple[int, bool]:
        keys = key_words(" ".join(words))
        whole = bool(key_words(words[0]) and key_words(words[-1]))
        return sum((key not in given) * (1 + 2 * key[0].isdecimal()) + (key in faulty) for key in keys), whole

    return [
        " ".join(words) for words in sorted(windows, key=worth, reverse=True) if key_words(" ".join(words))
    ]
