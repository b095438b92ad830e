"""Suites' runs over time, on the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from judged.render.console import plain
from judged.summary import figures
from judged.trends.history import PastRun, PastScore, SuiteHistory

LISTED = 10
"""The most flaky cases that are spelled out."""


def history_view(suites: Sequence[SuiteHistory]) -> RenderableType:
    if not suites:
        return Text("There is no run yet: make one with `judged run SUITE`.")
    return Group(*[line for suite in suites for line in ("", *_suite(suite))][1:])


def _suite(suite: SuiteHistory) -> Iterator[RenderableType]:
    earlier = f" ({suite.earlier:,} more before these: raise --limit)" if suite.earlier else ""
    yield Text.assemble(plain(suite.suite, "bold", 200), (earlier, "dim"))
    # Unlike scores get columns of their own, so that a change of judge does not pass for a trend.
    kinds = list(dict.fromkeys(_kind(score) for run in suite.runs for score in run.scores))
    table = Table(box=None, header_style="dim", pad_edge=False, padding=(0, 2), collapse_padding=True)
    for heading in (
        "run",
        "commit",
        "variant",
        "cases",
        "pass rate",
        *(_heading(kind, kinds) for kind in kinds),
    ):
        # A run's id stays in one piece, to be copied into the next command.
        table.add_column(plain(heading), overflow="fold", no_wrap=heading == "run")
    for run in suite.runs:
        info, scores = run.info, {_kind(score): _score(score) for score in run.scores}
        names = [info.variant, info.label, "rejudged" if info.rejudged_from else None]
        table.add_row(
            plain(info.id),
            plain(info.git_commit or ""),
            plain(", ".join(filter(None, dict.fromkeys(names)))),
            f"{len(info.case_ids):,}",
            _pass_rate(run),
            *(scores.get(kind, "") for kind in kinds),
        )
    yield table
    if kinds:
        yield Text("In brackets: scored/abstained/skipped/error.", "dim")
    for cause in suite.unreadable:
        yield plain(f"Left out: {cause}", "yellow", 500)
    if suite.flaky_cases:
        yield Text("Flaky most often", "bold")
    for case in suite.flaky_cases[:LISTED]:
        yield Text.assemble(
            "  ", plain(f"{case.id}: {case.flaky} of {case.runs} runs, on {case.gate}", limit=300)
        )


def _kind(score: PastScore) -> tuple[str, str, str]:
    return score.metric, score.judge, score.version


def _heading(kind: tuple[str, str, str], kinds: Sequence[tuple[str, str, str]]) -> str:
    metric, judge, version = kind
    several_versions = sum(other[:2] == kind[:2] for other in kinds) > 1
    return f"{metric}\n{judge}" + (f"\n{version}" if several_versions else "")


def _score(score: PastScore) -> str:
    mean = f"{score.mean.value:.2f}" if score.mean else "none"
    return f"{mean} ({'/'.join(map(str, score.counts.values()))})"


def _pass_rate(run: PastRun) -> Text:
    counts = {"FAIL": run.failed, "FLAKY": run.flaky, "without a verdict": run.pending}
    trouble = [f"{count} {name}" for name, count in counts.items() if count]
    rate = figures.percent(run.pass_rate.value) if run.pass_rate else "" if run.info.gated else "no gates"
    style = "red" if run.failed else "yellow" if trouble or not run.pass_rate else "green"
    return Text(", ".join(filter(None, [rate, *trouble])), style)
