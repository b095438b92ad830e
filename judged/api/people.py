"""What `rate`, `ratings` and `calibrate` share."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from judged.api.report import report
from judged.api.result import RunReference, run_of
from judged.comparison.folder import comparisons_of, is_comparison, read_folder
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.run_folder import adapter


def document_of(record: object) -> dict[str, Any]:
    document: dict[str, Any] = adapter(type(record)).dump_python(record, mode="json")
    return document


def runs_of(references: Sequence[RunReference]) -> list[Run]:
    """A comparison's folder stands for its runs."""
    runs = []
    for reference in references:
        if folder := comparison_at(reference):
            stored, _ = read_folder(folder)
            runs += [run_of((folder / side.folder).resolve()) for side in stored.sides]
        else:
            runs.append(run_of(reference))
    if len({run.info.id for run in runs}) < len(runs):
        raise InputError("one run is given twice: name each run once")
    return runs


def comparison_at(reference: object) -> Path | None:
    folder = Path(reference) if isinstance(reference, str | PathLike) else None
    return folder if folder and is_comparison(folder) else None


def rewrite_reports(runs: Sequence[Run], comparisons: Sequence[Path] = ()) -> tuple[Path, ...]:
    """Those of the runs, and of their comparisons in the judged home, beside them, or here."""
    written = [report(run).parent for run in runs]
    for folder in comparisons_of(runs, comparisons):
        with suppress(InputError, OSError):  # another program's file, or a comparison whose runs are gone
            written.append(report(folder).parent)
    return tuple(written)
