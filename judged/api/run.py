"""`judged.run`: gates, verdicts, then scores; and the comparison, when there is something to compare with."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from shlex import quote
from typing import Any, Unpack

from judged.api.result import Result, check_reference, finish, run_of
from judged.api.sync import sync
from judged.config.validation import as_list
from judged.pipeline.panel import Panel, check_options, open_panel
from judged.pipeline.plan import Plan, RunOptions, carry_out, plan_run, read_suite
from judged.pipeline.workers import silent
from judged.records.errors import InputError
from judged.records.runs import Run

BM25 = "bm25"


async def arun(suite: Any, **options: Unpack[RunOptions]) -> Result:
    """Run a suite (a path or a dict) or a table of recorded answers (a path, a DataFrame or a Dataset).

    With several variants the result is that of the last, and holds the others and the comparison.
    """
    baseline = options.get("baseline")
    async with plan_runs(suite, options) as (panel, plans):
        # Found before this run exists, which would itself be the `latest`.
        stored = run_of(baseline, like=plans[0].info) if baseline and baseline != BM25 else None
        if batch := options.get("batch_out"):
            return await _write_batch(plans[0], panel, options, Path(batch))
        results = [finish(*await carry_out(plan, panel, options)) for plan in plans]
        if len(results) == 1 and not stored:
            return results[0]
        return await _compared(stored, plans, results, panel, options)


run = sync(arun)


@asynccontextmanager
async def plan_runs(
    source: Any, options: RunOptions, offline: bool = False
) -> AsyncIterator[tuple[Panel, list[Plan]]]:
    """The judges and every run that the options ask for, all checked before any of them starts."""
    check_options(options, RunOptions)
    if options.get("baseline") is not None:
        check_reference(options["baseline"])
    variants = as_list(options.get("variant") or None)
    _check_comparing(options, variants)
    runs = [
        (read_suite(source, options, variant), _for_variant(options, variant, variants))
        for variant in variants
    ]
    first = runs[0][0]
    if options.get("baseline") == BM25:
        beside: RunOptions = {"target": "baseline", "label": BM25, "minimums": None, "trials": 1}
        beside["out"] = Path(out) / BM25 if (out := options.get("out")) else None
        runs.insert(
            0, (replace(read_suite(source, options | beside), variant=BM25, contract=None), options | beside)
        )
    async with AsyncExitStack() as stack:
        no_judging = offline or bool(options.get("batch_out"))
        panel = await stack.enter_async_context(open_panel(options, first.judges, first.metrics, no_judging))
        if options.get("pairwise") and not any(each.spec.startswith("openai:") for each in panel.settings):
            raise InputError("--pairwise needs a language model: add --judge openai:MODEL")
        yield (
            panel,
            [await stack.enter_async_context(plan_run(suite, panel, own, offline)) for suite, own in runs],
        )


def _check_comparing(options: RunOptions, variants: Sequence[str | None]) -> None:
    if len(set(variants)) < len(variants):
        raise InputError("a variant is given twice: use --trials to run it more than once")
    if len(variants) > 1 or options.get("baseline"):
        from judged.comparison.runs import check_margin

        check_margin(options.get("margin", 0.05))
        if options.get("batch_out"):
            raise InputError("--batch-out is for one run: write a batch for each variant, and compare later")
    elif options.get("require_no_worse") or options.get("pairwise"):
        raise InputError("there is nothing to compare with: add --baseline RUN, or a second --variant")


def _for_variant(options: RunOptions, variant: str | None, variants: Sequence[str | None]) -> RunOptions:
    """Several variants each get a folder inside --out, and a label of their own."""
    if len(variants) == 1:
        return options
    out, label = options.get("out"), options.get("label")
    name = "".join(letter if letter.isalnum() or letter in "-_" else "-" for letter in str(variant))
    return options | {"out": Path(out) / name if out else None, "label": label and f"{label}-{variant}"}


async def _write_batch(plan: Plan, panel: Panel, options: RunOptions, path: Path) -> Result:
    from judged.pipeline.batch import batch_judge, check_batch_path, write_batch

    judge = batch_judge(panel.judges)
    check_batch_path(path)
    run, stopped = await carry_out(plan, panel, options, judges=False)
    notes = [f"{count} requests written to {file}" for file, count in write_batch(judge, run, path).items()]
    notes.append(f"when the results are back: judged rejudge {quote(str(run.folder))} --batch-in RESULTS")
    return replace(finish(run, stopped), notes=tuple(notes))


async def _compared(
    stored: Run | None, plans: Sequence[Plan], results: Sequence[Result], panel: Panel, options: RunOptions
) -> Result:
    from judged.api.compare import acompare
    from judged.comparison.baseline import against_baseline
    from judged.comparison.pairing import without_verdict
    from judged.comparison.recheck import recheck
    from judged.comparison.runs import NothingToPair

    progress, out = options.get("progress", silent), options.get("out")
    together = [(plan.suite, plan.target, result.run) for plan, result in zip(plans, results, strict=True)]
    pairwise = options.get("pairwise", False)
    # The BM25 baseline is no part of the result, since its own failures are not the user's.
    beside_bm25 = options.get("baseline") == BM25
    *others, last = results[beside_bm25:]
    against = [
        against_baseline(results[0].run, run, suite.documents)
        for suite, _, run in together[1:]
        if beside_bm25
    ]
    try:
        comparison = await acompare(
            *([stored] if stored else []),
            *results,
            margin=options.get("margin", 0.05),
            require_no_worse=options.get("require_no_worse", False),
            out=Path(out) / "comparison" if out else None,
            rechecks=() if options.get("baseline") else await recheck(together, progress),
            against_baseline=against,
            progress=progress,
            pairwise=pairwise,
            judge=next(
                (each for each in panel.settings if pairwise and each.spec.startswith("openai:")), None
            ),
            budget=panel.budget,
            cache=options.get("cache", True),
        )
    except NothingToPair as error:
        return replace(
            last,
            others=tuple(others),
            notes=(f"There is no comparison: {error}.",),
            unpaired=True,
            unfinished=bool(stored and without_verdict(stored)),
        )
    return replace(
        last, comparison=comparison, others=tuple(others), against_baseline=against[-1] if against else None
    )
