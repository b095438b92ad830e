"""The command that tests a golden set."""

from typing import Any

import judged
from judged.authoring.probing.options import ProbeOptions
from judged.cli.options import as_options, has_flags
from judged.cli.output import Json, Verbose, keep_stdout, present, progress_bars


@has_flags(ProbeOptions)
def probe(run: str = "latest", /, *, json: Json = False, verbose: Verbose = False, **flags: Any) -> int:
    """Plant faults in a run's passing answers, and say which the gates and the judge let through.

    The target is not called and no verdict changes. With --judge none, only the gates are probed.

    Args:
        run: A run's folder, id or label, or `latest` (the default).
    """
    keep_stdout()
    with progress_bars() as progress:
        result = judged.probe(run, progress=progress, **as_options(ProbeOptions, flags))
    present(result, json, verbose)
    return 0
