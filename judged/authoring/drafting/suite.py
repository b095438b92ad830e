"""Drafted cases as a suite that runs as it is."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judged.authoring.drafting.records import DraftedCase
from judged.authoring.suite_text import Noted, beside, write_suite
from judged.text.sentences import sentence_spans
from judged.text.wording import cut
from judged.text.words import key_words

_QUOTED = 400


def write_draft(path: Path, cases: Sequence[DraftedCase], documents: Path, model: str) -> None:
    about = (
        f"A draft, written by the model {model} and checked by the local judge. No person has read it yet.",
        "Read each case beside its source: mend or delete what is wrong, and any gate that a right answer "
        "could fail.",
    )
    target = (
        "The baseline quotes the documents with no model, so it fails many cases. Put your assistant here:",
        "agent.py:answer, {http: ...}, {prompt: ..., model: ...} or {command: ...}.",
    )
    head = [
        Noted({"name": _name(documents.resolve()), "documents": beside(path, documents)}, about),
        Noted({"target": "baseline"}, target),
    ]
    write_suite(path, head, map(_noted, cases))


def _name(documents: Path) -> str:
    return documents.parent.name if documents.name in ("docs", "documents") else documents.stem


def _noted(case: DraftedCase) -> Noted:
    fields: dict[str, Any] = {"id": case.id}
    fields |= {"turns": case.turns} if len(case.turns) > 1 else {"question": case.question}
    files = (re.sub(r"\W+", "_", Path(section.file).stem) for section in case.sections)
    fields |= {"reference": case.reference, "tags": [*dict.fromkeys([case.kind, *files])]}
    fields |= {"group": case.sections[0].id} if case.answerable else {"answerable": False}
    lead = "Source" if case.answerable else "Not answered by the documents. Nearest"
    comments = [
        line
        for section in case.sections
        for line in (
            f"{lead}: {', '.join(filter(None, [section.id, section.file, section.heading]))}",
            f"> {_quoted(section.text, case.reference)}",
        )
    ]
    return Noted(fields | {"expect": case.expect}, tuple(comments) or ("Not answered by the documents.",))


def _quoted(text: str, reference: str) -> str:
    """Of a long section, from the sentence that is most like the reference."""
    keys = set(key_words(reference))
    start, _ = max(
        sentence_spans(text), key=lambda span: len(keys.intersection(key_words(text[slice(*span)])))
    )
    return cut(f"… {text[start:]}" if start and len(text) > _QUOTED else text, _QUOTED)
