"""`judged history`."""

from judged.cli.output import present


def history(suite: str | None = None, /, *, limit: int = 20, json: bool = False) -> int:
    """List a suite's runs over time.

    Args:
        suite: The suite's name or path. By default every suite that has a run.
        limit: The most runs to show of each suite. By default the last 20.
        json: Print one JSON document and nothing else.
    """
    from judged.api import history as api

    found = api.history(suite, limit=limit)
    present(found, json)
    return 0
