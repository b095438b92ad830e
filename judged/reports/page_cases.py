"""The cases inside a page: a short row for each, and in full as many as a browser opens quickly.

assets/case_lines.js reads what this writes.
"""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from judged.records.scores import Score, Scored
from judged.records.verdicts import CaseResult, Failure
from judged.summary.case_scores import CaseScore
from judged.text.wording import cut

ROW_TEXT = 16_000_000
"""Characters of the answers in all the rows together, which the search looks through."""
FULL_BYTES = 50_000_000
"""With the rows, about what a browser reads in a second and a half."""


class CaseLines:
    """Lines of JSON. The page parses that of a case only when it is opened. A context is stored once."""

    def __init__(self) -> None:
        self.lines: list[bytes] = []
        self._size = 0
        self._contexts: dict[str, int] = {}

    def add(self, result: CaseResult, scores: Sequence[CaseScore | None]) -> int | None:
        """The number of the case's line; None when the page is full."""
        if self._size > FULL_BYTES:
            return None
        attempts = [
            (
                each.trial,
                each.turns,
                [_failure(f) for f in _guards_first(each.failures)],
                [self._context(text) for text in each.contexts],
                [(origin.kind, origin.turn) for origin in each.origins],
            )
            for each in result.attempts
        ]
        case = result.case
        facts = case.turns, case.references, case.group, case.expect, case.turn_expects, case.metadata
        repeats = [score and (score.reason, _repeats(score)) for score in scores]
        shown = result.attempts.index(result.attempt)
        opening = shown
        if result.verdict == "FLAKY":
            opening = [each.passed for each in result.attempts].index(False)
        return self._line((facts, attempts, shown, opening, repeats))

    def add_rows(self, rows: Sequence[object]) -> list[int]:
        """The numbers of the lines that hold them."""
        return [self._line(rows[first : first + 25]) for first in range(0, len(rows), 25)]

    def _context(self, text: str) -> int:
        if (number := self._contexts.get(text)) is None:
            number = self._contexts[text] = self._line(text)
        return number

    def _line(self, value: object) -> int:
        self.lines.append(line := to_json(value, inf_nan_mode="strings"))
        self._size += len(line)
        return len(self.lines) - 1


def excerpt_length(texts: int) -> int:
    return max(100, min(10_000, ROW_TEXT // max(texts, 1)))


def brief(score: CaseScore | None) -> float | str | None:
    """Its value, or else its state."""
    if score is None:
        return None
    return score.state if score.value is None else score.value


def failed_gates(result: CaseResult) -> str:
    return "; ".join(
        f"{each.gate}{f' (turn {each.at_fault})' if each.turn else ''}: {cut(each.message, 500)}"
        for each in _guards_first(result.failures)
    )


def earlier_turns(result: CaseResult, length: int) -> str:
    """For the search: what was said before the last question."""
    messages = result.case.turns[:-1]
    answers = [turn.reply.text for turn in result.attempt.turns[: len(messages)]]
    return "\n".join(cut(text, length) for text in (*messages, *answers))


def _guards_first(failures: Sequence[Failure]) -> list[Failure]:
    return sorted(failures, key=lambda each: not each.final)


def _failure(failure: Failure) -> tuple[Any, ...]:
    return failure.gate, failure.message, failure.expected, failure.actual, failure.at_fault


def _repeats(score: CaseScore) -> list[list[Any]]:
    return [[_repeat(each) for each in trial] for trial in score.trials]


def _repeat(score: Score) -> tuple[Any, ...]:
    if not isinstance(score, Scored):
        return score.state, score.reason, (), ()
    claims = [
        (
            claim.start,
            claim.end,
            claim.verdict,
            claim.risk and round(claim.risk, 4),
            claim.reason,
            [(span.context, span.start, span.end) for span in claim.evidence],
            claim.faulty,
            claim.turn,
            claim.decided_by,
        )
        for claim in score.claims
    ]
    return score.value, score.reason, claims, score.turns
