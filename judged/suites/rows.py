"""Cases from anything but a suite file: traces, another tool's results, or a plain table."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

from judged.records.errors import InputError
from judged.suites.results import result_cases, result_format
from judged.suites.sample import Sample
from judged.suites.table import UNANSWERED, cases_without_totals
from judged.suites.traces import trace_cases
from judged.tables.columns import is_known, key
from judged.tables.read import Table, read_table
from judged.tables.stream import stream_records
from judged.tables.values import skipped
from judged.transcripts.spans.sessions import WRAPPERS, trace_format


def read_cases(
    source: Any,
    mapping: Mapping[str, str] | None = None,
    need_answer: bool = True,
    sample: Sample | None = None,
) -> tuple[Table, list[dict[str, Any]]]:
    """Of traces only the `sample` is read. Other sources come whole."""
    table, cases = _read(source, mapping or {}, need_answer, sample)
    places = [
        table.place(index) for index, case in enumerate(cases) if UNANSWERED in case.get("metadata", ())
    ]
    notes = skipped("that got no reply", places, "closing message")
    return replace(table, notes=table.notes + notes), cases


def _read(
    source: Any, mapping: Mapping[str, str], need_answer: bool, sample: Sample | None
) -> tuple[Table, list[dict[str, Any]]]:
    name = str(source) if isinstance(source, str | PathLike) else type(source).__name__
    records = iter([(name, source)]) if isinstance(source, Mapping) else stream_records(source, WRAPPERS)
    place, first = "", None
    with suppress(InputError):  # the reader of tables is more patient, and says more of what is wrong
        place, first = next(records, ("", None))
    records, first = chain([(place, first)], records), first if _is_record(first) else None
    if traces := trace_format(first):
        return trace_cases(name, traces, records, mapping, sample)
    if (results := result_format(first)) and results.rows:
        return result_cases(name, results, records, mapping, need_answer)

    mapped = {key(column) for column in mapping.values() if column}
    table = read_table(source, lambda name: is_known(name) or key(name) in mapped)
    first = dict.fromkeys(table.columns) | table.rows[0] if table.rows else None
    records = ((table.place(index), row) for index, row in enumerate(table.rows))
    if traces := trace_format(first):
        return trace_cases(table.name, traces, records, mapping, sample)
    if results := result_format(first):
        return result_cases(table.name, results, records, mapping, need_answer)
    return cases_without_totals(table, mapping, need_answer)


def _is_record(value: Any) -> bool:
    """As against a whole table by its columns, as pandas writes one."""
    if not isinstance(value, dict) or not all(isinstance(name, str) for name in value):
        return False
    return len(value) < 3 or set(map(type, value.values())) not in ({dict}, {list})
