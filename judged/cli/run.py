"""`judged run`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from judged.cli.follow import follow, show_estimate
from judged.cli.options import Scoring, pairs

_COMPARING = Parameter(group="Comparing")


def run(
    suite: str,
    /,
    *,
    variant: list[str] | None = None,
    ids: Annotated[list[str] | None, Parameter(name=["--id", "--case"])] = None,
    tag: list[str] | None = None,
    columns: Annotated[list[str] | None, Parameter(name="--map")] = None,
    trials: int = 1,
    concurrency: int | None = None,
    timeout: float | None = None,
    baseline: Annotated[str | None, _COMPARING] = None,
    margin: Annotated[float, _COMPARING] = 0.05,
    require_no_worse: Annotated[bool, _COMPARING] = False,
    pairwise: Annotated[bool, _COMPARING] = False,
    batch_out: Annotated[Path | None, Parameter(group="Judging")] = None,
    scoring: Scoring = Scoring(),
) -> int:
    """Run a suite: gates, verdicts, then scores.

    Args:
        suite: A suite file, a folder with suite.yaml, or a table of recorded answers.
        variant: A variant of the target; `default` is the target itself. Several are run and compared.
        ids: Only the case with this id. May be given several times.
        tag: Only the cases with this tag. May be given several times.
        columns: FIELD=COLUMN: the table's column that holds a field, such as answer=Reply.
        trials: Run the target this often on every case.
        concurrency: Cases at a time, in place of the suite's.
        timeout: Seconds for each turn, in place of the suite's.
        baseline: A stored run to compare with, or bm25 for the grounded baseline.
        margin: The drop in a score that still counts as no worse (0.05).
        require_no_worse: Exit with 3 unless every metric is shown to be no worse.
        pairwise: Also ask the judge which of two answers is better.
        batch_out: Write the judge's requests to this file in OpenAI's Batch format, and call no judge.
    """
    from judged.api import run as api
    from judged.api.estimate import estimate
    from judged.pipeline.plan import RunOptions

    options: RunOptions = {
        **scoring.options(),
        "target": None,
        "ids": ids or (),
        "tags": tag or (),
        "columns": pairs("--map", columns),
        "trials": trials,
        "concurrency": concurrency,
        "timeout_s": timeout,
        "variant": variant,
        "baseline": baseline,
        "margin": margin,
        "require_no_worse": require_no_worse,
        "pairwise": pairwise,
        "batch_out": batch_out,
    }
    if scoring.dry_run:
        return show_estimate(partial(estimate, suite, **options), scoring.json)
    comparing = bool(baseline) or len(variant or ()) > 1
    return follow(partial(api.run, suite, **options), scoring.json, comparing)
