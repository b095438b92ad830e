"""What a comparison finds out by making calls of its own."""

from dataclasses import dataclass
from typing import Literal

from judged.records.usage import Usage

Stability = Literal["reproducible", "unstable"]
"""`reproducible`: tried again, a broken case passed in the baseline and failed in the candidate once more."""

Pick = Literal["first", "second", "tie"]


@dataclass(frozen=True, slots=True)
class Preference:
    """The pairwise judge's reply about two answers in one order: a line of pairwise.jsonl."""

    case: str
    first: str
    """The name of the run whose answer was shown first."""
    second: str
    pick: Pick | None
    """None when the judge gave no usable reply; `reason` then holds the cause."""
    reason: str
    judge: str
    version: str
    """Of metrics/pairwise.yaml."""
    usage: Usage | None = None
