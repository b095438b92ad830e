"""A finished run, as Python users get it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from judged.api.viewed import Viewed
from judged.pipeline.options import check_reference
from judged.records.errors import InputError, suggest
from judged.records.runs import Run, RunInfo
from judged.render.blocks import Block, Line
from judged.store.run_folder import load_run
from judged.summary import frames
from judged.summary.blocks import closing, next_step, run_blocks, run_in_short
from judged.summary.document import run_document
from judged.summary.run import Summary, summarise
from judged.tables.spreadsheet import write_csv
from judged.text.wording import listing

if TYPE_CHECKING:
    import datasets
    import pandas as pd
    from rich.console import RenderableType

    from judged.api.comparison_result import ComparisonResult
    from judged.comparison.baseline import AgainstBaseline

Rows = Literal["cases", "claims", "repeats"]


@dataclass(frozen=True, repr=False)
class Result(Viewed):
    summary: Summary
    stopped: str | None = None
    """Why the run ended before all was done."""
    comparison: "ComparisonResult | None" = None
    """With the other variants or the baseline, if there were any."""
    others: tuple["Result", ...] = ()
    """The runs of the variants before this one."""
    against_baseline: "AgainstBaseline | None" = None
    """With `baseline="bm25"`: whether the target beats it, and cites as often."""
    notes: tuple[str, ...] = ()
    unfinished: bool = False
    """The command ended before its other runs, or their comparison."""
    unpaired: bool = False
    """A comparison was asked for, but the runs have no case to pair. A note says why."""

    @property
    def run(self) -> Run:
        return self.summary.run

    @property
    def folder(self) -> Path:
        return self.run.folder

    @property
    def exit_code(self) -> int:
        codes = {part.exit_code for part in (self.summary, self.comparison, *self.others) if part}
        codes |= {4} if self.unfinished else set()
        codes |= {2} if self.unpaired else set()
        return next((code for code in (1, 4, 2, 3) if code in codes), 0)

    @property
    def exit_reason(self) -> str | None:
        """With several variants, those that the exit code comes from."""
        code = self.exit_code
        causes = {1: "a FAIL", 4: "cases without a verdict", 3: "a missed --min"}
        names = [each.run.info.title for each in (*self.others, self) if each.summary.exit_code == code]
        if not (self.others and names and code in causes):
            return None
        reason = f"Exit {code} comes from {causes[code]} in {listing(names)}."
        if self.summary.exit_code == code:
            return reason
        return f"{reason} Every variant counts, not only {self.run.info.title}."

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        document = run_document(self.summary)
        document |= {"exit_code": self.exit_code, "stopped": self.stopped, "notes": list(self.notes)}
        if self.comparison:
            compared = self.comparison.to_dict()
            document |= {name: compared[name] for name in ("advice", "gates", "metrics")}
            document["comparison"] = compared
        if self.comparison or self.others:
            document["other_runs"] = [other.to_dict() for other in self.others]
            document["exit_reason"] = self.exit_reason
        if self.against_baseline:
            document["baseline"] = self.against_baseline.to_dict()
        return document

    def to_pandas(self, rows: Rows = "cases") -> "pd.DataFrame":
        """Scores have pandas' nullable type: one that is not `scored` is <NA>, with its state beside it."""
        import pandas as pd

        columns, records = self._table(rows)
        frame = pd.DataFrame(records, columns=columns)
        scores = [c for c in columns if c in ("value", "risk") and rows != "cases"]
        scores += [c for c in columns if f"{c.removesuffix('_risk')}_state" in columns]
        return frame.astype(dict.fromkeys(scores, "Float64"))

    def to_dataset(self, rows: Rows = "cases") -> "datasets.Dataset":
        try:
            from datasets import Dataset
        except ImportError:
            raise InputError("this needs the extra `datasets`: pip install datasets") from None
        columns, records = self._table(rows)
        return Dataset.from_dict(
            {name: _one_type([record.get(name) for record in records]) for name in columns}
        )

    def to_csv(self, path: str | os.PathLike[str], rows: Rows = "cases") -> None:
        """A file for spreadsheets, in which no text can run as a formula."""
        write_csv(Path(path), *self._table(rows))

    def __fspath__(self) -> str:
        return str(self.folder)

    def _blocks(self) -> list[Block]:
        return [self._why(), *run_blocks(self.summary, {}), self._closing()]

    def _why(self) -> Line:
        return Line(f"stopped: {self.stopped}" if self.stopped else "", "warn", "notice")

    def _closing(self) -> Block:
        return closing(self.folder, "" if self.comparison else next_step(self.summary))

    def _remarks(self) -> list[Line]:
        against = self.against_baseline and self.against_baseline.sentence
        return [Line(note, style="strong") for note in (against, *self.notes, self.exit_reason) if note]

    def _screen_blocks(self) -> list[Block]:
        """A comparison speaks for its runs, so that no failure is listed twice."""
        shortened = (*self.others, self) if self.comparison else self.others
        runs = [block for each in shortened for block in (each._why(), *run_in_short(each.summary))]
        if self.comparison:
            return self.comparison.among([*runs, *self._remarks()])
        *own, last = self._blocks()
        return [*runs, *own, *self._remarks(), last]

    def view(self) -> "RenderableType":
        """With the other variants and the comparison."""
        from rich.console import Group

        from judged.render.terminal import draw

        parts = [*(other.view() for other in self.others), super().view()]
        parts += [self.comparison.view()] if self.comparison else []
        parts += [draw([line]) for line in self._remarks()]
        return Group(*[line for part in parts for line in ("", part)][1:])

    def _table(self, rows: Rows) -> tuple[list[str], list[frames.Row]]:
        if rows == "claims":
            return frames.CLAIM_COLUMNS, list(frames.claim_rows(self.summary))
        if rows == "repeats":
            return frames.REPEAT_COLUMNS, list(frames.repeat_rows(self.summary))
        if rows != "cases":
            raise InputError(f"there are no rows of '{rows}': {suggest(rows, get_args(Rows))}")
        records = list(frames.case_rows(self.summary))
        return list({name: None for record in records for name in record}), records


RunReference = Result | Run | str | os.PathLike[str]


def load(run: RunReference) -> Result:
    """A stored run, by its folder, id or label, or `latest`."""
    return Result(summarise(run_of(run)))


def run_of(reference: RunReference, like: RunInfo | None = None) -> Run:
    """Where several runs have the name, one of `like`'s suite is preferred."""
    check_reference(reference)
    if isinstance(reference, Result):
        return reference.run
    return reference if isinstance(reference, Run) else load_run(reference, like)


def finish(run: Run, stopped: str | None = None) -> Result:
    """Sum a run up and write its reports."""
    from judged.reports.files import write_run_reports

    summary = summarise(run)
    write_run_reports(summary)
    return Result(summary, stopped)


def _one_type(column: list[Any]) -> list[Any]:
    """Arrow wants one type to a column, and metadata may mix several."""
    kinds = {float if type(value) is int else type(value) for value in column if value is not None}
    return column if len(kinds) < 2 else [None if value is None else str(value) for value in column]
