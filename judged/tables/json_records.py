"""JSON and JSON Lines, with the line on which each record starts."""

import json
import re
from collections import Counter
from typing import Any

from judged.records.errors import InputError
from judged.tables.values import MAX_DEPTH, TOO_DEEP, plain

_GAP = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key '{key}' is given twice")
    return record


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_constant=lambda _: None, parse_float=lambda text: plain(float(text))
)


def read_json(name: str, text: str) -> tuple[list[Any], list[int]]:
    """The items of one array, or values that follow each other, and their lines."""
    text = text.rstrip()
    values, lines = [], []
    start = _after_gap(text, 0)
    array = text.startswith("[", start)
    start = _after_gap(text, start + array)
    line, counted = 1, 0
    while start < len(text) and not (array and text[start] == "]"):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _DECODER.raw_decode(text, start)
            brackets = text.count("[", start, end) + text.count("{", start, end)
            suspect = brackets > MAX_DEPTH or _SURROGATE.search(text, start, end)
            values.append(plain(value) if suspect else value)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").lower()
            raise InputError(
                f"{name}:{line}: not valid JSON: {cause} at line {error.lineno}, column {error.colno}, "
                f"near {text[max(start, error.pos - 20) : error.pos + 20]!r}"
            ) from error
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name}:{line}: {error if isinstance(error, ValueError) else TOO_DEEP}"
            ) from None
        lines.append(line)
        start = _after_gap(text, end)
    if array and text[start:].rstrip(", \n") != "]":
        line += text.count("\n", counted, start)
        cause = (
            "more follows the list: write one list, or one object a line" if text[start:] else "it is cut off"
        )
        raise InputError(f"{name}:{line}: not valid JSON: {cause}")
    return values, lines


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
