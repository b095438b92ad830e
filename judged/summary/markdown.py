"""A run's summary as a pull request comment."""

from collections.abc import Iterator, Sequence

from judged.records.scores import STATES
from judged.records.verdicts import CaseResult
from judged.render.markdown import ICONS, bullets, command, document, more, name, table, text
from judged.summary import figures
from judged.summary.case_scores import FAILED_GATES
from judged.summary.names import metric_labels, run_name
from judged.summary.run import Summary
from judged.summary.tones import gates_tone

LISTED = 20
"""The most FAIL and FLAKY cases that are spelled out."""


def run_markdown(summary: Summary, people: Sequence[str]) -> str:
    info = summary.run.info
    commit = f", commit {name(info.git_commit)}" if info.git_commit else ""
    return document(
        [
            "> ⚠️ **judging incomplete**: the verdicts stand, and `--resume` scores what is missing."
            * summary.judging_incomplete,
            f"## {ICONS[gates_tone(summary)]} {text(run_name(info), 100)}: {summary.headline}",
            *_verdicts(summary),
            *_scores(summary),
            *_judges(summary),
            *_riskiest(summary),
            *people_blocks(people),
            bullets(text(note) for note in summary.notes[:10]),
            f"---\nRun {name(info.id)}: target {name(info.target)}{commit}, judged {text(info.version)}.",
            command(info.command) if info.command else "",
        ]
    )


def people_blocks(sentences: Sequence[str]) -> list[str]:
    return ["### People", bullets(text(line, 700) for line in sentences)] if sentences else []


def failures(result: CaseResult) -> str:
    """The first few failed gates, for a table's cell."""
    shown = [f"{name(failure.gate)}: {text(failure.message, 160)}" for failure in result.failures[:2]]
    return "; ".join(shown) + (f"; and {len(result.failures) - 2} more" if len(result.failures) > 2 else "")


def _verdicts(summary: Summary) -> Iterator[str]:
    if summary.pass_rate:
        yield (
            f"**{summary.passed:,} PASS, {summary.flaky:,} FLAKY, {summary.failed:,} FAIL**; "
            f"pass rate {figures.rate(summary.pass_rate)}"
        )
    cases = [r for verdict in ("FAIL", "FLAKY") for r in summary.run.results if r.verdict == verdict]
    yield table(
        ["Verdict", "Case", "What failed"],
        (
            [
                result.verdict,
                name(result.case.id) + " (regression)" * result.case.regression,
                failures(result),
            ]
            for result in cases[:LISTED]
        ),
    )
    yield more(len(cases) - LISTED)


def _scores(summary: Summary) -> Iterator[str]:
    metrics = list(zip(metric_labels(summary), summary.metrics + summary.computed, strict=True))
    if metrics:
        yield "### Scores\nThey never change a verdict. 95% intervals are in brackets."
    yield table(
        ["Metric", "Mean", *(state.capitalize() for state in STATES), "Answered"],
        (
            [
                text(label),
                figures.score(metric.mean),
                *(f"{count:,}" for count in metric.counts.values()),
                figures.percent(metric.answer_rate.value) if metric.answer_rate else "",
            ]
            for label, metric in metrics
        ),
    )
    lines = [f"{'✅' if each.held else '❌'} {figures.condition(each)}" for each in summary.conditions]
    for label, metric in metrics:
        causes = [cause for cause in metric.causes if cause[1] != FAILED_GATES]
        lines += [f"{label}: {count:,} {state}: {reason}" for state, reason, count in causes[:3]]
        if metric.with_errors:
            low, high = metric.with_errors
            lines.append(f"{label}: the errors could move the mean to between {low:.2f} and {high:.2f}")
    yield bullets(map(text, lines))


def _judges(summary: Summary) -> Iterator[str]:
    lines = []
    for metric in summary.metrics:
        judge, noise = metric.judge, metric.noise
        if judge and noise and metric.mean:
            accuracy = judge.accuracy.get(metric.metric, figures.NOT_MEASURED)
            subject = f"{judge.name} on {metric.metric}"
            lines.append(f"{subject}. Noise: {figures.noise(noise)}. Accuracy: {accuracy}")
            if not judge.deterministic or summary.run.info.trials > 1:
                lines.append(f"{subject}. Variance: {figures.split(noise.split, judge.deterministic)}")
    lines += map(figures.agreement, summary.agreements)
    lines += [f"{judge}: {figures.usage(used)}" for judge, used in summary.judge_usage.items()]
    if lines:
        yield "### How far the judge can be trusted"
        yield bullets(text(line, 600) for line in lines)


def _riskiest(summary: Summary) -> Iterator[str]:
    if summary.riskiest:
        yield "### Riskiest claims"
    yield table(
        ["Case", "Claim", "Judged as"],
        (
            [name(case), text(claim.text, 200), text(": ".join(filter(None, [claim.verdict, claim.reason])))]
            for case, claim in summary.riskiest
        ),
    )
