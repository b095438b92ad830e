"""A suite's runs over time, and the cases that are flaky most often."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judged.records.errors import InputError, suggest
from judged.records.runs import RunInfo
from judged.records.scores import State
from judged.records.verdicts import CaseResult
from judged.stats.intervals import Interval
from judged.store.run_folder import list_runs, load_run
from judged.summary.run import Summary, summarise
from judged.trends.trend import stored_point

_UNNAMED = ("table", "suite")
"""What a table or a suite in memory is called when it has no name."""


@dataclass(frozen=True, slots=True)
class PastScore:
    metric: str
    judge: str
    version: str
    mean: Interval | None
    counts: dict[State, int]


@dataclass(frozen=True, slots=True)
class PastRun:
    info: RunInfo
    folder: Path
    passed: int
    flaky: int
    failed: int
    pending: int
    pass_rate: Interval | None
    scores: tuple[PastScore, ...]


@dataclass(frozen=True, slots=True)
class FlakyCase:
    id: str
    flaky: int
    """The runs in which some of its attempts passed and some failed."""
    runs: int
    gate: str
    """The gate that it fails most often."""


@dataclass(frozen=True, slots=True)
class SuiteHistory:
    suite: str
    runs: tuple[PastRun, ...]
    """Oldest first."""
    earlier: int
    """How many older runs the limit leaves out."""
    flaky_cases: tuple[FlakyCase, ...]
    unreadable: tuple[str, ...]
    """Why a run is missing from `runs`."""


def suite_histories(suite: str | None, limit: int) -> list[SuiteHistory]:
    """Of one suite, by its name or path, or of every suite, with the one that ran last at the end."""
    if limit < 1:
        raise InputError(f"--limit is a number of runs, 1 or more, not {limit}")
    runs = list_runs()
    folders: dict[str, list[Path]] = {}
    for folder, info in runs:
        name = _name(folder, info)
        if suite is None or suite == name or _is_of(info, suite):
            folders[name] = [*folders.pop(name, []), folder]
    if suite is not None and not folders:
        raise InputError(f"no run is of the suite '{suite}': {suggest(suite, {i.suite for _, i in runs})}")
    return [_history(name, found[-limit:], len(found[:-limit])) for name, found in folders.items()]


def _name(folder: Path, info: RunInfo) -> str:
    """Unnamed suites in memory are told apart by their questions, as in a report's trend."""
    point = stored_point(folder) if info.suite in _UNNAMED and not info.suite_path else None
    return f"{info.suite}-{point.line[:6]}" if point else info.suite


def _is_of(info: RunInfo, suite: str) -> bool:
    paths = Path(suite).resolve(), (Path(suite) / "suite.yaml").resolve()
    return info.suite == suite or (info.suite_path is not None and Path(info.suite_path).resolve() in paths)


def _history(suite: str, folders: Sequence[Path], earlier: int) -> SuiteHistory:
    runs, unreadable = [], []
    tally = _Tally()
    for folder in folders:
        try:
            run = load_run(folder)
        except InputError as error:
            unreadable.append(str(error))
            continue
        runs.append(_past_run(summarise(run)))
        # A rejudged run holds copies of another's attempts.
        if not run.info.rejudged_from:
            tally.add(run.results)
    return SuiteHistory(suite, tuple(runs), earlier, tally.flaky_cases(), tuple(unreadable))


def _past_run(summary: Summary) -> PastRun:
    return PastRun(
        info=summary.run.info,
        folder=summary.run.folder,
        passed=summary.passed,
        flaky=summary.flaky,
        failed=summary.failed,
        pending=len(summary.pending),
        pass_rate=summary.pass_rate,
        scores=tuple(
            PastScore(each.metric, judge.name, judge.metrics[each.metric].version, each.mean, each.counts)
            for each in summary.metrics
            if (judge := each.judge)
        ),
    )


class _Tally:
    def __init__(self) -> None:
        self._runs: Counter[str] = Counter()
        self._flaky: Counter[str] = Counter()
        self._gates: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, results: Iterable[CaseResult]) -> None:
        for result in results:
            case = result.case.id
            self._runs[case] += 1
            if len({attempt.passed for attempt in result.attempts}) > 1:
                self._flaky[case] += 1
                self._gates[case].update(f.gate for attempt in result.attempts for f in attempt.failures)

    def flaky_cases(self) -> tuple[FlakyCase, ...]:
        return tuple(
            FlakyCase(case, times, self._runs[case], self._gates[case].most_common(1)[0][0])
            for case, times in self._flaky.most_common()
        )
