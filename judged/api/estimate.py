"""`judged.estimate`: what a run would send and cost."""

from collections.abc import Iterable
from typing import Any, Unpack

from judged.api.run import plan_runs
from judged.api.sync import sync
from judged.pipeline import estimate as pipeline
from judged.pipeline.estimate import Estimate
from judged.pipeline.plan import RunOptions
from judged.records.runs import Run
from judged.records.usage import Usage
from judged.store.run_folder import load_run


async def aestimate(suite: Any, **options: Unpack[RunOptions]) -> Estimate:
    """Takes what `run` takes. Nothing is called and no run is written."""
    async with plan_runs(suite, options, offline=True) as (panel, plans):
        runs = [Run(plan.info, plan.folder, (), ()) if plan.new else load_run(plan.folder) for plan in plans]
        return _added(
            [
                await pipeline.estimate(plan.suite, plan.target, panel.judges, run)
                for plan, run in zip(plans, runs, strict=True)
            ]
        )


estimate = sync(aestimate)


def _added(estimates: Iterable[Estimate]) -> Estimate:
    usage: dict[str, Usage] = {}
    notes: dict[str, None] = {}
    for each in estimates:
        notes |= dict.fromkeys(each.notes)
        for name, used in each.usage.items():
            usage[name] = usage.get(name, Usage()) + used
    return Estimate(usage, tuple(notes))
