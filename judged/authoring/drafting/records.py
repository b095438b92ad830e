"""Cases as the model wrote them, and what became of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judged.grounding.documents import Section
from judged.records.usage import Usage

REASONS = {
    "cut_off": "the rest of a reply that was cut off: raise the limit, as in --endpoint max_tokens=8000",
    "malformed": "the model did not write it as asked",
    "language": "it is not in the documents' language",
    "no_gate": "it has no figure or name to gate on",
    "not_in_source": "a figure or name is not in its sections",
    "fails_gates": "its reference fails its gates",
    "unsupported": "the local judge did not find the reference supported",
    "irrelevant": "the local judge found that the reference does not answer",
    "answerable": "the documents seem to answer it after all",
    "duplicate": "it nearly repeats another case",
    "surplus": "there were enough cases without it",
}


@dataclass(frozen=True)
class DraftedCase:
    id: str
    kind: str
    turns: tuple[str, ...]
    reference: str
    sections: tuple[Section, ...]
    """That hold the answer. For a question without one, those that it is near to."""
    expect: dict[str, Any]

    @property
    def question(self) -> str:
        return self.turns[-1]

    @property
    def answerable(self) -> bool:
        return self.kind != "unanswerable"


@dataclass(frozen=True)
class Dropped:
    question: str
    reason: str
    """A key of REASONS."""
    detail: str = ""


@dataclass(frozen=True)
class Outcome:
    usage: Usage
    """What was sent, or for a dry run or a batch's requests what will be."""
    planned: int
    """Requests, including those that the cache answers."""
    path: Path | None = None
    """Of the suite, if one was written."""
    cases: tuple[DraftedCase, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    failures: tuple[str, ...] = ()
    """The cause for each request that gave no cases."""
    notes: tuple[str, ...] = ()
    batches: dict[Path, int] = field(default_factory=dict)
    """The files of requests that were written, with the number in each."""
    asked: bool = True
    next_command: str = ""
