"""One run: its options, the checks before the first call, and carrying it out."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from shlex import quote
from typing import Any

from judged.config.validation import as_list
from judged.pipeline.panel import JudgeOptions, Panel
from judged.pipeline.scoring import run_judge
from judged.pipeline.start import choose_folder, git_commit
from judged.pipeline.verdicts import run_gates
from judged.pipeline.workers import Progress, silent
from judged.records.errors import InputError, suggest
from judged.records.runs import Run, RunInfo
from judged.store.run_writer import new_run_id, open_run
from judged.suites.load import load_suite
from judged.suites.suite import Suite
from judged.summary.computed import MEASURES
from judged.targets.choose import make_target
from judged.targets.protocol import Target
from judged.targets.python import PythonTarget
from judged.targets.recorded import RecordedTarget


class ScoringOptions(JudgeOptions, total=False):
    repeats: int | None
    seed: int
    minimums: Mapping[str, float] | None
    out: str | PathLike[str] | None
    resume: bool
    label: str | None
    command: str
    """The command line to store with the run."""
    progress: Progress
    on_start: Callable[[Path], None]
    """Told the run's folder before the first call."""


class RunOptions(ScoringOptions, total=False):
    target: Any
    """In place of the suite's: a function, a class with chat(message), or a target as a suite gives it."""
    variant: Sequence[str] | str | None
    """Several are run one after another, and compared with the first."""
    ids: Sequence[str] | str
    tags: Sequence[str] | str
    columns: Mapping[str, str] | None
    trials: int
    concurrency: int | None
    timeout_s: float | None
    baseline: Run | str | PathLike[str] | None
    """A stored run to compare with, or `bm25` for the grounded baseline."""
    margin: float
    require_no_worse: bool
    pairwise: bool
    batch_out: str | PathLike[str] | None
    """Write the judge's requests to this file, and call no judge."""


@dataclass(frozen=True)
class Plan:
    """A run that has been checked as far as is possible without a call."""

    suite: Suite
    target: Target
    info: RunInfo
    folder: Path
    new: bool


def read_suite(source: Any, options: RunOptions, variant: str | None = None) -> Suite:
    suite = load_suite(source, variant, options.get("columns"), options.get("target"))
    return replace(
        suite.select(as_list(options.get("ids") or ()), as_list(options.get("tags") or ())),
        concurrency=options.get("concurrency") or suite.concurrency,
        timeout_s=options.get("timeout_s") or suite.timeout_s,
    )


@asynccontextmanager
async def plan_run(
    suite: Suite, panel: Panel, options: RunOptions, offline: bool = False
) -> AsyncIterator[Plan]:
    if suite.target is None:
        target: Target = PythonTarget.of(options["target"])
    else:
        target = await make_target(
            suite.target,
            suite.folder,
            suite.cases,
            suite.documents,
            panel.budget,
            suite.timeout_s,
            suite.concurrency,
            offline,
        )
    try:
        trials = options.get("trials", 1)
        if trials > 1 and isinstance(target, RecordedTarget):
            raise InputError("--trials needs a live target: a recorded answer is the same every time")
        now = suite.now()
        info = RunInfo(
            id=new_run_id(now, suite.name),
            started=now,
            suite=suite.name,
            suite_path=str(suite.path) if suite.path else None,
            suite_fingerprint=suite.fingerprint,
            target=target.description,
            target_fingerprint=target.fingerprint,
            variant=suite.variant,
            gated=suite.gated,
            trials=trials,
            git_commit=git_commit(suite.folder),
            command=options.get("command") or _command(suite, panel),
            case_ids=tuple(case.id for case in suite.cases),
        )
        info = with_scoring(info, panel, options)
        yield Plan(suite, target, info, *folder_for(info, options))
    finally:
        await target.close()


async def carry_out(
    plan: Plan, panel: Panel, options: RunOptions, judges: bool = True
) -> tuple[Run, str | None]:
    """The finished run, and why it stopped early if it did."""
    progress = options.get("progress", silent)
    with open_run(plan.folder, plan.info, plan.new) as writer:
        if on_start := options.get("on_start"):
            on_start(plan.folder)
        halt = await run_gates(plan.suite, plan.target, writer, progress)
        for judge in panel.judges if judges else ():
            await run_judge(judge, writer, progress)
        return writer.run, str(halt) if halt else None


def with_scoring(info: RunInfo, panel: Panel, options: ScoringOptions) -> RunInfo:
    minimums = dict(options.get("minimums") or {})
    scored = {metric for judge in panel.identities for metric in judge.metrics} | set(MEASURES)
    for metric, minimum in minimums.items():
        if metric not in scored:
            raise InputError(f"--min {metric}: no judge of this run scores that: {suggest(metric, scored)}")
        if not 0 <= minimum <= 1:
            raise InputError(
                f"--min {metric}: scores lie between 0 and 1, so {minimum:g} cannot be a minimum"
            )
    return replace(
        info,
        label=options.get("label"),
        judges=panel.identities,
        endpoints=panel.endpoints,
        metrics=panel.metrics,
        repeats=options.get("repeats"),
        seed=options.get("seed", 0),
        minimums=minimums,
        version=version("judged"),
    )


def folder_for(info: RunInfo, options: ScoringOptions) -> tuple[Path, bool]:
    out = options.get("out")
    return choose_folder(info, Path(out) if out else None, options.get("resume", False))


def _command(suite: Suite, panel: Panel) -> str:
    words = [
        "judged",
        "run",
        str(suite.path or "SUITE"),
        *(["--variant", suite.variant] if suite.variant else []),
    ]
    for name in [judge.name for judge in panel.identities] or ["none"]:
        words += ["--judge", name]
    return " ".join(map(quote, words))
