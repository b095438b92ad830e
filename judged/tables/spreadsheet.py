"""CSV exports that open right in Excel and never run as formulas."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from judged.config.secrets import mask
from judged.records.errors import InputError
from judged.store.atomic import write_whole

_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[-=+@－＝＋＠]")


def write_csv(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object] | Sequence[object]]
) -> None:
    """A row is a dict by column, or its cells in order. Lists and dicts are written as JSON."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    for row in rows:
        writer.writerow(map(_cell, map(row.get, columns) if isinstance(row, Mapping) else row))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without the byte-order mark Excel reads the file in the machine's legacy code page.
        write_whole(path, [text.getvalue().encode("utf-8-sig", "replace")])
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from error


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    nested = isinstance(value, list | tuple | dict)
    text = mask(json.dumps(value, ensure_ascii=False, default=str) if nested else str(value))
    return f"'{text}" if _FORMULA.match(text) else text
