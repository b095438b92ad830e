"""`judged sandbox`."""

import time
import webbrowser
from contextlib import suppress


def sandbox(*, port: int = 0, no_browser: bool = False) -> int:
    """Open a page on this machine in which to paste documents and questions. Nothing is stored or sent on.

    Args:
        port: By default any free one.
        no_browser: Only print the address.
    """
    from judged.api.sandbox import sandbox

    with sandbox(port) as server, suppress(KeyboardInterrupt):
        print(f"The sandbox is at {server.url} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            webbrowser.open(server.url)
        while True:
            time.sleep(3600)
    return 0
