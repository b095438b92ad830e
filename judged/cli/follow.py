"""Carrying out a run from the command line: progress, Ctrl-C, and the result."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from judged.cli.output import keep_stdout, present, print_json, progress_bars, show

if TYPE_CHECKING:
    from judged.api.result import Result
    from judged.pipeline.estimate import Estimate


def follow(work: Callable[..., "Result"], as_json: bool, verbose: bool, comparing: bool = False) -> int:
    """`work` takes the options `progress` and `on_start`. Returns the exit code."""
    from judged.api.result import finish, load, run_of
    from judged.pipeline.plan import BM25
    from judged.store.run_writer import CannotWrite

    keep_stdout()
    started: list[Path] = []
    try:
        with progress_bars() as progress:
            result = work(progress=progress, on_start=started.append)
    except (KeyboardInterrupt, CannotWrite) as error:
        if not started:
            raise
        *others, last = started
        # A disk that refused a line has no room for reports either.
        result = load(last) if isinstance(error, CannotWrite) else finish(run_of(last))
        result = replace(
            result,
            stopped=(str(error) or "interrupted") + ("; the comparison was not made" if comparing else ""),
            others=tuple(other for other in map(load, others) if other.run.info.variant != BM25),
            unfinished=comparing,
        )
    present(result, as_json, verbose)
    return result.exit_code


def show_estimate(work: Callable[[], "Estimate"], as_json: bool) -> int:
    from judged.pipeline.estimate_view import estimate_document, estimate_view

    keep_stdout()
    estimate = work()
    if as_json:
        print_json(estimate_document(estimate))
    else:
        show(estimate_view(estimate))
    return 0
