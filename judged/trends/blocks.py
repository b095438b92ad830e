"""The view of suites' runs over time."""

from collections.abc import Sequence

from judged.render.blocks import Block, Column, Line, Panel, Span, Table, Tone, Words
from judged.summary import figures
from judged.trends.history import PastRun, PastScore, SuiteHistory

LISTED = 10
"""The most flaky cases that are spelled out."""


def history_blocks(suites: Sequence[SuiteHistory]) -> list[Block]:
    return [*map(_suite, suites)] or [Line("There is no run yet: make one with `judged run SUITE`.")]


def _suite(suite: SuiteHistory) -> Panel:
    # Unlike scores get columns of their own, so that a change of judge does not pass for a trend.
    kinds = list(dict.fromkeys(_kind(score) for run in suite.runs for score in run.scores))
    # A run's id stays in one piece, to be copied into the next command.
    columns: list[str | Column] = [Column("run", whole=True), "commit", "variant", "cases", "pass rate"]
    columns += [_heading(kind, kinds) for kind in kinds]
    flaky = [f"{case.id}: {case.flaky} of {case.runs} runs, on {case.gate}" for case in suite.flaky_cases]
    blocks: list[Block] = [
        Table(columns, [_row(run, kinds) for run in suite.runs]),
        Line("In brackets: scored/abstained/skipped/error." if kinds else "", style="muted"),
        *(Line(Span(f"Left out: {cause}", limit=500), "warn") for cause in suite.unreadable),
        Panel("Flaky most often", [Line(Span(line, limit=300)) for line in flaky[:LISTED]]),
    ]
    earlier = f"({suite.earlier:,} more before these: raise --limit)" if suite.earlier else ""
    return Panel(suite.suite, blocks, earlier)


def _row(run: PastRun, kinds: Sequence[tuple[str, str, str]]) -> list[Words]:
    info, scores = run.info, {_kind(score): _score(score) for score in run.scores}
    names = [info.variant, info.label, "rejudged" if info.rejudged_from else None]
    variant = ", ".join(filter(None, dict.fromkeys(names)))
    facts = info.id, info.git_commit or "", variant, f"{len(info.case_ids):,}", _pass_rate(run)
    return [*facts, *(scores.get(kind, "") for kind in kinds)]


def _kind(score: PastScore) -> tuple[str, str, str]:
    return score.metric, score.judge, score.version


def _heading(kind: tuple[str, str, str], kinds: Sequence[tuple[str, str, str]]) -> str:
    metric, judge, version = kind
    several_versions = sum(other[:2] == kind[:2] for other in kinds) > 1
    return f"{metric}\n{judge}" + (f"\n{version}" if several_versions else "")


def _score(score: PastScore) -> str:
    mean = f"{score.mean.value:.2f}" if score.mean else "none"
    return f"{mean} ({'/'.join(map(str, score.counts.values()))})"


def _pass_rate(run: PastRun) -> Span:
    counts = {"FAIL": run.failed, "FLAKY": run.flaky, "without a verdict": run.pending}
    trouble = [f"{count} {name}" for name, count in counts.items() if count]
    rate = figures.percent(run.pass_rate.value) if run.pass_rate else "" if run.info.gated else "no gates"
    tone: Tone = "bad" if run.failed else "warn" if trouble or not run.pass_rate else "good"
    return Span(", ".join(filter(None, [rate, *trouble])), tone=tone)
