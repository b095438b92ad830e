"""The `judged` command. A verb's module is imported only when it is used."""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

import judged
from judged.records.errors import JudgedError

VERBS = {
    "run": "Run a suite: gates, verdicts, then scores.",
    "rejudge": "Score a run's stored answers with another judge.",
    "compare": "Say whether later runs can ship in place of the first.",
    "report": "Write a run's reports again.",
    "history": "List a suite's runs over time.",
    "init": "Write a small working suite.",
    "draft": "Write a suite from documents, for you to review.",
    "probe": "Plant faults in a run's answers, to see which the gates miss.",
    "ask": "Answer from documents with no model, citing the section.",
    "scan": "List instructions planted in documents.",
    "sandbox": "Try the grounded baseline in a browser.",
    "rate": "Write a page on which people rate answers blind.",
    "ratings": "Sum up raters' files.",
    "calibrate": "Hold a run's judges against people's labels.",
}


app = App(
    name="judged",
    help="Structural gates give the verdict on an LLM assistant; judges score beside it.",
    help_format="plaintext",
    version=lambda: judged.__version__,
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
)
_MODULES = dict.fromkeys(["ask", "scan", "sandbox"], "documents")
_MODULES |= dict.fromkeys(["rate", "ratings", "calibrate"], "people")
_MODULES |= dict.fromkeys(["draft"], "authoring") | {"probe": "probe"}
for _order, (_verb, _help) in enumerate(VERBS.items()):
    app.command(f"judged.cli.{_MODULES.get(_verb, 'runs')}:{_verb}", name=_verb, help=_help, sort_key=_order)


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page has no Persian
    # A large run is a million records without a cycle, and the collector would search them over and over.
    gc.set_threshold(50_000, 20, 100)
    end_now = _forbid_silent_exit()
    code = _exit_code()
    with suppress(OSError):
        sys.stdout.flush()
    # Python waits for a target's own threads, which may never end. Nothing can stop a thread or make a
    # running one a daemon, so only os._exit leaves them behind and keeps the exit code.
    leave = threading.Timer(3, end_now, [code])
    leave.daemon = True
    leave.start()
    sys.exit(code)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """A cancelled CI job ends as tidily as after Ctrl-C, also in the background, where that is ignored."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)


def _forbid_silent_exit() -> Callable[[int], NoReturn]:
    """A target's os._exit(0) would end the run green and without a verdict. Returns the real one.

    That call raises nothing and runs no exit hook or audit hook. The only other guard is a second process
    that watches this one, and it could not finish the run. The Python API and pytest leave os._exit alone.
    """
    real, own = os._exit, os.getpid()

    def end(status: int) -> NoReturn:
        if os.getpid() == own:
            sys.exit(status)
        real(status)

    os._exit = end
    return real


def _exit_code() -> int:
    try:
        return int(app(exit_on_error=False) or 0)
    except CycloptsError:
        return 2
    except (JudgedError, OSError) as error:
        from judged.render.console import safe

        print(f"judged: {safe(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:
        import traceback

        from judged.config.secrets import mask

        # Python's own exit code for this would be 1, which means a FAIL.
        print(mask(traceback.format_exc()), "judged: this is a fault in judged itself", file=sys.stderr)
        return 2
