"""Trying broken cases again on both sides, to tell a regression from chance."""

from collections.abc import Sequence

from judged.comparison.calls import Stability
from judged.pipeline.verdicts import decide
from judged.pipeline.workers import Progress, silent, work_through
from judged.records.cases import SuiteCase
from judged.records.runs import Run
from judged.suites.suite import Suite
from judged.targets.protocol import Target
from judged.targets.recorded import RecordedTarget

Variant = tuple[Suite, Target, Run]


async def recheck(variants: Sequence[Variant], progress: Progress = silent) -> list[dict[str, Stability]]:
    """For each variant after the first, the labels of the cases that it broke. No verdict changes.

    A case stays without a label when its answers are recorded, or when the budget ends first.
    """
    baseline, *candidates = variants
    passed = {result.case.id for result in baseline[2].results if result.passed}
    broken = [
        set()
        if isinstance(target, RecordedTarget)
        else {result.case.id for result in run.results if not result.passed and result.case.id in passed}
        for _, target, run in candidates
    ]
    in_baseline = await _passes_again(baseline, set().union(*broken), progress)
    labels: list[dict[str, Stability]] = []
    for candidate, cases in zip(candidates, broken, strict=True):
        again = await _passes_again(candidate, cases & in_baseline.keys(), progress)
        labels.append({c: "reproducible" if in_baseline[c] and not again[c] else "unstable" for c in again})
    return labels


async def _passes_again(variant: Variant, ids: set[str], progress: Progress) -> dict[str, bool]:
    suite, target, _ = variant
    passes: dict[str, bool] = {}

    async def try_again(case: SuiteCase) -> None:
        passes[case.id] = (await decide(suite, target, case)).passed
        progress("broken cases", len(passes), len(ids))

    cases = [case for case in suite.cases if case.id in ids]
    await work_through(cases, try_again, suite.concurrency or target.concurrency)
    return passes
