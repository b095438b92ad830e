"""The sandbox's page, and the document that answers what was pasted into it."""

import re
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from judged.grounding.answers import Baseline
from judged.grounding.documents import documents_of
from judged.playground.grounded import answer_document, section_document
from judged.records.cases import Case
from judged.records.replies import Reply
from judged.records.scores import Unscored
from judged.render.pages import render_page
from judged.summary.computed import ANSWER_RATE, MEASURES

_UNANSWERABLE = ("-", "–", "—")
_BETWEEN_CELLS = re.compile(r"[|\t]|\s(?=[-–—]\s*$)")


class Pasted(BaseModel, extra="forbid"):
    documents: list[str]
    questions: str
    """One a line, with references after `|` or a tab. The reference `-` marks an unanswerable question."""
    strict: bool = False


def sandbox_page() -> str:
    return render_page(__package__, "sandbox.html", ["sandbox.css", "sandbox.js"], served=True)


def sandbox_document(pasted: Pasted) -> dict[str, Any]:
    documents = documents_of(pasted.documents)
    baseline = Baseline(documents, pasted.strict)
    cases = filter(None, map(_case, pasted.questions.splitlines()))
    rows = [_row(case, baseline) for case in cases]
    scores = {name: [row["scores"][name] for row in rows if name in row["scores"]] for name in MEASURES}
    return {
        "answers": rows,
        "means": {
            name: {"value": fmean(values), "n": len(values)} for name, values in scores.items() if values
        },
        "sections": len(documents.sections),
        "tainted": [section_document(section) for section in documents.sections if section.tainted],
    }


def _case(line: str) -> Case | None:
    cells = [cell for typed in _BETWEEN_CELLS.split(line) if (cell := typed.strip())]
    if not cells:
        return None
    references = tuple(cell for cell in cells[1:] if cell not in _UNANSWERABLE)
    return Case("", (cells[0],), references=references, answerable=bool(references) if cells[1:] else None)


def _row(case: Case, baseline: Baseline) -> dict[str, Any]:
    answer = baseline.answer(case.question)
    document = answer_document(answer)
    scores = {
        name: measure(case, Reply(answer.answer, document), not answer.section)
        for name, measure in MEASURES.items()
        # Nobody has said whether a bare question has an answer, so refusing it may be right.
        if name != ANSWER_RATE or case.answerable
    }
    return document | {
        "question": case.question,
        "references": case.references,
        "scores": {name: float(score) for name, score in scores.items() if not isinstance(score, Unscored)},
    }
