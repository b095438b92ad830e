"""`judged ratings`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from judged.cli.output import present
from judged.cli.pairs import pairs


def ratings(
    *files: str,
    key: Path | None = None,
    scale: str | None = None,
    columns: Annotated[list[str] | None, Parameter(name="--map")] = None,
    json: bool = False,
) -> int:
    """Sum up raters' files: means, wins and losses, a ranking, and the raters' agreement.

    Args:
        files: The files that a rating page saved, or tables of item, system, rater and rating.
        key: The page's key.json, when it is neither in .judged nor near the files.
        scale: LOW-HIGH: a plain table's worst and best rating, such as 1-5.
        columns: FIELD=COLUMN, where a plain table calls item, system, rater, rating or criterion otherwise.
        json: Print one JSON document and nothing else.
    """
    from judged.api import ratings as api

    result = api.ratings(*files, key=key, scale=scale, columns=pairs("--map", columns))
    present(result, json)
    return 0
