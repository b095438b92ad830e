"""Standard output, kept for the result whatever a target or a library prints."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from cyclopts import Parameter

if TYPE_CHECKING:
    from rich.console import RenderableType

    from judged.pipeline.workers import Progress

Json = Annotated[bool, Parameter(help="Print one JSON document and nothing else.")]
Verbose = Annotated[bool, Parameter(help="Print every failure, caveat and panel, not only one screen.")]

_kept: list[TextIO] = []


def keep_stdout() -> None:
    """From now on all that others print, child processes and hung threads too, goes to standard error."""
    if not _kept:
        sys.stdout.flush()
        _kept.append(os.fdopen(os.dup(1), "w", encoding=sys.stdout.encoding, errors="backslashreplace"))
        os.dup2(2, 1)


def print_json(document: Any) -> None:
    from judged.config.secrets import mask_json

    out = _kept[0] if _kept else sys.stdout
    text = json.dumps(
        document, ensure_ascii=False, allow_nan=False, indent=2 if out.isatty() else None, default=str
    )
    out.flush()
    out.buffer.write(mask_json(text).encode(errors="replace") + b"\n")
    out.flush()


def show(view: "RenderableType") -> None:
    from judged.render.console import make_console

    make_console(_kept[0] if _kept else None).print(view)


def present(result: Any, as_json: bool, verbose: bool = True) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        show(result.view() if verbose else result.screen())


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Bars on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich import progress

    from judged.render.console import make_console, safe

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=make_console(sys.stderr), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def update(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(safe(stage))
            bars.update(tasks[stage], completed=done, total=total)

        yield update


def _log_lines() -> "Progress":
    last = time.monotonic()

    def update(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > 10:
            last = time.monotonic()
            print(f"{stage}: {done} of {total}", file=sys.stderr, flush=True)

    return update
