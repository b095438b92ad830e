"""A suite's target, and the variants that override it."""

from functools import partial
from typing import Any

from judged.config.validation import Place
from judged.records.errors import InputError, suggest
from judged.suites.schema import SuiteFile
from judged.targets.choose import as_block, kind_of, read_settings
from judged.targets.protocol import TargetSettings


def target_of(file: SuiteFile, variant: str | None, given: Any, place: Place) -> TargetSettings:
    """The target to run. Every variant is checked, whichever is asked for."""
    here = partial(place, "target")
    base = as_block(file.target or "recorded", here)
    settings = read_settings(base, here) if kind_of(base) or not file.variants else None
    variants = {
        name: _variant(base, block, partial(place, "variants", name)) for name, block in file.variants.items()
    }
    if given is not None:
        return read_settings(as_block(given, lambda *_: "target"), lambda *_: "target")
    if variant is None or (variant == "default" and variant not in variants):
        return settings or read_settings(base, here)
    if variant not in variants:
        raise InputError(
            f"{place('variants')}: no variant '{variant}': {suggest(variant, {'default', *variants})}"
        )
    return variants[variant]


def _variant(base: dict[str, Any], override: Any, place: Place) -> TargetSettings:
    if (
        isinstance(override, dict)
        and override.keys() == {"target"}
        and isinstance(override["target"], str | dict)
    ):
        override, place = override["target"], partial(place, "target")
    block = as_block(override, place)
    # A target of another kind, or one named in a word, starts afresh.
    if isinstance(override, str) or kind_of(block) not in (None, kind_of(base) or kind_of(block)):
        return read_settings(block, place)
    return read_settings(_overlaid(base, block), place)


def _overlaid(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return base | {key: _overlaid(base.get(key), value) for key, value in override.items()}
