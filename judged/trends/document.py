"""Suites' runs as plain data: what --json prints, and a row for each run."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from judged.trends.history import PastRun, SuiteHistory


def history_document(suites: Sequence[SuiteHistory]) -> dict[str, Any]:
    return {
        "runs": [
            _columns(suite, run) | {"scores": [asdict(score) for score in run.scores]}
            for suite in suites
            for run in suite.runs
        ],
        "flaky_cases": [
            {"suite": suite.suite} | asdict(case) for suite in suites for case in suite.flaky_cases
        ],
        "earlier": sum(suite.earlier for suite in suites),
        "unreadable": [cause for suite in suites for cause in suite.unreadable],
    }


def history_rows(suites: Sequence[SuiteHistory]) -> list[dict[str, Any]]:
    return [
        _columns(suite, run)
        | {"started": run.info.started}
        | {f"{score.metric} ({score.judge})": score.mean.value for score in run.scores if score.mean}
        for suite in suites
        for run in suite.runs
    ]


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
