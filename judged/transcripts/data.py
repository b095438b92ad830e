"""The objects of any library as plain JSON data."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from judged.records.errors import TargetError
from judged.transcripts.names import speaks_of_calls

MAX_DEPTH = 100


def encodable(text: str) -> str:
    """Half of a surrogate pair, as a cut-off emoji leaves it, cannot be written to a file."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def all_encodable(data: Any) -> Any:
    """The same for every text in lists and dicts. Other objects stay as they are."""
    if isinstance(data, dict):
        return {all_encodable(key): all_encodable(part) for key, part in data.items()}
    if isinstance(data, list | tuple):
        return [all_encodable(part) for part in data]
    return encodable(data) if isinstance(data, str) else data


def as_data(value: object) -> Any:
    """A copy as plain JSON data, which the target can no longer change."""
    try:
        return _shallow(from_json(to_json(_cleaned(value), inf_nan_mode="null", fallback=_stand_in)))
    except (ValueError, RecursionError) as error:
        raise TargetError(f"the reply cannot be stored as JSON: {error}") from None


def _cleaned(value: object) -> object:
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, list | tuple):
        return [_cleaned(part) for part in value]
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(part) for key, part in value.items()}
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, BaseModel):
        return _cleaned(value.model_dump(by_alias=True))
    if is_dataclass(value) and hasattr(value, "new_messages"):  # a run of pydantic-ai
        return _cleaned({"output": getattr(value, "output", None), "messages": value.new_messages()})
    if is_dataclass(value) and not isinstance(value, type):
        return _cleaned({field.name: getattr(value, field.name, None) for field in fields(value)})
    if isinstance(value, Mapping):
        return _cleaned(dict(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _shallow(data: Any, depth: int = 0) -> Any:
    if isinstance(data, dict | list):
        if depth >= MAX_DEPTH:
            raise ValueError(f"it nests more than {MAX_DEPTH} deep")
        for part in data.values() if isinstance(data, dict) else data:
            _shallow(part, depth + 1)
    return data


def parsed(value: Any) -> Any:
    """The object or array that a text spells; anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        if value.count("{") + value.count("[") < MAX_DEPTH:
            with suppress(ValueError, TypeError):  # nearly all JSON needs no cleaning
                if b"Infinity" not in to_json(data := from_json(value, allow_inf_nan=False)):
                    return data
        with suppress(ValueError, RecursionError):
            return as_data(json.loads(value))
    return value


def _stand_in(value: object) -> object:
    """A document of a retrieval library stands for its text, and an object with calls for its attributes."""
    attributes = getattr(value, "__dict__", {})
    if any(map(speaks_of_calls, attributes)):
        return _cleaned(attributes)
    texts = (getattr(value, name, None) for name in ("page_content", "text", "content"))
    return next((text for text in texts if isinstance(text, str)), None) or str(value)
