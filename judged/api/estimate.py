"""`judged.estimate`: what a run would send and cost."""

from typing import Any

from judged.api.arguments import takes
from judged.api.result import RunReference, run_of
from judged.api.sync import sync
from judged.pipeline.estimate import Estimate, estimate_runs
from judged.pipeline.options import RejudgeOptions, RunOptions
from judged.pipeline.rejudge import estimate_again


@sync
@takes(RunOptions)
async def estimate(suite: Any, **options: Any) -> Estimate:
    """What `run` would send and cost. Nothing is called and no run is written.

    Args:
        suite: As for `run`.
    """
    return await estimate_runs(suite, RunOptions.of(options))


@sync
async def estimate_rejudging(run: RunReference, **options: Any) -> Estimate:
    return await estimate_again(run_of(run), RejudgeOptions.of(options))
