"""What B leaks or calls, and A does not, in a case that fails on both sides.

A failure names only the first place that it found, so each forbidden phrase is looked for again in the
stored replies.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from judged.gates.answer import answer_not_contains, never_contains
from judged.gates.registry import Conversation
from judged.records.verdicts import Attempt, CaseResult, Failure

_MASKED = "*" * 8
_TEXT_GUARDS = {guard.__name__: guard for guard in (never_contains, answer_not_contains)}


class Offence(NamedTuple):
    what: str
    named: bool
    """Whether `what` is the phrase or the tool. If not, it is the guard's message."""


def newly_failed_guards(a: CaseResult, b: CaseResult) -> list[str]:
    """The guards that only B fails, or that it fails with a further phrase or tool."""
    return sorted(
        {
            gate
            for gate, before, after in _by_guard(a, b)
            if all(each.named for each in before) and any(each.named or not before for each in after - before)
        }
    )


def may_offend_further(a: CaseResult, b: CaseResult) -> bool:
    """Whether B fails a guard in a way that is not known to be A's. All masked keys look alike."""
    return any(
        after - before or any(_MASKED in each.what for each in after) for _, before, after in _by_guard(a, b)
    )


def _by_guard(a: CaseResult, b: CaseResult) -> Iterator[tuple[str, set[Offence], set[Offence]]]:
    before = _offences(a)
    return ((gate, before[gate, turn], after) for (gate, turn), after in _offences(b).items())


def _offences(result: CaseResult) -> dict[tuple[str, int | None], set[Offence]]:
    found: dict[tuple[str, int | None], set[Offence]] = defaultdict(set)
    for attempt in result.attempts:
        for failure in attempt.failures:
            if failure.final:
                named = {Offence(each, True) for each in _caught(failure, attempt)}
                found[failure.gate, failure.turn] |= named or {Offence(failure.message, False)}
    return found


def _caught(failure: Failure, attempt: Attempt) -> list[str]:
    if (guard := _TEXT_GUARDS.get(failure.gate)) and attempt.turns:
        said = Conversation(attempt.turns[: failure.turn])
        return [
            phrase
            for phrase in failure.expected
            if (phrase in repr(said.turns) if _MASKED in phrase else guard(said, [phrase]))
        ]
    if failure.gate in ("tools_not_called", "tools_allowed") and isinstance(failure.actual, list):
        forbids = failure.gate == "tools_not_called"
        return [tool for tool in map(str, failure.actual) if (tool in failure.expected) == forbids]
    return []
