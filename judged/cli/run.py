"""`judged run`."""

from functools import partial
from typing import Any

from judged.cli.follow import follow, show_estimate
from judged.cli.options import as_options, has_flags
from judged.pipeline.options import RunOptions


@has_flags(RunOptions)
def run(suite: str, /, *, dry_run: bool = False, json: bool = False, **flags: Any) -> int:
    """Run a suite: gates, verdicts, then scores.

    Args:
        suite: A suite file, a folder with suite.yaml, or a table of recorded answers.
        dry_run: Print the requests, tokens and cost to expect, and call nothing.
        json: Print one JSON document and nothing else.
    """
    from judged import estimate, run

    options = as_options(RunOptions, flags)
    if dry_run:
        return show_estimate(partial(estimate, suite, **options), json)
    return follow(partial(run, suite, **options), json, RunOptions.of(options).compares)
