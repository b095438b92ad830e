"""The runs that some options ask for: the checks before the first call, and carrying one out."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from judged.pipeline.options import RunOptions
from judged.pipeline.panel import Panel, open_panel
from judged.pipeline.scoring import run_judge
from judged.pipeline.start import choose_folder, git_commit, run_command, with_scoring
from judged.pipeline.verdicts import run_gates
from judged.pipeline.workers import Progress
from judged.records.errors import Halt, InputError
from judged.records.runs import Run, RunInfo
from judged.store.run_writer import RunWriter, new_run_id, open_run
from judged.suites.load import load_suite
from judged.suites.sample import Sample
from judged.suites.suite import Suite
from judged.targets.protocol import Target, TargetSetup
from judged.text.wording import cut
from judged.user_code.reads import Reads

BM25 = "bm25"


@dataclass(frozen=True)
class Plan:
    """A run that has been checked as far as is possible without a call."""

    suite: Suite
    target: Target
    info: RunInfo
    folder: Path
    new: bool
    reads: Reads


def read_suite(source: Any, options: RunOptions) -> Suite:
    """With the first of the options' variants."""
    sample = Sample(options.sample, options.seed) if options.sample else None
    variant = next(iter(options.variant), None)
    early = None if options.ids or options.tags else sample
    suite = load_suite(source, variant, options.columns, options.target, early)
    return replace(
        suite.select(options.ids, options.tags).sampled(sample),
        concurrency=options.concurrency or suite.concurrency,
        timeout_s=options.timeout_s or suite.timeout_s,
    )


@asynccontextmanager
async def plan_runs(
    source: Any, options: RunOptions, offline: bool = False
) -> AsyncIterator[tuple[Panel, list[Plan]]]:
    """The judges and every run that the options ask for, all checked before any of them starts."""
    _check_comparing(options)
    runs = [(read_suite(source, own), own) for own in _for_each_variant(options)]
    first = runs[0][0]
    if options.baseline == BM25:
        out = options.out and options.out / BM25
        own = options.but(target="baseline", variant=[], label=BM25, out=out)
        own = own.but(minimums={}, min_each={}, trials=1, pass_share=None)
        runs.insert(0, (replace(read_suite(source, own), variant=BM25, contract=None), own))
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        panel = await enter(
            open_panel(options, first.judges, first.metrics, offline or bool(options.batch_out))
        )
        if options.pairwise and not panel.asker:
            raise InputError("--pairwise needs a language model: add --judge openai:MODEL")
        command = run_command(
            "run", source if isinstance(source, str | PathLike) else "SUITE", panel, options
        )
        reads = Reads(first.folder)
        yield (
            panel,
            [await enter(plan_run(suite, panel, own, command, reads, offline)) for suite, own in runs],
        )


def _check_comparing(options: RunOptions) -> None:
    if len(set(options.variant)) < len(options.variant):
        raise InputError("a variant is given twice: use --trials to run it more than once")
    if options.compares and options.batch_out:
        raise InputError("--batch-out is for one run: write a batch for each variant, and compare later")
    if not options.compares and (options.require_no_worse or options.pairwise):
        raise InputError("there is nothing to compare with: add --baseline RUN, or a second --variant")


def _for_each_variant(options: RunOptions) -> list[RunOptions]:
    """Several variants each get a folder inside --out, and a label of their own."""
    if len(options.variant) < 2:
        return [options]
    out, label = options.out, options.label
    return [
        options.but(
            variant=[name], out=out and out / re.sub(r"[^\w-]", "-", name), label=label and f"{label}-{name}"
        )
        for name in options.variant
    ]


@asynccontextmanager
async def plan_run(
    suite: Suite, panel: Panel, options: RunOptions, command: str, reads: Reads, offline: bool = False
) -> AsyncIterator[Plan]:
    setup = TargetSetup(
        suite.folder,
        suite.cases,
        suite.documents,
        panel.budget,
        suite.timeout_s,
        suite.concurrency,
        offline,
        suite.allow_passages,
    )
    with reads.watching():
        target = await suite.target.make(setup)
    try:
        if options.trials > 1 and not target.live:
            raise InputError("--trials needs a live target: a recorded answer is the same every time")
        if options.pass_share is not None and options.trials == 1:
            raise InputError("--pass-share is a share of a case's trials: add --trials, such as --trials 10")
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
            contract=suite.contract_fingerprint if suite.contract else "",
            allow_passages=suite.allow_passages,
            trials=options.trials,
            pass_share=options.pass_share,
            git_commit=git_commit(suite.folder),
            command=command,
            notes=suite.notes,
            every_turn=True,
            case_ids=tuple(case.id for case in suite.cases),
        )
        info = with_scoring(info, panel, options)
        folder, new = choose_folder(info, options)
        if changed := [] if new else reads.changed_since(folder):
            raise InputError(
                f"{folder}: what the target read has changed since this run began "
                f"({cut(', '.join(changed), 300)}), so it cannot be resumed: start a new run"
            )
        yield Plan(suite, target, info, folder, new, reads)
    finally:
        await target.close()


async def run_watched(plan: Plan, suite: Suite, writer: RunWriter, progress: Progress) -> Halt | None:
    """The gates of the plan's suite or a part of it, with a note of each file that the target opens."""

    def after_case(stage: str, done: int, total: int) -> None:
        plan.reads.look_at_databases()
        progress(stage, done, total)

    with plan.reads.watching():
        return await run_gates(suite, plan.target, writer, after_case)


async def carry_out(plan: Plan, panel: Panel, options: RunOptions) -> tuple[Run, str | None]:
    """The finished run, and why it stopped early if it did. A run for a batch ends with its verdicts."""
    with open_run(plan.folder, plan.info, plan.new) as writer:
        if options.on_start:
            options.on_start(plan.folder)
        plan.reads.keep_in(plan.folder, plan.new)
        try:
            halt = await run_watched(plan, plan.suite, writer, options.progress)
        finally:
            plan.reads.watch_exit()
        for judge in () if options.batch_out else panel.judges:
            await run_judge(judge, writer, options.progress)
        return writer.run, str(halt) if halt else None
