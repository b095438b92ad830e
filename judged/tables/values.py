"""What every kind of table is reduced to: named columns, and rows of plain JSON data."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from enum import Enum
from typing import Any

from judged.records.errors import InputError
from judged.text.wording import count, cut

MAX_BYTES = 1_000_000_000
"""Counted after unpacking."""
MAX_CELLS = 20_000_000
"""From A1 to the last cell of a sheet."""
MAX_DEPTH = 100
TOO_DEEP = f"values may nest {MAX_DEPTH} deep at most"

HeaderHint = Callable[[str], bool]
"""Says whether a text is a column name that the caller knows."""


@dataclass(frozen=True)
class Table:
    name: str
    """For messages: the file, or the kind of object."""
    columns: list[str]
    rows: list[dict[str, Any]]
    """An empty cell is "" or None, or its key is missing."""
    place: Callable[[int], str]
    """Where the row with this index is: file and line, or sheet and row."""
    notes: tuple[str, ...] = ()
    """Which rows of the source are not among `rows`, and why."""


def skipped(why: str, places: Sequence[str], noun: str = "row") -> tuple[str, ...]:
    """The note on these rows, if there are any."""
    return (
        (cut(f"skipped {count(len(places), noun)} {why}: {'; '.join(places[:100])}", 400),) if places else ()
    )


def check_size(name: object, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: a table may have {MAX_BYTES // 10**9} GB at most, unpacked: split it")


def check_span(sheet: str, height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"{sheet}: a sheet may span {MAX_CELLS:,} cells at most: "
            f"clear the stray cells near row {height}, column {width}, or save it as CSV"
        )


def plain(value: Any, depth: int = 0) -> Any:
    """JSON data for a value from Python, numpy, pandas or Arrow. What is missing becomes None."""
    if depth > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if value is None or (type(value) is str and value.isascii()):
        return value
    if isinstance(value, Enum):
        return plain(value.value, depth)
    if isinstance(value, str):
        # Half an emoji, left where a text was cut, cannot be written as UTF-8.
        text = str(value)
        return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        # A number from YAML knows how it was typed, so that 3.10 can still be read as that text.
        return (value if hasattr(value, "typed") else float(value)) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, depth + 1) for item in value]
    return plain(_simpler(value), depth + 1)


def _simpler(value: Any) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, time):
        return value.isoformat().removesuffix(":00").removeprefix("0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return str(value)
