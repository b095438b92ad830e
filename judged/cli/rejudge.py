"""`judged rejudge`."""

from functools import partial
from pathlib import Path

from judged.cli.follow import follow, show_estimate
from judged.cli.options import Scoring


def rejudge(run: str, /, *, batch_in: list[Path] | None = None, scoring: Scoring = Scoring()) -> int:
    """Score a run's stored answers with another judge, into a new run with the same verdicts.

    Args:
        run: A run's folder, id or label, or `latest`.
        batch_in: The results of a batch that `run --batch-out` wrote. May be given several times.
    """
    from judged.api import rejudge as api

    options = scoring.options()
    if scoring.dry_run:
        return show_estimate(partial(api.estimate_rejudging, run, **options), scoring.json)
    return follow(partial(api.rejudge, run, batch_in=batch_in, **options), scoring.json)
