"""`judged.draft`: a suite for a person to review."""

from pathlib import Path
from typing import Any

from judged.api.arguments import takes
from judged.api.result import RunReference, run_of
from judged.api.sync import sync
from judged.api.viewed import Viewed
from judged.authoring.drafting.drafting import draft_suite
from judged.authoring.drafting.options import DraftOptions
from judged.authoring.drafting.records import Outcome
from judged.authoring.drafting.view import draft_blocks, draft_document
from judged.authoring.regression_view import regressions_blocks, regressions_document
from judged.authoring.regressions import Regressions, draft_regressions
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.render.blocks import Block
from judged.store.run_folder import INFO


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


class RegressionDraft(Viewed):
    """The suite's `path`, which is None if nothing went wrong in the run, and its `cases`."""

    exit_code = 0

    def __init__(self, made: Regressions) -> None:
        self._made, self.path, self.cases = made, made.path, made.cases

    def to_dict(self) -> dict[str, Any]:
        return regressions_document(self._made)

    def _blocks(self) -> list[Block]:
        return regressions_blocks(self._made)


@takes(DraftOptions)
async def adraft(source: RunReference, **options: Any) -> Draft | RegressionDraft:
    """Have a model write cases from documents, and keep those that pass their checks. Nothing is overwritten.

    Given a run, it needs no model: the failed and riskiest cases are written as regression cases, by default
    to regressions.yaml.

    Args:
        source: A folder or file: PDF, Word, HTML, Markdown, text or tables. Or a run, as for `judged.load`.
    """
    settings = DraftOptions.of(options)
    if not isinstance(source, Run):
        path = Path(source).expanduser()
        if not (path / INFO).is_file() and (path.exists() or settings.model):
            return Draft(await draft_suite(Path(source), settings))
    if unused := settings.model_fields_set - {"out", "cases", "seed", "progress"}:
        flag = DraftOptions.flags()[min(unused)][0]
        raise InputError(f"a draft from a run calls no model, so it takes no {flag}: leave that out")
    out = settings.out or Path("regressions.yaml")
    return RegressionDraft(draft_regressions(run_of(source), out, settings.cases))


draft = sync(adraft)
