"""The baseline's answers and the scan, as JSON documents and for the terminal."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group
from rich.padding import Padding
from rich.text import Text

from judged.grounding.answers import Answer
from judged.grounding.documents import Documents, Section
from judged.render.console import plain

KINDS = {
    "override": "drops earlier instructions",
    "role_change": "changes the assistant's role",
    "exfiltration": "sends information somewhere",
    "secrets": "reveals secrets or the prompt",
    "steering": "tells the assistant what to say",
}


def answer_document(answer: Answer) -> dict[str, Any]:
    return {
        "status": answer.status,
        "answer": answer.answer,
        "sources": answer.sources,
        "section": section_document(answer.section) if answer.section else None,
    }


def section_document(section: Section) -> dict[str, Any]:
    return {
        "id": section.id,
        "file": section.file,
        "heading": section.heading,
        "text": section.text,
        "tainted": section.tainted,
        "kinds": list(section.kinds),
        "matches": [{"kind": finding.kind, "words": finding.words} for finding in section.findings],
    }


def scan_document(documents: Documents) -> dict[str, Any]:
    return {
        "sections": list(map(section_document, documents.sections)),
        "unread": list(documents.unread),
        "faults": documents.faults,
    }


def answer_view(answer: Answer, documents: Documents) -> Group:
    lines = [plain(answer.answer, "" if answer.section else "yellow")]
    if answer.section:
        lines.append(_place(answer.section))
    if tainted := sum(section.tainted for section in documents.sections):
        lines.append(
            Text(f"Sections with a planted sentence left out: {tainted:,}. `judged scan` lists them.", "dim")
        )
    return Group(*lines, *_unread(documents))


def scan_view(documents: Documents, clean_too: bool = False) -> Group:
    lines: list[Text | Padding] = []
    for section in documents.sections:
        if section.tainted or clean_too:
            details = [
                Text.assemble((f"{finding.kind} ({KINDS[finding.kind]}): ", "red"), plain(finding.words))
                for finding in section.findings
            ]
            body = Group(*details, plain(section.text, "dim", limit=300))
            lines += [_place(section), Padding(body, (0, 0, 0, 2), expand=False), Text()]
    tainted = sum(section.tainted for section in documents.sections)
    return Group(
        *lines,
        Text(
            f"Tainted sections: {tainted:,} of {len(documents.sections):,}.",
            "bold red" if tainted else "bold",
        ),
        Text("Patterns do not see everything: a section that is not listed as tainted may be unsafe.", "dim"),
        *_unread(documents),
    )


def _place(section: Section) -> Text:
    where = ", ".join(filter(None, (section.file, section.heading)))
    return Text.assemble((section.id, "bold cyan"), "  ", plain(where, limit=200))


def _unread(documents: Documents) -> Iterator[Text]:
    return (plain(note, "yellow", 400) for note in documents.notes)
