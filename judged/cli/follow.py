"""Carrying out a run from the command line: progress, Ctrl-C, and the result."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from judged.cli.output import keep_stdout, print_json, progress_bars, show

if TYPE_CHECKING:
    from judged.api.result import Result
    from judged.pipeline.estimate import Estimate


def follow(work: Callable[..., "Result"], as_json: bool) -> int:
    """`work` takes the options `progress` and `on_start`. Returns the exit code."""
    from judged.analysis.summary import summarise
    from judged.api.result import Result, finish, run_of
    from judged.store.run_writer import CannotWrite

    keep_stdout()
    started: list[Path] = []
    try:
        with progress_bars() as progress:
            result = work(progress=progress, on_start=started.append)
    except KeyboardInterrupt:
        if not started:
            raise
        result = finish(run_of(started[-1]), stopped="interrupted")
    except CannotWrite as error:
        result = Result(summarise(run_of(started[-1])), stopped=str(error))
    if as_json:
        print_json(result.to_dict())
    else:
        show(result.view())
    return result.exit_code


def show_estimate(work: Callable[[], "Estimate"], as_json: bool) -> int:
    from judged.render.terminal_estimate import estimate_document, estimate_view

    keep_stdout()
    estimate = work()
    if as_json:
        print_json(estimate_document(estimate))
    else:
        show(estimate_view(estimate))
    return 0
