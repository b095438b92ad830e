"""The commands that write and test a golden set."""

from typing import Any

import judged
from judged.authoring.drafting.options import DraftOptions
from judged.cli.options import as_options, has_flags
from judged.cli.output import Json, keep_stdout, present, progress_bars


@has_flags(DraftOptions)
def draft(source: str, /, *, json: Json = False, **flags: Any) -> int:
    """Have a model write a suite from documents, for you to review. Nothing is overwritten.

    Given a run, it needs no model, and writes the failed and riskiest cases to regressions.yaml.

    Args:
        source: A folder or file: PDF, Word, HTML, Markdown, text or tables. Or a run's folder, id or label,
            or `latest`.
    """
    keep_stdout()
    with progress_bars() as progress:
        result = judged.draft(source, progress=progress, **as_options(DraftOptions, flags))
    present(result, json)
    return result.exit_code
