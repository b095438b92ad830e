"""The commands for people's ratings."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import judged
from judged.cli.options import as_options, has_flags, pairs
from judged.cli.output import Json, present, progress_bars
from judged.people.calibration.saving import SaveOptions

Columns = Annotated[list[str] | None, Parameter(name="--map")]


def rate(
    *runs: str,
    out: Path | None = None,
    sample: int = 50,
    seed: int = 0,
    mode: Literal["scale", "pairs"] | None = None,
    points: int = 5,
    criterion: list[str] | None = None,
    invert: list[str] | None = None,
    system: list[str] | None = None,
    columns: Columns = None,
    json: Json = False,
) -> int:
    """Write an offline page on which people rate a random sample of answers, blind.

    Args:
        runs: Runs, a comparison's folder, or a table with a column of answers for each system.
        out: The folder for the page and its key. By default a new one under .judged/pages.
        sample: How many cases to draw. By default 50.
        seed: Chooses the sample.
        mode: Rate single answers (the default for one system), or choose between two (for several).
        points: The top of the scale, from 2 (no or yes) to 10. By default 5.
        criterion: What to ask: NAME, or NAME=QUESTION. By default the judged metrics, or `overall` for pairs.
        invert: Turn this criterion round. By default yes is good, unless it is named like a fault.
        system: A table's column of answers. By default they are found by their names and cells.
        columns: FIELD=COLUMN, for a table whose question or contexts have another name.
    """
    result = judged.rate(
        *runs,
        out=out,
        sample=sample,
        seed=seed,
        mode=mode,
        points=points,
        criteria=criterion or (),
        systems=system or (),
        columns=pairs("--map", columns),
        invert=invert or (),
    )
    present(result, json)
    return 0


def ratings(
    *files: str,
    key: Path | None = None,
    scale: str | None = None,
    invert: list[str] | None = None,
    columns: Columns = None,
    json: Json = False,
) -> int:
    """Sum up raters' files: means, wins and losses, a ranking, and the raters' agreement.

    Args:
        files: The files that a rating page saved, or tables of item, system, rater and rating.
        key: The page's key.json, when it is neither in .judged nor near the files.
        scale: LOW-HIGH: a plain table's worst and best rating, such as 1-5.
        invert: Count this criterion the other way round than the key, or its name in a plain table, says.
        columns: FIELD=COLUMN, where a plain table calls item, system, rater, rating or criterion otherwise.
    """
    result = judged.ratings(
        *files, key=key, scale=scale, columns=pairs("--map", columns), invert=invert or ()
    )
    present(result, json)
    return 0


@has_flags(SaveOptions)
def calibrate(
    *runs: str,
    label: list[str] | None = None,
    ratings: list[str] | None = None,
    random: bool = False,
    scale: str | None = None,
    metric: list[str] | None = None,
    threshold: float = 0.5,
    invert: list[str] | None = None,
    json: Json = False,
    **flags: Any,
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
    """
    with progress_bars() as progress:
        result = judged.calibrate(
            *runs,
            label=label or (),
            ratings=ratings,
            random=random,
            scale=scale,
            metrics=metric or (),
            threshold=threshold,
            invert=invert or (),
            progress=progress,
            **as_options(SaveOptions, flags),
        )
    present(result, json)
    return 0
