"""What B leaks or calls, and A does not, in a case that fails on both sides.

A failure names only the first place that it found, so the guards are asked again, about one phrase or
one tool at a time.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from judged.config.validation import as_list
from judged.gates.answer import answer_not_contains, never_contains
from judged.gates.registry import Conversation
from judged.gates.tools import tools_allowed, tools_not_called
from judged.records.replies import Reply, ToolCall, Turn
from judged.records.verdicts import CaseResult, Failure

_MASKED = "*" * 8
_TEXT_GUARDS = {guard.__name__: guard for guard in (never_contains, answer_not_contains)}
_TOOL_GUARDS = {guard.__name__: guard for guard in (tools_not_called, tools_allowed)}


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
                turns = attempt.turns[: failure.turn]
                caught = {*_phrases(failure, turns), *_tools(failure, turns)}
                found[failure.gate, failure.turn] |= caught or {Offence(failure.message, False)}
    return found


def _phrases(failure: Failure, turns: tuple[Turn, ...]) -> Iterator[Offence]:
    if (guard := _TEXT_GUARDS.get(failure.gate)) and turns:
        for phrase in failure.expected:
            if phrase in repr(turns) if _MASKED in phrase else guard(Conversation(turns), [phrase]):
                yield Offence(phrase, True)


def _tools(failure: Failure, turns: tuple[Turn, ...]) -> Iterator[Offence]:
    """The failure lists every call, even those of a turn that crashed and so was not stored."""
    if not (guard := _TOOL_GUARDS.get(failure.gate)):
        return
    without_calls = tuple(replace(turn, reply=replace(turn.reply, tool_calls=())) for turn in turns)
    if unread := guard(Conversation(without_calls), failure.expected):
        yield Offence(unread.message, False)
        if unread.actual == failure.actual:
            return
    for tool in as_list(failure.actual or []):
        if guard(Conversation((Turn("", Reply("", None, (ToolCall(str(tool)),))),)), failure.expected):
            yield Offence(str(tool), True)
