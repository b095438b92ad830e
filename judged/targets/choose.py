"""The kinds of target, and which of them a suite's `target` block is."""

from typing import Any

from judged.config.validation import Place, validate
from judged.records.errors import InputError, suggest
from judged.targets.baseline import BaselineSettings
from judged.targets.command import CommandSettings
from judged.targets.http import HttpBlock
from judged.targets.prompt import PromptSettings
from judged.targets.protocol import TargetSettings
from judged.targets.python import PythonSettings
from judged.targets.recorded import RecordedSettings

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
