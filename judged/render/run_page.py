"""A run's report.html."""

from collections.abc import Iterator
from typing import Any

from judged.analysis import distribution
from judged.analysis.case_scores import FAILED_GATES, CaseScore
from judged.analysis.summary import Summary
from judged.analysis.trend import trend
from judged.records.verdicts import CaseResult
from judged.render.page_cases import FullCases, brief, excerpt_length, failed_gates, metric_labels
from judged.render.pages import render_page, with_lines
from judged.render.tones import TONES, gates_tone

ASSETS = ["report.css", "charts.css", "cases.css", "marks.js", "case.js", "cases.js"]
_ORDER = {"FAIL": 0, "FLAKY": 1, "PASS": 2}


def run_page(summary: Summary, people: object = None) -> Iterator[bytes]:
    results, metrics = summary.run.results, summary.metrics + summary.computed
    scores = [[metric.scores[result.case.id] for metric in metrics] for result in results]
    risks = [_risk(own) for own in scores]
    order = sorted(
        range(len(results)),
        key=lambda at: (
            _ORDER[results[at].verdict],
            not results[at].case.regression or results[at].passed,
            -risks[at][1],
        ),
    )
    unstable = {each.case for metric in summary.metrics if metric.noise for each in metric.noise.unstable}
    full, length = FullCases(), excerpt_length(2 * len(results))

    def row(at: int) -> tuple[Any, ...]:
        result, case = results[at], results[at].case
        return (
            at,
            case.id,
            result.verdict,
            case.question[:length],
            result.answer[:length],
            failed_gates(result),
            case.tags,
            case.regression,
            [brief(score) for score in scores[at]],
            risks[at][0],
            case.id in unstable,
            _trials(result),
            full.add(result, scores[at]),
        )

    labels = metric_labels(summary)
    data = {
        "rows": [row(at) for at in order],
        "pending": summary.pending,
        "metrics": labels,
        "judged": len(summary.metrics),
        "gated": summary.run.info.gated,
        "tones": TONES,
    }
    page = render_page(
        "run.html",
        [*ASSETS, "run.js"],
        data,
        summary=summary,
        info=summary.run.info,
        tone=gates_tone(summary),
        tones=TONES,
        labels=labels,
        broken=[results[at] for at in order[: summary.failed + summary.flaky]],
        trend=trend(summary),
        distribution=distribution,
        FAILED_GATES=FAILED_GATES,
        people=people,
    )
    return with_lines(page, full.lines)


def _risk(scores: list[CaseScore]) -> tuple[float | None, float]:
    """The first judge's risk, and what to sort by: a judge that gives none is read by its lowest score."""
    for score in scores:
        if score.risk is not None:
            return score.risk, score.risk
    values = [score.value for score in scores if score.value is not None]
    return None, (1 - min(values) if values else 0) - 1


def _trials(result: CaseResult) -> tuple[int, int] | None:
    """How many passed, of how many."""
    if not result.attempts[-1].trial:
        return None
    return sum(trial.passed for trial in result.trials), len(result.trials)
