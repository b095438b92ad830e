"""Cases from anything but a suite file: traces, another tool's results, or a plain table."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from judged.records.errors import InputError
from judged.suites.sample import Sample
from judged.suites.table import cases_without_totals
from judged.suites.traces import trace_cases
from judged.tables.columns import is_known, key
from judged.tables.read import Table, read_table
from judged.tables.stream import stream_records
from judged.transcripts.spans.sessions import WRAPPERS, trace_format


def read_cases(
    source: Any,
    mapping: Mapping[str, str] | None = None,
    need_answer: bool = True,
    sample: Sample | None = None,
) -> tuple[Table, list[dict[str, Any]]]:
    """Of traces only the `sample` is read. Other sources come whole."""
    mapping = mapping or {}
    records = stream_records(source, WRAPPERS)
    place, first = "", None
    with suppress(InputError):  # the reader of tables is more patient, and says more of what is wrong
        place, first = next(records, ("", None))
    if format := trace_format(first):
        return trace_cases(str(source), format, chain([(place, first)], records), mapping, sample)
    mapped = {key(column) for column in mapping.values() if column}
    table = read_table(source, lambda name: is_known(name) or key(name) in mapped)
    if table.rows and (format := trace_format(dict.fromkeys(table.columns) | table.rows[0])):
        rows = ((table.place(index), row) for index, row in enumerate(table.rows))
        return trace_cases(table.name, format, rows, mapping, sample)
    return cases_without_totals(table, mapping, need_answer)
