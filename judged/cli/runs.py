"""The commands that make runs, and those that read them."""

import shlex
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import judged
from judged.cli.follow import follow, show_estimate
from judged.cli.options import as_options, has_flags
from judged.cli.output import Json, Verbose, present, progress_bars, show
from judged.pipeline.options import CompareOptions, RejudgeOptions, RunOptions

DryRun = Annotated[bool, Parameter(help="Print the requests, tokens and cost to expect, and call nothing.")]


@has_flags(RunOptions)
def run(
    suite: str, /, *, dry_run: DryRun = False, json: Json = False, verbose: Verbose = False, **flags: Any
) -> int:
    """Run a suite: gates, verdicts, then scores.

    Args:
        suite: A suite file, a folder with suite.yaml, or a table of recorded answers.
    """
    options = as_options(RunOptions, flags)
    if dry_run:
        return show_estimate(partial(judged.estimate, suite, **options), json)
    return follow(partial(judged.run, suite, **options), json, verbose, RunOptions.of(options).compares)


@has_flags(RejudgeOptions)
def rejudge(
    run: str, /, *, dry_run: DryRun = False, json: Json = False, verbose: Verbose = False, **flags: Any
) -> int:
    """Score a run's stored answers with another judge, into a new run with the same verdicts.

    Args:
        run: A run's folder, id or label, or `latest`.
    """
    from judged.api.estimate import estimate_rejudging

    options = as_options(RejudgeOptions, flags)
    if dry_run:
        return show_estimate(partial(estimate_rejudging, run, **options), json)
    return follow(partial(judged.rejudge, run, **options), json, verbose)


@has_flags(CompareOptions)
def compare(*runs: str, json: Json = False, verbose: Verbose = False, **flags: Any) -> int:
    """Say whether later runs can ship in place of the first.

    Args:
        runs: The baseline, then each candidate: a run folder, an id, a label or `latest`.
    """
    with progress_bars() as progress:
        result = judged.compare(*runs, progress=progress, **as_options(CompareOptions, flags))
    present(result, json, verbose)
    return result.exit_code


def report(run: str = "latest", /) -> int:
    """Write report.html, report.md and junit.xml again. No target or judge is called.

    Args:
        run: A run's folder, id or label, or `latest` (the default); a comparison's folder; or the
            --out of several variants.
    """
    from judged.api.report import write_reports
    from judged.render.console import plain
    from judged.reports.files import JUNIT, MARKDOWN

    for page in write_reports(run):
        for path in (page, page.with_name(MARKDOWN), page.with_name(JUNIT)):
            show(plain(str(path)))
    return 0


def history(suite: str | None = None, /, *, limit: int = 20, json: Json = False) -> int:
    """List a suite's runs over time.

    Args:
        suite: The suite's name or path. By default every suite that has a run.
        limit: The most runs to show of each suite. By default the last 20.
    """
    present(judged.history(suite, limit=limit), json)
    return 0


def init(folder: Path = Path(), /) -> int:
    """Write a small working suite.

    Args:
        folder: Where to write it. By default here. Nothing is overwritten.
    """
    from judged.render.console import safe

    for path in judged.init(folder):
        print(safe(f"wrote {path}"))
    run = safe(f"judged run {shlex.quote(str(folder))}")
    print(f"\nRun it:           {run}\nSee it catch one: {run} --variant eager")
    return 0
