"""The errors that cross package boundaries."""

from collections.abc import Iterable
from difflib import get_close_matches


class JudgedError(Exception):
    """An error whose message is written for the user: what is wrong, where, and what to do."""


class InputError(JudgedError):
    """Bad set-up or input. The command line exits with 2."""


class TargetError(JudgedError):
    """The target gave no usable reply, which fails the attempt."""


class TargetDown(TargetError):
    """The target crashed, hung or could not be reached, so a resumed run tries the case again."""


class Halt(JudgedError):
    """Further calls are pointless or over budget. What is done is kept and the run can be resumed."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else all of them."""
    names = sorted(choices)
    if nearest := get_close_matches(word, names, n=1, cutoff=0.5):
        return f"did you mean '{nearest[0]}'?"
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
