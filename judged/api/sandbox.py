"""`judged.sandbox`: a page on which to try the baseline."""

from judged.playground.server import Sandbox
from judged.records.errors import InputError


def sandbox(port: int = 0) -> Sandbox:
    """Serve the page at `.url` until `.close()` or the end of a `with` block. Port 0 takes a free one."""
    try:
        return Sandbox(port)
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port} cannot be used ({error}): choose another, or 0 for any") from None
