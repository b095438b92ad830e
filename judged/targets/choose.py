"""From a suite's `target` block to a target."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from judged.config.validation import Place, Strict, validate
from judged.llm.budget import Budget
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, suggest
from judged.targets.command import CommandSettings, CommandTarget
from judged.targets.http import HttpSettings, HttpTarget
from judged.targets.prompt import PromptSettings, PromptTarget
from judged.targets.protocol import Target
from judged.targets.python import PythonSettings, PythonTarget
from judged.targets.recorded import RecordedTarget

if TYPE_CHECKING:
    from judged.grounding.documents import Documents


class RecordedSettings(Strict):
    recorded: str | None
    """A table that holds the answers; by default they stand in the cases."""


class BaselineSettings(Strict):
    baseline: Literal["default", "strict"]


class HttpBlock(Strict):
    http: HttpSettings


TargetSettings = (
    PythonSettings | RecordedSettings | BaselineSettings | HttpBlock | PromptSettings | CommandSettings
)
KINDS: dict[str, type[TargetSettings]] = {
    "python": PythonSettings,
    "recorded": RecordedSettings,
    "baseline": BaselineSettings,
    "http": HttpBlock,
    "prompt": PromptSettings,
    "command": CommandSettings,
}


def as_block(target: str | dict[str, Any], place: Place) -> dict[str, Any]:
    """The long form of a target that may have been given in a word."""
    if isinstance(target, dict):
        return target
    if target in ("recorded", "baseline"):
        return {target: None if target == "recorded" else "default"}
    if not isinstance(target, str) or ":" not in target.strip(":") or "://" in target:
        raise InputError(
            f"{place()}: '{target}' is not a target: write file.py:name, recorded, baseline, "
            "or a block with http, prompt or command"
        )
    return {"python": target}


def kind_of(block: dict[str, Any]) -> str | None:
    return next((key for key in block if key in KINDS), None)


def read_settings(block: dict[str, Any], place: Place) -> TargetSettings:
    kind = kind_of(block)
    if kind is None:
        first = next(iter(block), "")
        raise InputError(
            f"{place(first)}: the target needs a key that names its kind: {suggest(first, KINDS)}"
        )
    return validate(KINDS[kind], block, place)


async def make_target(
    settings: TargetSettings,
    folder: Path,
    cases: Sequence[SuiteCase],
    documents: "Documents | None",
    budget: Budget,
    timeout_s: float,
    concurrency: int | None = None,
    offline: bool = False,
) -> Target:
    """An `offline` target is only for an estimate, and needs no key."""
    match settings:
        case PythonSettings():
            return await PythonTarget.load(settings, folder, timeout_s)
        case RecordedSettings():
            return RecordedTarget()
        case BaselineSettings():
            from judged.targets.baseline import BaselineTarget

            if not documents and not any(case.contexts for case in cases):
                raise InputError("the baseline needs `documents` in the suite, or `contexts` on the cases")
            return BaselineTarget(documents, strict=settings.baseline == "strict")
        case HttpBlock():
            return HttpTarget(_paced(settings.http, timeout_s, concurrency), folder, cases)
        case PromptSettings():
            return PromptTarget(_paced(settings, timeout_s, concurrency), folder, budget, cases, offline)
        case CommandSettings():
            return CommandTarget(settings, folder, cases)


def _paced(settings: Any, timeout_s: float, concurrency: int | None) -> Any:
    """A target that paces itself takes the suite's time-out and concurrency, unless it has its own."""
    given = {"timeout_s": timeout_s, "concurrency": concurrency}
    return settings.model_copy(
        update={
            name: value for name, value in given.items() if value and name not in settings.model_fields_set
        }
    )
