"""What a rater may see of one system's answer to one case."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from judged.records.replies import ToolCall
from judged.records.verdicts import CaseResult, Origin
from judged.tables.cells import as_text
from judged.transcripts.answers import as_json


@dataclass(frozen=True, slots=True)
class ShownTurn:
    message: str
    answer: str
    rated: bool = True
    """False where it only leads up to what is rated, as it did for the judges."""
    steps: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Shown:
    turns: tuple[ShownTurn, ...]
    contexts: tuple[str, ...]
    origins: tuple[Origin, ...]
    """One for each of `contexts`, or none if they are all passages."""
    references: tuple[str, ...]

    @property
    def question(self) -> str:
        return self.turns[-1].message

    @property
    def answer(self) -> str:
        return self.turns[-1].answer

    @property
    def evidence(self) -> list[tuple[str, Origin]]:
        origins = self.origins or [Origin("passage", 1)] * len(self.contexts)
        return list(zip(self.contexts, origins, strict=True))

    def reworded(self, change: Callable[[str], str]) -> "Shown":
        """With a change to the system's own words, and to its prompt."""
        turns = tuple(replace(turn, answer=change(turn.answer)) for turn in self.turns)
        contexts = tuple(change(text) if origin.kind == "system" else text for text, origin in self.evidence)
        return replace(self, turns=turns, contexts=contexts)


def shown_of(result: CaseResult, every_turn: bool) -> Shown:
    attempt = result.attempt
    if not result.reply:
        return Shown((ShownTurn(result.case.question, ""),), (), (), ())
    turns = tuple(
        ShownTurn(
            turn.message,
            turn.reply.text,
            number == len(attempt.turns) or (every_turn and not turn.history),
            tuple(map(_step, turn.reply.tool_calls)),
        )
        for number, turn in enumerate(attempt.turns, 1)
    )
    return Shown(turns, attempt.contexts, attempt.origins, result.case.references)


def _step(call: ToolCall) -> str:
    called = f"{call.name}({'' if call.arguments is None else as_json(call.arguments)})"
    return called if call.result is None else f"{called}\n→ {as_text(call.result)}"
