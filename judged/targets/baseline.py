"""The BM25 baseline as a target with the grounded contract."""

from typing import Literal

from judged.grounding.answers import Baseline
from judged.grounding.documents import Documents, documents_of
from judged.records.cases import SuiteCase
from judged.records.errors import InputError
from judged.records.replies import Reply
from judged.targets.protocol import Session, Target, TargetSettings, TargetSetup
from judged.text.fingerprint import fingerprint


class BaselineSettings(TargetSettings):
    knows_categories = False
    baseline: Literal["default", "strict"]

    async def make(self, setup: TargetSetup) -> Target:
        if not setup.documents and not any(case.contexts for case in setup.cases):
            raise InputError("the baseline needs `documents` in the suite, or `contexts` on the cases")
        return BaselineTarget(setup.documents, self.baseline == "strict", setup.allow_passages)


class BaselineTarget(Target):
    """Answers from the suite's documents or, when it has none, from each case's own contexts."""

    keeps_time = True

    def __init__(self, documents: Documents | None, strict: bool, allowed: tuple[str, ...]) -> None:
        self.description = "strict BM25 baseline" if strict else "BM25 baseline"
        self.fingerprint = fingerprint(self.description, documents and documents.fingerprint)
        self.sees_contexts = documents is None
        self._strict, self._allowed = strict, allowed
        self._baseline = Baseline(documents, strict) if documents else None

    def open(self, case: SuiteCase) -> Session:
        baseline = self._baseline or Baseline(documents_of(case.contexts, self._allowed), self._strict)

        async def session(message: str) -> Reply:
            answer = baseline.answer(message)
            section = answer.section
            data = {
                "status": answer.status,
                "category": "general",
                "answer": answer.answer,
                "items": [],
                "missing": [] if section else [message],
                "sources": answer.sources,
                "contexts": [section.with_heading] if section else [],
            }
            return Reply(answer.answer, data)

        return session
