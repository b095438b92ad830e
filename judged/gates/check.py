"""Checking an `expect` block: when the suite is read, and against a conversation."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, Self

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from judged.config.validation import explain
from judged.gates import answer, citations, fields, figures, reply, tools  # noqa: F401  (they register gates)
from judged.gates.personal import guard  # noqa: F401
from judged.gates.registry import GATES, Conversation, Mismatch
from judged.gates.values import show
from judged.records.errors import suggest
from judged.records.replies import ToolCall
from judged.records.verdicts import Failure


def faults_in(expect: Mapping[str, Any]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """What is wrong with the block itself, each with the keys that lead to it."""
    for name, value in expect.items():
        if name not in GATES:
            yield (name,), f"unknown gate '{name}': {suggest(name, GATES)}"
            continue
        try:
            GATES[name].expected.validate_python(value)
        except ValidationError as error:
            for detail in error.errors():
                detail["loc"] = (name, *detail["loc"])
                yield detail["loc"], explain(detail, fields.Comparison)


def check(
    expect: Mapping[str, Any], conversation: Conversation, days: Sequence[date], turn: int | None
) -> list[Failure]:
    """Every gate that fails. Across midnight there are two days, and a gate may hold on either."""
    failures = []
    for name, value in expect.items():
        gate = GATES[name]
        for day in days:
            expected = gate.expected.validate_python(value, context=day)
            if not (mismatch := _run(name, conversation, expected)):
                break
        if mismatch:
            values = _plain(expected), _plain(mismatch.actual)
            earlier = _earlier_turn(name, conversation, expected)
            failures.append(Failure(name, mismatch.message, *values, turn, gate.final, earlier))
    return failures


def _earlier_turn(name: str, conversation: Conversation, expected: Any) -> int | None:
    gate = GATES[name]
    if gate.final and gate.built_in and gate.check is not answer.answer_not_contains:
        for number in range(1, len(conversation.turns)):
            if _run(name, Conversation(conversation.turns[:number], conversation.documents), expected):
                return number
    return None


class Checker(NamedTuple):
    """One gate with its value worked out, for asking it about many replies."""

    name: str
    expected: Any

    @classmethod
    def of(cls, name: str, value: Any, day: date) -> Self | None:
        """None if the gate does not take the value."""
        try:
            return cls(name, GATES[name].expected.validate_python(value, context=day))
        except ValidationError:
            return None

    def holds(self, conversation: Conversation) -> bool:
        return _run(self.name, conversation, self.expected) is None


class _Wary(Conversation):
    """For a user's guard, which must not pass on a list of calls that may lack one."""

    @property
    def tool_calls(self) -> list[ToolCall]:
        if doubt := tools.unread(self):
            raise ValueError(doubt.message)
        return super().tool_calls


def _run(name: str, conversation: Conversation, expected: Any) -> Mismatch | None:
    if GATES[name].final and not GATES[name].built_in:
        conversation = _Wary(conversation.turns, conversation.documents)
    try:
        outcome = GATES[name].check(conversation, expected)
    except (Exception, SystemExit) as error:  # a user's gate that trips over a reply has not passed it
        return Mismatch(f"the gate raised {type(error).__name__}: {error}", conversation.answer)
    if isinstance(outcome, Mismatch | None):
        return outcome
    if isinstance(outcome, str):
        return Mismatch(outcome, conversation.answer)
    if type(outcome).__name__ not in ("bool", "bool_"):  # numpy has its own
        return Mismatch(f"a gate returns None, a bool or a message, not {type(outcome).__name__}")
    if outcome:
        return None
    return Mismatch(f"expected {show(expected)}, got {show(conversation.answer)}", conversation.answer)


def _plain(value: Any) -> Any:
    return to_jsonable_python(value, exclude_none=True, fallback=str)
