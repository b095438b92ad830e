"""A run beside the earlier runs of its suite, from the few figures that each one leaves in its folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile, islice
from pathlib import Path

from judged.stats.intervals import Interval
from judged.store.run_folder import adapter, indexed_folders
from judged.summary.run import MetricSummary, Summary
from judged.text.fingerprint import fingerprint

POINT = "trend.json"
RUNS = 20
"""The most runs in a trend."""
SEARCHED = 2000
"""How many earlier runs, of any suite, are looked through."""


@dataclass(frozen=True, slots=True)
class Point:
    id: str
    line: str
    """Runs that share this are drawn together."""
    started: datetime
    commit: str | None
    rejudged_from: str | None
    cases: int
    pass_rate: Interval | None
    means: dict[str, Interval]
    """By `_scale`, so that a mean is only ever found beside its like."""


@dataclass(frozen=True, slots=True)
class Series:
    metric: MetricSummary | None
    """None for the pass rate."""
    points: tuple[tuple[Point, Interval], ...]
    """Oldest first; the last is this run."""
    left_out: int
    """Earlier runs without this figure: another judge, version or setting scored them, or none did."""


def point_of(summary: Summary) -> Point:
    info = summary.run.info
    # Tables in memory all have one name, and are told apart by what they ask.
    questions = None if info.suite_path else sorted(result.case.question for result in summary.run.results)
    return Point(
        id=info.id,
        line=fingerprint(info.suite, info.variant, questions),
        started=info.started,
        commit=info.git_commit,
        rejudged_from=info.rejudged_from,
        cases=len(info.case_ids),
        pass_rate=None if summary.pending else summary.pass_rate,
        means={_scale(metric): metric.mean for metric in summary.metrics if metric.mean},
    )


def trend(summary: Summary) -> list[Series]:
    """Each figure that this run shares with an earlier run of the same suite and variant."""
    now = point_of(summary)
    runs = [*reversed(list(islice(_earlier(summary.run.folder, now), RUNS - 1))), now]
    # A rejudged run holds copies of another's verdicts.
    copied = {run.rejudged_from for run in runs}
    rates = [(run, run.pass_rate) for run in runs if run.pass_rate and run.id not in copied]
    lines = [Series(None, tuple(rates), 0)] if now.pass_rate else []
    for metric in summary.metrics:
        if (scale := _scale(metric)) in now.means:
            points = tuple((run, run.means[scale]) for run in runs if scale in run.means)
            lines.append(Series(metric, points, len(runs) - len(points)))
    return [line for line in lines if len(line.points) > 1]


def _scale(metric: MetricSummary) -> str:
    judge = metric.judge
    made_by = judge and (judge.name, sorted(judge.details.items()), judge.metrics[metric.metric])
    return f"{metric.metric} {fingerprint(made_by)}"


def _earlier(own: Path, now: Point) -> Iterator[Point]:
    """Newest first, in the order of the index: a suite may stop its own clock."""
    own = own.resolve()
    before = dropwhile(lambda folder: folder.resolve() != own, indexed_folders())
    for folder in islice(before, 1, SEARCHED):
        point = stored_point(folder)
        if point and point.line == now.line and point.id != now.id:
            yield point


def stored_point(folder: Path) -> Point | None:
    try:
        point: Point = adapter(Point).validate_json((folder / POINT).read_bytes())
    except (OSError, ValueError):
        return None  # moved, deleted or still running
    return point
