"""The `judged` command. A verb's module is imported only when it is used."""

import io
import os
import signal
import sys
import threading
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from judged.records.errors import JudgedError

VERBS = {
    "run": "Run a suite: gates, verdicts, then scores.",
    "rejudge": "Score a run's stored answers with another judge.",
    "compare": "Say whether later runs can ship in place of the first.",
    "report": "Write a run's reports again.",
    "history": "List a suite's runs over time.",
    "init": "Write a small working suite.",
    "ask": "Answer from documents with no model, citing the section.",
    "scan": "List instructions planted in documents.",
    "sandbox": "Try the grounded baseline in a browser.",
    "rate": "Write a page on which people rate answers blind.",
    "ratings": "Sum up raters' files.",
    "calibrate": "Hold a run's judges against people's labels.",
}


def _version() -> str:
    from importlib.metadata import version

    return version("judged")


app = App(
    name="judged",
    help="Structural gates give the verdict on an LLM assistant; judges score beside it.",
    help_format="plaintext",
    version=_version,
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
)
for _order, (_verb, _help) in enumerate(VERBS.items()):
    app.command(f"judged.cli.{_verb}:{_verb}", name=_verb, help=_help, sort_key=_order)


def main() -> NoReturn:
    # A cancelled CI job gets SIGTERM, and should end as tidily as after Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page has no Persian
    code = _exit_code()
    sys.stdout.flush()
    # Python would wait for a target's own threads, which may never end.
    leave = threading.Timer(3, os._exit, [code])
    leave.daemon = True
    leave.start()
    sys.exit(code)


def _exit_code() -> int:
    try:
        return int(app(exit_on_error=False) or 0)
    except CycloptsError:
        return 2
    except JudgedError as error:
        from judged.render.console import safe

        print(f"judged: {safe(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
