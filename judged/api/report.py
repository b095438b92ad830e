"""`judged.report`: the reports again, from what a folder holds."""

from os import PathLike
from pathlib import Path

from judged.analysis.summary import summarise
from judged.api.result import RunReference, run_of
from judged.render.reports import HTML, write_comparison_reports, write_run_reports
from judged.store.comparison_folder import is_comparison


def report(run: RunReference) -> Path:
    """Write the reports of a run, or of a comparison given by its folder. Returns the path of the page."""
    if isinstance(run, str | PathLike) and is_comparison(folder := Path(run).expanduser()):
        from judged.api.compare import load_comparison

        write_comparison_reports(load_comparison(folder), folder)
        return folder / HTML
    summary = summarise(run_of(run))
    write_run_reports(summary)
    return summary.run.folder / HTML
