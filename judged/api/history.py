"""`judged.history`: a suite's runs over time."""

import os
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from judged.api.viewed import Viewed
from judged.records.errors import InputError
from judged.trends.history import PastRun, SuiteHistory, suite_histories

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType


@dataclass(frozen=True, repr=False)
class History(Viewed):
    suites: tuple[SuiteHistory, ...]

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return {
            "runs": [
                _columns(suite, run) | {"scores": [asdict(score) for score in run.scores]}
                for suite in self.suites
                for run in suite.runs
            ],
            "flaky_cases": [
                {"suite": suite.suite} | asdict(case) for suite in self.suites for case in suite.flaky_cases
            ],
            "earlier": sum(suite.earlier for suite in self.suites),
            "unreadable": [cause for suite in self.suites for cause in suite.unreadable],
        }

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each run, with a column of means for each metric and judge."""
        import pandas as pd

        rows = [
            _columns(suite, run)
            | {"started": run.info.started}
            | {f"{score.metric} ({score.judge})": score.mean.value for score in run.scores if score.mean}
            for suite in self.suites
            for run in suite.runs
        ]
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.select_dtypes("float"), "Float64"))

    def view(self) -> "RenderableType":
        """The history as the terminal shows it."""
        from judged.trends.terminal import history_view

        return history_view(self.suites)


def history(suite: str | os.PathLike[str] | None = None, *, limit: int = 20) -> History:
    """The last `limit` runs of a suite, given by its name or path, or of every suite."""
    if not isinstance(suite, str | os.PathLike | None):
        raise InputError(f"name a suite by its name or path, not by a value of type {type(suite).__name__}")
    return History(tuple(suite_histories(None if suite is None else os.fspath(suite), limit)))


def _columns(suite: SuiteHistory, run: PastRun) -> dict[str, Any]:
    info = run.info
    return {
        "suite": suite.suite,
        "id": info.id,
        "folder": str(run.folder),
        "started": info.started.isoformat(),
        "commit": info.git_commit,
        "variant": info.variant,
        "label": info.label,
        "rejudged_from": info.rejudged_from,
        "cases": len(info.case_ids),
        "pass": run.passed,
        "flaky": run.flaky,
        "fail": run.failed,
        "without_verdict": run.pending,
        "pass_rate": run.pass_rate.value if run.pass_rate else None,
    }
