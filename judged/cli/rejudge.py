"""`judged rejudge`."""

from functools import partial

from judged.cli.follow import follow
from judged.cli.options import Scoring


def rejudge(run: str, /, *, scoring: Scoring = Scoring()) -> int:
    """Score a run's stored answers with another judge, into a new run with the same verdicts.

    Args:
        run: A run's folder, id or label, or `latest`.
    """
    from judged.api import rejudge as api

    return follow(partial(api.rejudge, run, **scoring.options()), scoring.json)
