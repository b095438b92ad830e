"""A finished comparison, as Python users get it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from judged.api.viewed import Viewed, frame_of
from judged.comparison import folder as comparison_folder
from judged.comparison.blocks import comparison_blocks, next_step
from judged.comparison.document import case_rows, comparison_document, metric_rows
from judged.comparison.records import Advice, Comparison
from judged.records.errors import InputError, suggest
from judged.render.blocks import Block
from judged.reports.files import write_comparison_reports
from judged.store.collector import collector_paused
from judged.summary.blocks import closing

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class ComparisonResult(Viewed):
    comparison: Comparison
    folder: Path

    @property
    def advice(self) -> Advice:
        """With several candidates, that of the one that fared worst."""
        return self.comparison.deciding.advice

    @property
    def exit_code(self) -> int:
        return self.comparison.exit_code

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return comparison_document(self.comparison, self.folder)

    def to_pandas(self, rows: Literal["cases", "metrics"] = "cases") -> "pd.DataFrame":
        """A row for each candidate and paired case, or for each candidate and metric. No score is <NA>."""
        tables = {"cases": case_rows, "metrics": metric_rows}
        if rows not in tables:
            raise InputError(f"there are no rows of '{rows}': {suggest(rows, tables)}")
        return frame_of(tables[rows](self.comparison))

    def _blocks(self) -> list[Block]:
        return self.among(())

    def among(self, runs: Sequence[Block]) -> list[Block]:
        """Its view, with lines about its runs under the advice."""
        return [*comparison_blocks(self.comparison, runs), closing(self.folder, next_step(self.comparison))]

    def __fspath__(self) -> str:
        return str(self.folder)


def finish_comparison(comparison: Comparison, folder: Path) -> ComparisonResult:
    """Write its document and its reports."""
    result = ComparisonResult(comparison, folder)
    with comparison_folder.writing(folder), collector_paused():
        comparison_folder.write_document(folder, result.to_dict())
        write_comparison_reports(comparison, folder)
    return result
