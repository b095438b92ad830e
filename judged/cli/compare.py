"""`judged compare`."""

from typing import Any

from judged.cli.options import as_options, has_flags
from judged.cli.output import present, progress_bars
from judged.pipeline.options import CompareOptions


@has_flags(CompareOptions)
def compare(*runs: str, json: bool = False, **flags: Any) -> int:
    """Say whether later runs can ship in place of the first.

    Args:
        runs: The baseline, then each candidate: a run folder, an id, a label or `latest`.
        json: Print one JSON document and nothing else.
    """
    from judged import compare

    with progress_bars() as progress:
        result = compare(*runs, progress=progress, **as_options(CompareOptions, flags))
    present(result, json)
    return result.exit_code
