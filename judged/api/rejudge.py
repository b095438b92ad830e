"""`judged.rejudge`: the stored answers and verdicts, scored by another judge."""

from typing import Any

from judged.api.arguments import takes
from judged.api.result import Result, RunReference, finish, run_of
from judged.api.sync import sync
from judged.pipeline.options import RejudgeOptions
from judged.pipeline.rejudge import judge_again


@takes(RejudgeOptions)
async def arejudge(run: RunReference, **options: Any) -> Result:
    """Make a new run with the same verdicts. The target is not called, and the old run is not changed.

    Args:
        run: A result, a run's folder, id or label, or `latest`.
    """
    return finish(await judge_again(run_of(run), RejudgeOptions.of(options)))


rejudge = sync(arejudge)
