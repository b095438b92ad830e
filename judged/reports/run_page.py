"""A run's report.html."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from judged.records.verdicts import CaseResult
from judged.render.blocks import Panel
from judged.render.pages import render_page, with_lines
from judged.reports.page_cases import CaseLines, brief, excerpt_length, failed_gates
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
    summary: Summary,
    trend: list[Series],
    people: list[Panel],
    accuracies: blocks.Accuracies,
    probe: list[Panel],
) -> Iterator[bytes]:
    results, metrics = summary.run.results, summary.metrics + summary.computed
    scores = [[metric.scores[result.case.id] for metric in metrics] for result in results]
    risks = [next((score.risk for score in own if score.risk is not None), None) for own in scores]
    order = sorted(range(len(results)), key=lambda at: _urgency(results[at], risks[at], scores[at]))
    unstable = {each.case for metric in summary.metrics if metric.noise for each in metric.noise.unstable}
    full, length = CaseLines(), excerpt_length(sum(len(result.case.turns) for result in results))

    def row(at: int) -> tuple[Any, ...]:
        result, case = results[at], results[at].case
        turn = _telling_turn(result, scores[at])
        answers = [each.reply.text for each in result.attempt.turns]
        said = [
            [cut(text, length) for text in pair] for pair in zip_longest(case.turns, answers, fillvalue="")
        ]
        question, answer = said.pop(turn - 1)
        return (
            at,
            case.id,
            result.verdict,
            question,
            answer,
            "\n".join(text for pair in said for text in pair),
            failed_gates(result),
            list(dict.fromkeys(each.gate for each in result.failures)),
            turn,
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
        panels={each.id or each.title: each for each in [*blocks.run_panels(summary, accuracies), *probe]},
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


def _telling_turn(result: CaseResult, scores: list[CaseScore]) -> int:
    """The turn that the list shows: the first to fail a gate or to hold a failed claim, or else the last."""
    last = len(result.case.turns)
    if last == 1:
        return 1
    claims = [claim.turn for score in scores for claim in score.claims if claim.failed]
    turns = [failure.at_fault for failure in result.failures] or claims
    return min((turn or last for turn in turns), default=last)


def _trials(result: CaseResult) -> tuple[int, int, bool] | None:
    """How many passed, of how many, and whether one of them took the retry."""
    if not result.attempts[-1].trial:
        return None
    passed = sum(trial.passed for trial in result.trials)
    return passed, len(result.trials), result.retried and result.attempts[1].passed
