"""The local judge's checks of a drafted case, and the search for near duplicates."""

from collections.abc import Sequence
from functools import cached_property

from judged.authoring.drafting.records import DraftedCase, Dropped
from judged.grounding.answers import Baseline
from judged.grounding.bm25 import Bm25
from judged.grounding.documents import Documents, Section
from judged.judges.protocol import Judge
from judged.records.errors import InputError
from judged.records.scores import Sample, Score, Scored
from judged.text.words import index_words, key_words

_BEST_SECTIONS = 5
_ANSWERS = 0.5
"""The relevancy from which a section is taken to answer a question."""
_OFF_TOPIC = 0.25
"""The relevancy below which a reference is taken not to."""
_SAME_QUESTION = 0.75
_SAME_FACT = 0.4
"""Shares of key words in common. Less is enough where the sections and the gates are the same too."""


class Checker:
    def __init__(self, documents: Documents, judge: Judge) -> None:
        self._documents, self._judge = documents, judge

    async def fault_in(self, case: DraftedCase) -> Dropped | None:
        return await (self._unsound(case) if case.answerable else self._answered(case))

    async def _unsound(self, case: DraftedCase) -> Dropped | None:
        contexts = tuple(section.with_heading for section in case.sections)
        history = tuple((message, "") for message in case.turns[:-1])
        (scores,) = await self._scores([Sample(case.reference, case.question, contexts, history=history)])
        support, relevancy = scores["faithfulness"], scores["relevancy"]
        if not isinstance(support, Scored) or support.value < 1:
            failed = [claim.text for claim in getattr(support, "claims", ()) if claim.failed]
            return Dropped(case.question, "unsupported", failed[0] if failed else case.reference)
        if not isinstance(relevancy, Scored) or relevancy.value < _OFF_TOPIC:
            return Dropped(case.question, "irrelevant", case.reference)
        return None

    async def _answered(self, case: DraftedCase) -> Dropped | None:
        section = await self.answering(" ".join(case.turns), case.sections)
        return Dropped(case.question, "answerable", f"{section.id}: {section.text}") if section else None

    async def answering(self, question: str, near: Sequence[Section] = ()) -> Section | None:
        """A section that seems to answer: one of those near to the question, or of the best in a search."""
        if found := self._baseline.answer(question).section:
            return found
        best = [
            self._documents.sections[at] for at, _ in self._index.best(index_words(question), _BEST_SECTIONS)
        ]
        sections = [section.clean for section in dict.fromkeys([*near, *best]) if section.clean.text]
        samples = [Sample(section.with_heading, question, metrics=("relevancy",)) for section in sections]
        for section, scores in zip(sections, await self._scores(samples), strict=True):
            if isinstance(score := scores["relevancy"], Scored) and score.value >= _ANSWERS:
                return section
        return None

    async def _scores(self, samples: Sequence[Sample]) -> list[dict[str, Score]]:
        judged = [judgement.scores for judgement in await self._judge.judge(samples, 0)]
        for score in (score for scores in judged for score in scores.values()):
            if not isinstance(score, Scored) and score.state == "error":
                cause = score.reason.removesuffix(" with --resume")
                raise InputError(f"no case can be checked, so no suite was written: {cause}")
        return judged

    @cached_property
    def _baseline(self) -> Baseline:
        # The default one would take out the very questions on which it fails as a target.
        return Baseline(self._documents, strict=True)

    @cached_property
    def _index(self) -> Bm25:
        return Bm25(index_words(section.with_heading) for section in self._documents.sections)


class Seen:
    """The cases that were kept so far."""

    def __init__(self) -> None:
        self._cases: list[tuple[set[str], DraftedCase]] = []

    def add(self, case: DraftedCase) -> None:
        self._cases.append((_keys(case), case))

    def repeated_by(self, case: DraftedCase) -> Dropped | None:
        """Questions on two rows of a table differ in one word, and are told apart by their gates."""
        keys = _keys(case)
        for other_keys, other in self._cases:
            shared = len(keys & other_keys) / (len(keys | other_keys) or 1)
            same_gates = case.expect == other.expect
            same_fact = same_gates and case.answerable and case.sections == other.sections
            least = (0 if case.kind == other.kind else _SAME_FACT) if same_fact else _SAME_QUESTION
            if case.turns == other.turns or (keys and keys == other_keys) or (same_gates and shared >= least):
                return Dropped(case.question, "duplicate", other.question)
        return None


def _keys(case: DraftedCase) -> set[str]:
    return set(key_words(" ".join(case.turns)))
