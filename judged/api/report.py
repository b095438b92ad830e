"""`judged.report`: the reports again, from what a folder holds."""

from os import PathLike
from pathlib import Path

from judged.api.result import Result, RunReference, finish, run_of
from judged.comparison.folder import is_comparison
from judged.reports.files import HTML, write_comparison_reports
from judged.store.run_folder import INFO, runs_inside


def report(run: RunReference) -> Path:
    """Write the reports of a run, a comparison's folder, or a folder that holds those of several variants.

    Returns the path of the page, which for several variants is their comparison's.
    """
    return write_reports(run)[-1]


def write_reports(run: RunReference) -> list[Path]:
    """The path of every page that was written."""
    if isinstance(run, str | PathLike) and not isinstance(run, Result):
        folder = Path(run).expanduser()
        if is_comparison(folder):
            return [_report_comparison(folder)]
        if not (folder / INFO).exists() and (inside := runs_inside(folder)):
            comparisons = filter(is_comparison, sorted(folder.iterdir()))
            return [*map(_report_run, inside), *map(_report_comparison, comparisons)]
    return [_report_run(run)]


def _report_run(run: RunReference) -> Path:
    return finish(run_of(run)).folder / HTML


def _report_comparison(folder: Path) -> Path:
    from judged.comparison.making import load_comparison

    write_comparison_reports(load_comparison(folder), folder)
    return folder / HTML
