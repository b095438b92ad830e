"""Cases: what a suite asks and expects."""

from dataclasses import dataclass, field
from typing import Any

REFUSAL_STATUSES = ("not_found", "needs_clarification")


@dataclass(frozen=True, slots=True)
class Case:
    """The part of a case that is stored with its verdict."""

    id: str
    turns: tuple[str, ...]
    """The user's messages. A recorded answer without a question has one empty turn."""
    expect: dict[str, Any] = field(default_factory=dict)
    turn_expects: dict[int, dict[str, Any]] = field(default_factory=dict)
    """Gates of earlier turns, by index."""
    references: tuple[str, ...] = ()
    """Right answers; any one of them will do."""
    answerable: bool | None = None
    group: str | None = None
    tags: tuple[str, ...] = ()
    regression: bool = False
    metadata: dict[str, Any] = field(default_factory=dict)
    numbered: bool = False
    """The id is only a row number, so it does not identify the case in another file."""

    @property
    def question(self) -> str:
        return self.turns[-1]

    @property
    def expects_refusal(self) -> bool:
        return (
            self.answerable is False
            or self.expect.get("refuses") is True
            or self.expect.get("admits_not_knowing") is True
            or self.expect.get("status") in REFUSAL_STATUSES
        )


@dataclass(frozen=True, slots=True)
class SuiteCase(Case):
    """A case with the inputs that only its target needs."""

    contexts: tuple[str, ...] = ()
    variables: dict[str, Any] = field(default_factory=dict)
    answers: tuple[Any, ...] = ()
    """Recorded replies, one for each turn; None where a turn has none."""
    steps: tuple[dict[str, Any], ...] = ()
    """Recorded tool calls of the last turn."""
    history: tuple[int, ...] = ()
    """The indexes of the turns whose recorded replies are not to be judged."""
