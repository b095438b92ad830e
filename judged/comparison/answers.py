"""Whether, and where, two runs answered a case differently."""

from dataclasses import replace
from itertools import zip_longest

from judged.records.verdicts import Attempt, CaseResult
from judged.text.wording import from_place


def same_answers(a: CaseResult, b: CaseResult) -> bool:
    """Whether every attempt said the same in every turn, from the same evidence and to the same effect."""
    if a.verdict != b.verdict or a.answer != b.answer:
        return False
    before, after = ([_substance(attempt) for attempt in result.attempts] for result in (a, b))
    return before == after or all(each == before[0] for each in before + after)


def _substance(attempt: Attempt) -> object:
    """Without timings, tokens and ids, which differ in every run."""
    replies = [
        (
            reply.text,
            reply.said,
            reply.declined,
            reply.sources,
            [replace(call, id=None) for call in reply.tool_calls],
        )
        for reply in (turn.reply for turn in attempt.turns)
    ]
    return replies, sorted(attempt.contexts), [(each.gate, each.turn) for each in attempt.failures]


def telling_attempt(result: CaseResult) -> Attempt:
    """The attempt whose failures are listed, or else the one that stands for the verdict."""
    return next((each for each in result.attempts if each.failures is result.failures), result.attempt)


def reply_text(result: CaseResult, turn: int) -> str | None:
    """None where the target crashed in or before this turn, which is counted from 1."""
    turns = telling_attempt(result).turns
    return turns[turn - 1].reply.text if turn <= len(turns) else None


def telling_turn(a: CaseResult, b: CaseResult) -> int:
    """The turn to show of a pair: where B failed, or else A, or else the first in which they differ."""
    last = len(b.case.turns)
    for result in (b, a):
        if result.failures:
            first = min(result.failures, key=lambda each: not each.final)
            return min(first.at_fault or len(telling_attempt(result).turns) + 1, last)
    return next((turn for turn in range(1, last) if reply_text(a, turn) != reply_text(b, turn)), last)


def from_the_difference(a: str, b: str) -> tuple[str, str]:
    """Both texts from a little before where they part, so that cutting them short keeps the difference."""
    a, b = " ".join(a.split()), " ".join(b.split())
    differing = (at for at, (x, y) in enumerate(zip_longest(a, b)) if x != y)
    shared = next(differing, 0)
    return from_place(a, shared), from_place(b, shared)
