"""Comparing the runs of one command, whose targets are still open and can try a case again."""

from collections.abc import Sequence
from pathlib import Path

from judged.comparison.baseline import against_baseline
from judged.comparison.calls import Stability
from judged.comparison.making import make_comparison
from judged.comparison.records import Comparison
from judged.pipeline.options import CompareOptions, RunOptions
from judged.pipeline.panel import Panel
from judged.pipeline.plan import BM25, Plan
from judged.pipeline.verdicts import decide
from judged.pipeline.workers import Progress, work_through
from judged.records.cases import SuiteCase
from judged.records.runs import Run


async def compare_variants(
    stored: Sequence[Run], plans: Sequence[Plan], runs: Sequence[Run], panel: Panel, options: RunOptions
) -> tuple[Comparison, Path]:
    """`runs` are those of the `plans`. A `stored` run, if there is one, is their baseline."""
    rechecks = [] if options.baseline else await _recheck(plans, runs, options.progress)
    against = [against_baseline(runs[0], run) for run in runs[1:] if options.baseline == BM25]
    shared = {name: value for name, value in options if name in CompareOptions.model_fields}
    own = CompareOptions.of(
        shared | {"judge": [], "metrics": [], "out": options.out and options.out / "comparison"}
    )
    return await make_comparison(
        [*stored, *runs], own, panel.asker if own.pairwise else None, rechecks, against
    )


async def _recheck(
    plans: Sequence[Plan], runs: Sequence[Run], progress: Progress
) -> list[dict[str, Stability]]:
    """For each variant after the first, the labels of the cases that it broke. No verdict changes.

    A case stays without a label when its answers are recorded, or when the budget ends first.
    """
    baseline, *candidates = plans
    passed = {result.case.id for result in runs[0].results if result.passed}
    broken = [
        {result.case.id for result in run.results if plan.target.live and not result.passed} & passed
        for plan, run in zip(candidates, runs[1:], strict=True)
    ]
    in_baseline = await _passes_again(baseline, set().union(*broken), progress)
    labels: list[dict[str, Stability]] = []
    for candidate, cases in zip(candidates, broken, strict=True):
        again = await _passes_again(candidate, cases & in_baseline.keys(), progress)
        labels.append({c: "reproducible" if in_baseline[c] and not again[c] else "unstable" for c in again})
    return labels


async def _passes_again(plan: Plan, ids: set[str], progress: Progress) -> dict[str, bool]:
    suite, target, share = plan.suite, plan.target, plan.info.pass_share
    passes: dict[str, bool] = {}

    async def try_again(case: SuiteCase) -> None:
        passes[case.id] = (await decide(suite, target, case, plan.info.trials if share else 1, share)).passed
        progress("broken cases", len(passes), len(ids))

    cases = [case for case in suite.cases if case.id in ids]
    await work_through(cases, try_again, suite.concurrency or target.concurrency)
    return passes
