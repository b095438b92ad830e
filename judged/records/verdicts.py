"""Attempts and verdicts: the lines of verdicts.jsonl."""

from dataclasses import dataclass
from typing import Any, Literal

from judged.records.cases import Case
from judged.records.replies import Reply, Turn

Verdict = Literal["PASS", "FLAKY", "FAIL"]


@dataclass(frozen=True, slots=True)
class Failure:
    gate: str
    message: str
    expected: Any = None
    actual: Any = None
    turn: int | None = None
    """Counted from 1; set only when the case has several turns."""
    final: bool = False
    """A leak or a forbidden tool, which no retry can make good."""
    earlier_turn: int | None = None
    """Where a guard that reads the whole conversation was first broken, if that was before `turn`."""

    @property
    def at_fault(self) -> int | None:
        """The turn to show with it."""
        return self.earlier_turn or self.turn


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a piece of evidence came from."""

    kind: Literal["passage", "tool", "system", "user"]
    turn: int
    """The first turn in which the target had it, counted from 1."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """One conversation with a fresh session."""

    turns: tuple[Turn, ...]
    """The turns that got a reply."""
    failures: tuple[Failure, ...] = ()
    contexts: tuple[str, ...] = ()
    """The evidence: what the target was given. Evidence spans point into these."""
    trial: int = 0
    """A retry belongs to trial 0, like the attempt that it follows."""
    outage: bool = False
    origins: tuple[Origin, ...] = ()
    """One for each of `contexts`; none if they are all passages of a single turn, or were not recorded."""

    @property
    def all_origins(self) -> tuple[Origin, ...]:
        return self.origins or (Origin("passage", len(self.turns)),) * len(self.contexts)

    def contexts_of(self, kind: str) -> tuple[str, ...]:
        pairs = zip(self.contexts, self.all_origins, strict=True)
        return tuple(text for text, origin in pairs if origin.kind == kind)

    def answer_in(self, turn: int | None) -> str:
        """The text that the spans of a claim of this turn point into."""
        return self.turns[(turn or 0) - 1].reply.text

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True, slots=True)
class CaseResult:
    case: Case
    verdict: Verdict
    attempts: tuple[Attempt, ...]

    @property
    def passed(self) -> bool:
        return self.verdict != "FAIL"

    @property
    def failures(self) -> tuple[Failure, ...]:
        """What made the case FAIL, or what a FLAKY case first got wrong."""
        return (self._first(passed=False) if self.verdict == "FLAKY" else self.attempt).failures

    @property
    def attempt(self) -> Attempt:
        """The attempt that stands for the verdict: a leak, or else the first that went its way."""
        if self.verdict == "FAIL":
            for attempt in self.attempts:
                if any(failure.final for failure in attempt.failures):
                    return attempt
        return self._first(self.passed)

    def _first(self, passed: bool) -> Attempt:
        for attempt in self.attempts:
            if attempt.passed == passed:
                return attempt
        return self.attempts[0]

    @property
    def retried(self) -> bool:
        return len(self.attempts) > 1 and self.attempts[1].trial == 0

    @property
    def reply(self) -> Reply | None:
        """That attempt's reply to the last turn, if it got so far."""
        turns = self.attempt.turns
        return turns[-1].reply if len(turns) == len(self.case.turns) else None

    @property
    def answer(self) -> str:
        reply = self.reply
        return reply.text if reply else ""

    @property
    def trials(self) -> tuple[Attempt, ...]:
        """The last attempt of each trial."""
        return tuple({attempt.trial: attempt for attempt in self.attempts}.values())
