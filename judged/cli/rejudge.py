"""`judged rejudge`."""

from functools import partial
from typing import Any

from judged.cli.follow import follow, show_estimate
from judged.cli.options import as_options, has_flags
from judged.pipeline.options import RejudgeOptions


@has_flags(RejudgeOptions)
def rejudge(run: str, /, *, dry_run: bool = False, json: bool = False, **flags: Any) -> int:
    """Score a run's stored answers with another judge, into a new run with the same verdicts.

    Args:
        run: A run's folder, id or label, or `latest`.
        dry_run: Print the requests, tokens and cost to expect, and call nothing.
        json: Print one JSON document and nothing else.
    """
    from judged.api.estimate import estimate_rejudging
    from judged.api.rejudge import rejudge

    options = as_options(RejudgeOptions, flags)
    if dry_run:
        return show_estimate(partial(estimate_rejudging, run, **options), json)
    return follow(partial(rejudge, run, **options), json)
