"""`judged init`."""

import shlex
from pathlib import Path


def init(folder: Path = Path(), /) -> int:
    """Write a small working suite.

    Args:
        folder: Where to write it. By default here. Nothing is overwritten.
    """
    from judged.api.init import init
    from judged.render.console import safe

    for path in init(folder):
        print(safe(f"wrote {path}"))
    run = safe(f"judged run {shlex.quote(str(folder))}")
    print(f"\nRun it:           {run}\nSee it catch one: {run} --variant eager")
    return 0
