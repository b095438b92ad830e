"""`judged.run`: gates, verdicts, then scores; and the comparison, when there is something to compare with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from judged.api.arguments import takes
from judged.api.result import Result, finish, run_of
from judged.api.sync import sync
from judged.pipeline.options import RunOptions
from judged.pipeline.panel import Panel
from judged.pipeline.plan import BM25, Plan, carry_out, plan_runs
from judged.records.runs import Run


@takes(RunOptions)
async def arun(suite: Any, **options: Any) -> Result:
    """Run a suite: gates, verdicts, then scores.

    With several variants the result is that of the last, and holds the others and the comparison.

    Args:
        suite: A suite (a path or a dict), or a table of recorded answers (a path, a list of rows,
            a DataFrame or a Dataset).
    """
    given = RunOptions.of(options)
    async with plan_runs(suite, given) as (panel, plans):
        if given.batch_out:
            from judged.pipeline.batch import run_for_batch

            run, stopped, notes = await run_for_batch(plans[0], panel, given, given.batch_out)
            return replace(finish(run, stopped), notes=notes)
        # Found before this run exists, which would itself be the `latest`.
        stored = [] if given.baseline in (None, BM25) else [run_of(given.baseline, like=plans[0].info)]
        results = [finish(*await carry_out(plan, panel, given)) for plan in plans]
        return await _compared(stored, plans, results, panel, given) if given.compares else results[0]


run = sync(arun)


async def _compared(
    stored: Sequence[Run], plans: Sequence[Plan], results: Sequence[Result], panel: Panel, options: RunOptions
) -> Result:
    from judged.api.comparison_result import finish_comparison
    from judged.comparison.pairing import without_verdict
    from judged.comparison.runs import NothingToPair
    from judged.comparison.variants import compare_variants

    # The BM25 baseline is no part of the result, since its own failures are not the user's.
    *others, last = results[1:] if options.baseline == BM25 else results
    last = replace(last, others=tuple(others))
    try:
        comparison, folder = await compare_variants(stored, plans, [r.run for r in results], panel, options)
    except NothingToPair as error:
        notes = (f"There is no comparison: {error}.",)
        return replace(last, notes=notes, unpaired=True, unfinished=any(map(without_verdict, stored)))
    against = comparison.candidates[-1].against_baseline
    return replace(last, comparison=finish_comparison(comparison, folder), against_baseline=against)
