"""`judged calibrate`."""

from judged.cli.output import present


def calibrate(
    *runs: str,
    label: list[str] | None = None,
    ratings: list[str] | None = None,
    random: bool = False,
    scale: str | None = None,
    metric: list[str] | None = None,
    threshold: float = 0.5,
    invert: list[str] | None = None,
    json: bool = False,
) -> int:
    """Hold a run's judges against people's labels, and correct its means by them.

    Args:
        runs: A run; or the baseline and each candidate, or a comparison's folder, for the difference too.
        label: A column of the run's table that holds labels. By default the run's stored ratings are used.
        ratings: A rater's file, or a table of ratings whose items are the run's case ids.
        random: Your word that the cases labelled in a partly filled column or table were chosen at random.
        scale: LOW-HIGH: the worst and the best label, such as 1-5.
        metric: Hold this metric against the labels. By default the one that they are named after, or all.
        threshold: The score from which the judge counts as saying yes. By default 0.5.
        invert: Read this label the other way round. By default yes is good, unless it is named like a fault.
        json: Print one JSON document and nothing else.
    """
    from judged.api import calibrate as api

    result = api.calibrate(
        *runs,
        label=label or (),
        ratings=ratings,
        random=random,
        scale=scale,
        metrics=metric or (),
        threshold=threshold,
        invert=invert or (),
    )
    present(result, json)
    return 0
