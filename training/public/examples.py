"""The kinds of row that a source yields. One with a `file` goes to that plain file, for benchmarks/."""

from collections.abc import Iterator, Sequence
from typing import Any

from judged.text.claims import claim_spans
from training.rows import Row

Rows = Iterator[Row]


def claim(text: str, label: str) -> Row:
    return {"text": text, "label": label, "faulty": [] if label in ("S", "ok") else None}


def claims(answer: str, label: str, faults: Sequence[tuple[int, int, str]] = ()) -> list[Row]:
    """A claim takes the label of its faults (start, end, label): `label` if none, "bad" if they differ."""
    found = []
    for start, end in claim_spans(answer):
        own = [fault for fault in faults if fault[0] < end and start < fault[1]]
        labels = {kind for *_, kind in own} - {"?"} or {"?" if own else label}
        found.append(claim(answer[start:end], labels.pop() if len(labels) == 1 else "bad"))
        if faulty := [(max(a, start) - start, min(b, end) - start) for a, b, kind in own if kind != "?"]:
            found[-1]["faulty"] = faulty
    return found


def grounded(name: str, question: str | None, contexts: list[str], labelled: list[Row], **more: str) -> Row:
    return {"set": name, "question": question, "contexts": contexts, "claims": labelled, **more}


def relevancy(name: str, question: str, answer: str, value: float, declines: int = 0) -> Row:
    return {"set": name, "question": question, "answer": answer, "relevancy": value, "declines": declines}


def plain(file: str, key: str, **fields: Any) -> Row:
    return {"file": file, "id": key, **fields}


def measured(name: str, question: str | None, contexts: list[str], text: str, good: bool, **more: str) -> Row:
    row = grounded(name, question, contexts, claims(text, "?"))
    return row | {"good": good, "text": text, "language": "en", "model": None} | more
