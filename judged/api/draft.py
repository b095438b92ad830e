"""`judged.draft`: a suite for a person to review."""

from os import PathLike
from pathlib import Path
from typing import Any

from judged.api.arguments import takes
from judged.api.sync import sync
from judged.api.viewed import Viewed
from judged.authoring.drafting.drafting import draft_suite
from judged.authoring.drafting.options import DraftOptions
from judged.authoring.drafting.records import Outcome
from judged.authoring.drafting.view import draft_blocks, draft_document
from judged.render.blocks import Block


class Draft(Viewed):
    """The suite's `path`, the `cases` that were kept and those `dropped`, and the `usage`."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self.path, self.cases, self.dropped = outcome.path, outcome.cases, outcome.dropped
        self.usage, self.failures = outcome.usage, outcome.failures

    @property
    def exit_code(self) -> int:
        """4 if a request failed or no case was kept."""
        return 4 if self._outcome.asked and (self.failures or not self.path) else 0

    def to_dict(self) -> dict[str, Any]:
        return draft_document(self._outcome)

    def _blocks(self) -> list[Block]:
        return draft_blocks(self._outcome)


@takes(DraftOptions)
async def adraft(source: str | PathLike[str], **options: Any) -> Draft:
    """Have a model write cases from documents, and keep those that pass their checks. Nothing is overwritten.

    Args:
        source: A folder or file: PDF, Word, HTML, Markdown, text or tables.
    """
    return Draft(await draft_suite(Path(source), DraftOptions.of(options)))


draft = sync(adraft)
