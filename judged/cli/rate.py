"""`judged rate`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from judged.cli.output import present
from judged.cli.pairs import pairs


def rate(
    *runs: str,
    out: Path | None = None,
    sample: int = 50,
    seed: int = 0,
    mode: Literal["scale", "pairs"] | None = None,
    points: int = 5,
    criterion: list[str] | None = None,
    system: list[str] | None = None,
    columns: Annotated[list[str] | None, Parameter(name="--map")] = None,
    json: bool = False,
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
        system: A table's column of answers. By default they are found by their names and cells.
        columns: FIELD=COLUMN, for a table whose question or contexts have another name.
        json: Print one JSON document and nothing else.
    """
    from judged.api import rate as api

    result = api.rate(
        *runs,
        out=out,
        sample=sample,
        seed=seed,
        mode=mode,
        points=points,
        criteria=criterion or (),
        systems=system or (),
        columns=pairs("--map", columns),
    )
    present(result, json)
    return 0
