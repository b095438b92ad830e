"""The records of a file that a program wrote, one at a time, so that the file may be of any size."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from judged.records.errors import InputError, TargetError
from judged.tables.grids import stream_csv
from judged.tables.json_records import stream_json
from judged.tables.read import JSON

Records = Iterator[tuple[str, Any]]
"""Each after its place."""


def stream_records(source: object, wrappers: Collection[str]) -> Records:
    """There are none unless the source is a JSON or CSV file."""
    path = Path(source if isinstance(source, str | os.PathLike) else "")
    if path.suffix.lower() not in (*JSON, ".csv"):
        return
    name = str(path)
    try:
        with path.open("rb") as top:
            encoding = json.detect_encoding(top.read(4))
        with path.open(encoding=encoding) as file:
            is_json = path.suffix.lower() in JSON
            for line, record in stream_json(name, file.read, wrappers) if is_json else stream_csv(name, file):
                yield f"{name}:{line}", record
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise InputError(f"{name}: this is not UTF-8 text: save the file as UTF-8") from error


@contextmanager
def reading(place: str) -> Iterator[None]:
    """A value of the wrong type can turn up anywhere in a record, and is the same fault wherever."""
    try:
        yield
    except (ValueError, TargetError) as error:
        raise InputError(f"{place}: {error}") from error
    except (TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(
            f"{place}: this record does not have the shape that its format gives it ({error!r:.100})"
        ) from error
