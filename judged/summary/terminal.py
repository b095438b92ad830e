"""A run's summary on the terminal: what failed, the verdicts, then the scores."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from judged.records.scores import STATES
from judged.records.verdicts import CaseResult
from judged.render.console import plain
from judged.summary import figures
from judged.summary.case_scores import FAILED_GATES
from judged.summary.run import MetricSummary, Summary
from judged.text.wording import count

LISTED = 20
"""The most failures, and the most flaky cases, that are spelled out."""


def run_view(summary: Summary, stopped: str | None = None) -> RenderableType:
    info = summary.run.info
    sections: list[Iterator[RenderableType]] = [
        _warnings(summary, stopped),
        _cases([result for result in summary.run.results if result.verdict == "FAIL"], "bold white on red"),
        _cases(
            [result for result in summary.run.results if result.verdict == "FLAKY"], "bold black on yellow"
        ),
        _verdicts(summary),
        _scores(summary),
        _noise(summary),
        _riskiest(summary),
        _footer(summary),
    ]
    title = info.suite + (f" ({info.title})" if info.title != info.suite else "")
    lines: list[RenderableType] = [
        plain(f"{title}: {count(len(info.case_ids))}, target {info.target}", "bold")
    ]
    for section in sections:
        if shown := list(section):
            lines += ["", *shown]
    return Group(*lines)


def _warnings(summary: Summary, stopped: str | None) -> Iterator[RenderableType]:
    if summary.judging_incomplete:
        yield plain(
            "judging incomplete: the verdicts stand, and --resume scores what is missing", "bold yellow"
        )
    if stopped:
        yield plain(f"stopped: {stopped}", "bold yellow")


def _cases(results: Sequence[CaseResult], style: str) -> Iterator[RenderableType]:
    for result in results[:LISTED]:
        labels = ["regression"] if result.case.regression else []
        if result.verdict == "FLAKY":
            labels.append("passed only on the retry")
        if len(trials := result.trials) > 1:
            labels.append(f"{sum(trial.passed for trial in trials)} of {len(trials)} trials passed")
        label = f" ({', '.join(labels)})" if labels else ""
        yield Text.assemble((f" {result.verdict} ", style), " ", plain(result.case.id + label, "bold", 200))
        for failure in result.failures:
            turn = f" (turn {failure.turn})" if failure.turn else ""
            yield Text.assemble("    ", plain(f"{failure.gate}{turn}: {failure.message}", limit=500))
    if len(results) > LISTED:
        yield plain(f"and {len(results) - LISTED} more {results[0].verdict}: see the report")


def _verdicts(summary: Summary) -> Iterator[RenderableType]:
    clean = summary.run.info.gated and not (summary.pending or summary.flaky)
    style = "bold red" if summary.failed else "bold green" if clean else "bold yellow"
    yield Text.assemble(("Gates   ", "bold"), (summary.headline, style))
    if summary.pass_rate:
        yield plain(
            f"        {summary.passed} PASS, {summary.flaky} FLAKY, {summary.failed} FAIL; "
            f"pass rate {figures.rate(summary.pass_rate)}"
        )
    unsteady = [
        f"{result.case.id} {sum(trial.passed for trial in trials)}/{len(trials)}"
        for result in (summary.run.results if summary.run.info.trials > 1 else ())
        if result.passed and not all(trial.passed for trial in result.trials) and (trials := result.trials)
    ]
    if unsteady:
        yield Text.assemble(
            "        ", plain(f"not every trial passed: {', '.join(unsteady)}", "yellow", 500)
        )
    if summary.pending:
        yield plain("        run the same command with --resume to finish")


def _scores(summary: Summary) -> Iterator[RenderableType]:
    metrics = summary.metrics + summary.computed
    if metrics:
        yield Text.assemble(
            ("Scores  ", "bold"), ("never change a verdict; 95% intervals in brackets", "dim")
        )
        yield _table(metrics, panel=len(summary.run.info.judges) > 1)
    for metric in metrics:
        for state, reason, cases in [cause for cause in metric.causes if cause[1] != FAILED_GATES][:3]:
            yield plain(
                f"{metric.metric}: {cases:,} {state}: {reason}", "yellow" if state == "error" else "dim", 400
            )
        if metric.with_errors:
            low, high = metric.with_errors
            yield plain(
                f"{metric.metric}: the errors could move the mean to between {low:.2f} and {high:.2f}"
            )
    for condition in summary.conditions:
        yield plain(figures.condition(condition), "green" if condition.held else "bold red")


def _table(metrics: Sequence[MetricSummary], panel: bool) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False, collapse_padding=True)
    table.add_column("metric", overflow="fold")
    table.add_column(" mean", no_wrap=True)
    for name in (*STATES, "answered"):
        table.add_column(f" {name}", justify="right", no_wrap=True)
    for metric in metrics:
        name = f"{metric.metric} ({metric.judge.name})" if panel and metric.judge else metric.metric
        answered = figures.percent(metric.answer_rate.value) if metric.answer_rate else ""
        table.add_row(
            plain(name), f" {figures.score(metric.mean)}", *map(str, metric.counts.values()), answered
        )
    return table


def _noise(summary: Summary) -> Iterator[RenderableType]:
    for judge in summary.run.info.judges:
        steady = ": deterministic" if judge.deterministic else ""
        yield Text.assemble(("Judge   ", "bold"), plain(judge.name + steady))
        for metric in summary.metrics:
            noise = metric.noise
            if metric.judge != judge or not noise or not metric.mean:
                continue
            if not judge.deterministic:
                yield plain(f"        {metric.metric} noise: {figures.noise(noise)}")
            if not judge.deterministic or summary.run.info.trials > 1:
                yield plain(
                    f"        {metric.metric} variance: {figures.split(noise.split, judge.deterministic)}"
                )
            if noise.unstable:
                cases = ", ".join(each.case for each in noise.unstable[:5])
                yield Text.assemble(
                    "        ", plain(f"{metric.metric} is least stable on: {cases}", limit=300)
                )
        if used := summary.judge_usage.get(judge.name):
            yield plain(f"        {figures.usage(used)}")
    for pair in summary.agreements:
        yield Text.assemble(("Panel   ", "bold"), plain(figures.agreement(pair)))


def _riskiest(summary: Summary) -> Iterator[RenderableType]:
    if summary.riskiest:
        yield Text("Riskiest claims", "bold")
    for case, claim in summary.riskiest:
        risk = "" if claim.risk is None else f", risk {claim.risk:.2f}"
        yield Text.assemble(
            "  ", plain(f"{case} ({claim.verdict}{risk})", "magenta", 120), " ", plain(claim.text, limit=200)
        )
        if claim.reason:
            yield Text.assemble("      ", plain(claim.reason, "dim", 200))


def _footer(summary: Summary) -> Iterator[RenderableType]:
    if summary.target_usage:
        yield Text.assemble(("Target  ", "bold"), figures.usage(summary.target_usage))
    for note in summary.notes[:10]:
        yield Text.assemble(("Note    ", "bold"), plain(note, limit=400))
    yield Text.assemble(("Report  ", "bold"), plain(str(summary.run.folder / "report.html")))
