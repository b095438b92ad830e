"""A run's report.html."""

from collections.abc import Iterator
from typing import Any

from judged.records.verdicts import CaseResult
from judged.render.blocks import Panel
from judged.render.pages import render_page, with_lines
from judged.reports.page_cases import CaseLines, brief, earlier_turns, excerpt_length, failed_gates
from judged.summary import blocks, distribution, figures
from judged.summary.case_scores import CaseScore
from judged.summary.run import Summary
from judged.summary.tones import TONES, gates_tone
from judged.text.wording import cut
from judged.trends.trend import Series

ASSETS = ["report.css", "charts.css", "cases.css", "people.css"]
ASSETS += ["marks.js", "case_lines.js", "evidence.js", "case.js", "cases.js"]
_ORDER = {"FAIL": 0, "FLAKY": 1, "PASS": 2}


def run_page(
    summary: Summary, trend: list[Series], people: list[Panel], accuracies: blocks.Accuracies
) -> Iterator[bytes]:
    results, metrics = summary.run.results, summary.metrics + summary.computed
    scores = [[metric.scores[result.case.id] for metric in metrics] for result in results]
    risks = [next((score.risk for score in own if score.risk is not None), None) for own in scores]
    order = sorted(range(len(results)), key=lambda at: _urgency(results[at], risks[at], scores[at]))
    unstable = {each.case for metric in summary.metrics if metric.noise for each in metric.noise.unstable}
    full, length = CaseLines(), excerpt_length(sum(len(result.case.turns) for result in results))

    def row(at: int) -> tuple[Any, ...]:
        result, case = results[at], results[at].case
        return (
            at,
            case.id,
            result.verdict,
            cut(case.question, length),
            cut(result.answer, length),
            earlier_turns(result, length),
            failed_gates(result),
            list(dict.fromkeys(each.gate for each in result.failures)),
            len(case.turns),
            case.tags,
            case.regression,
            [brief(score) for score in scores[at]],
            risks[at],
            case.id in unstable,
            _trials(result),
            full.add(result, scores[at]),
        )

    data = {
        "rows": full.add_rows([row(at) for at in order]),
        "pending": summary.pending,
        "metrics": [label for label, _ in summary.labelled],
        "judged": len(summary.metrics),
        "gated": summary.run.info.gated,
        "tones": TONES,
    }
    page = render_page(
        __package__,
        "run.html",
        [*ASSETS, "run.js"],
        data,
        figures=figures,
        view=blocks,
        panels={each.id or each.title: each for each in blocks.run_panels(summary, accuracies)},
        summary=summary,
        info=summary.run.info,
        tone=gates_tone(summary),
        tones=TONES,
        trend=trend,
        distribution=distribution,
        people=people,
    )
    return with_lines(page, full.lines)


def _urgency(result: CaseResult, risk: float | None, scores: list[CaseScore]) -> tuple[float, ...]:
    """Failures, the gravest first; then by risk; then, where there is none, by the lowest score."""
    lowest = min([score.value for score in scores if score.value is not None], default=2)
    gravity = (True, True) if result.passed else blocks.gravity(result)
    return _ORDER[result.verdict], *gravity, -(risk or 0), lowest


def _trials(result: CaseResult) -> tuple[int, int] | None:
    """How many passed, of how many."""
    if not result.attempts[-1].trial:
        return None
    return sum(trial.passed for trial in result.trials), len(result.trials)
