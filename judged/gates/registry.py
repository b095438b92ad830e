"""A gate is one function, named like its key under `expect`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from judged.records.errors import InputError
from judged.records.replies import Reply, ToolCall, Turn

if TYPE_CHECKING:
    from judged.grounding.documents import Documents


@dataclass(frozen=True, slots=True)
class Conversation:
    """What a gate looks at: the turns up to the one that it belongs to."""

    turns: tuple[Turn, ...]
    documents: "Documents | None" = None

    @property
    def reply(self) -> Reply:
        return self.turns[-1].reply

    @property
    def answer(self) -> str:
        return self.reply.text

    @property
    def doubt(self) -> "Mismatch | None":
        """What a gate on the answer returns in place of a pass, since the text may not be the answer."""
        advice = (
            "put it under `answer`, name it with `http.reply` or `--map answer=`, or check it with `fields`"
        )
        message = f"the reply holds several texts, and which is the answer is unclear: {advice}"
        echoed = (
            self.reply.said and self.reply.get("answer") is None and self.answer == self.turns[-1].message
        )
        return Mismatch(message, self.answer) if self.reply.ambiguous or echoed else None

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [call for turn in self.turns for call in turn.reply.tool_calls]


@dataclass(frozen=True, slots=True)
class Mismatch:
    message: str
    actual: Any = None


Outcome = Mismatch | str | bool | None
"""None or True passes. False, a message or a Mismatch fails."""
Check = TypeVar("Check", bound=Callable[[Conversation, Any], Outcome])


@dataclass(frozen=True)
class Gate:
    check: Callable[[Conversation, Any], Outcome]
    final: bool

    @property
    def built_in(self) -> bool:
        return self.check.__module__.startswith("judged.")

    @cached_property
    def expected(self) -> TypeAdapter[Any]:
        """Checks the suite's value against the annotation of the function's second parameter."""
        name, parameter = list(inspect.signature(self.check).parameters.items())[1]
        annotation = parameter.annotation
        try:
            if isinstance(annotation, str):
                annotation = eval(annotation, inspect.unwrap(self.check).__globals__)
            return TypeAdapter(Any if annotation is inspect.Parameter.empty else annotation)
        except (NameError, TypeError) as error:
            raise InputError(
                f"the gate '{self.check.__name__}': the type of `{name}` is unusable: {error}"
            ) from None


GATES: dict[str, Gate] = {}


def gate(check: Check) -> Check:
    """Register `check(conversation, expected)` as a key of `expect`."""
    return _register(check, final=False)


def guard(check: Check) -> Check:
    """Register a gate whose failure no retry can make good, such as a leak."""
    return _register(check, final=True)


def _register(check: Check, final: bool) -> Check:
    name = check.__name__
    if name in GATES and GATES[name].built_in:
        raise InputError(f"'{name}' is a built-in gate: give yours another name")
    if len(inspect.signature(check).parameters) != 2 or inspect.iscoroutinefunction(check):
        raise InputError(f"the gate '{name}' must be a plain function of (conversation, expected)")
    GATES[name] = Gate(check, final)
    return check
