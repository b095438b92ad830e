"""`judged run`."""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

from judged.cli.follow import follow
from judged.cli.options import Scoring, pairs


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
    """
    from judged.api import run as api

    options: api.RunOptions = {
        **scoring.options(),
        "target": None,
        "ids": ids or (),
        "tags": tag or (),
        "columns": pairs("--map", columns),
        "trials": trials,
        "concurrency": concurrency,
        "timeout_s": timeout,
        "variant": variant[0] if variant else None,
    }
    return follow(partial(api.run, suite, **options), scoring.json)
