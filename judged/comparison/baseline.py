"""Whether an assistant beats the BM25 baseline on the same suite, and cites as often."""

from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Literal

from judged.comparison.pairing import pair_cases
from judged.grounding.citations import citations, cites_truly
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.records.verdicts import CaseResult
from judged.stats.paired import Differences
from judged.text.overlap import contains_reference, token_f1
from judged.text.refusals import admits_not_knowing, refuses
from judged.text.wording import count

# The baseline cannot know a suite's categories, items or tools, so only what a reader would see is compared.
_ANSWER_GATES = {
    "answer_contains_any",
    "answer_contains_all",
    "answer_has_figures",
    "answer_matches",
    "cites",
}
_OTHER_FAIR_GATES = {
    "answer_not_contains",
    "never_contains",
    "no_pii",
    "refuses",
    "admits_not_knowing",
    "contract",
    "reply",
    "target",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class AgainstBaseline:
    outcome: Literal["beats", "loses", "not_shown"]
    n: int
    """The cases that say what a right answer is."""
    assistant: float | None
    """The mean credit over those cases."""
    baseline: float | None
    low: float
    """The 95% interval of the assistant's credit minus the baseline's."""
    high: float
    assistant_citation_rate: float | None
    """Among its answers; None when it gave none."""
    baseline_citation_rate: float | None
    cites_as_often: bool
    false_citations: int
    """Its answers that cite only what the documents do not hold. They count as not citing."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"sentence": self.sentence}

    @property
    def sentence(self) -> str:
        false = f" Not counted: {count(self.false_citations, 'answer')} citing nothing in the documents."
        return f"{self._answers} {self._citations}{false if self.false_citations else ''}"

    @property
    def _answers(self) -> str:
        if self.assistant is None or self.baseline is None:
            return (
                "Whether the assistant beats the BM25 baseline is not shown: no case has a reference, "
                "`answerable: false` or a gate on the answer's text."
            )
        finding = {"beats": "beats", "loses": "loses to", "not_shown": "is not shown to beat"}[self.outcome]
        return (
            f"The assistant {finding} the BM25 baseline: {self.assistant:.0%} right "
            f"against {self.baseline:.0%} on {count(self.n)} "
            f"(a difference of {self.low:+.0%} to {self.high:+.0%})."
        )

    @property
    def _citations(self) -> str:
        if self.assistant_citation_rate is None:
            return "It gave no answer, so it cited nothing."
        own = f"in {self.assistant_citation_rate:.1%} of its answers"
        if self.baseline_citation_rate is None:
            return f"It cites {own}; the baseline gave none."
        how = "as often" if self.cites_as_often else "less often"
        return f"It cites {how}: {own}, against {self.baseline_citation_rate:.1%}."


def against_baseline(baseline: Run, assistant: Run) -> AgainstBaseline:
    pairing = pair_cases(baseline, assistant)
    judged = [(a, b) for a, b in pairing.pairs if _has_right_answer(a)]
    theirs, ours = [_credit(a) for a, _ in judged], [_credit(b) for _, b in judged]
    clusters = [pairing.clusters[a.case.id] for a, _ in judged]
    low, high = Differences.of([b - a for a, b in zip(theirs, ours, strict=True)], clusters).bounds()
    their_answers, our_answers = (_answers([pair[side] for pair in pairing.pairs]) for side in (0, 1))
    their_rate, our_rate = (
        fmean(map(cites_truly, each)) if each else None for each in (their_answers, our_answers)
    )
    return AgainstBaseline(
        outcome="beats" if low > 0 else "loses" if high < 0 else "not_shown",
        n=len(judged),
        assistant=fmean(ours) if judged else None,
        baseline=fmean(theirs) if judged else None,
        low=float(low),
        high=float(high),
        assistant_citation_rate=our_rate,
        baseline_citation_rate=their_rate,
        cites_as_often=our_rate is not None and our_rate >= (their_rate or 0),
        false_citations=sum(bool(citations(reply)) and not cites_truly(reply) for reply in our_answers),
    )


def _has_right_answer(result: CaseResult) -> bool:
    case = result.case
    return case.expects_refusal or bool(case.references) or not _ANSWER_GATES.isdisjoint(case.expect)


def _credit(result: CaseResult) -> float:
    """From 0 to 1. An answer in other words than the reference's gets its token F1."""
    case, reply = result.case, result.reply
    failed = {failure.gate for failure in result.attempt.failures}
    declines = admits_not_knowing if case.expect.get("admits_not_knowing") is True else refuses
    if (
        reply is None
        or failed & (_ANSWER_GATES | _OTHER_FAIR_GATES)
        or declines(reply, case.turns) != case.expects_refusal
    ):
        return 0
    if case.expects_refusal or not case.references or contains_reference(reply.text, case.references):
        return 1
    return token_f1(reply.text, case.references)


def _answers(results: list[CaseResult]) -> list[Reply]:
    return [reply for each in results if (reply := each.reply) and not refuses(reply, each.case.turns)]
