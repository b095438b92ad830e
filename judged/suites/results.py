"""Another tool's results as cases: a table whose columns are known beforehand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from judged.suites.table import table_cases, with_inner_columns
from judged.tables.cells import as_data, dig, is_empty
from judged.tables.columns import field_of
from judged.tables.stream import Records, reading
from judged.tables.values import Table, plain
from judged.transcripts.names import Node
from judged.transcripts.replies import read_reply
from judged.transcripts.results.azure import AZURE
from judged.transcripts.results.bedrock import BEDROCK, BEDROCK_LOG
from judged.transcripts.results.deepeval import DEEPEVAL
from judged.transcripts.results.format import ResultFormat
from judged.transcripts.results.langsmith import LANGSMITH
from judged.transcripts.results.mlflow import MLFLOW
from judged.transcripts.results.promptfoo import PROMPTFOO
from judged.transcripts.spans.payloads import question_in

FORMATS = (DEEPEVAL, PROMPTFOO, BEDROCK, BEDROCK_LOG, LANGSMITH, AZURE, MLFLOW)


def result_format(record: Any) -> ResultFormat | None:
    return next((each for each in FORMATS if isinstance(record, dict) and each.matches(record)), None)


def result_cases(
    name: str, format: ResultFormat, records: Records, mapping: Mapping[str, str], need_answer: bool
) -> tuple[Table, list[dict[str, Any]]]:
    rows, places, facts = [], [], []
    for place, record in records:
        with reading(place):
            found = list(format.rows(plain(record))) if format.rows else [record]
            facts += [{key: fact for key, fact in format.facts(row).items() if fact} for row in found]
            rows += [dict(row.items()) for row in found]
            places += [
                f"{place}, row {index + 1}" if len(found) > 1 else place for index in range(len(found))
            ]
    whole = Table(name, list({column: None for row in rows for column in row}), rows, places.__getitem__)
    usual = {
        field: path
        for field, paths in format.fields.items()
        if field not in mapping and (path := next(_filled(whole, field, paths), None))
    }
    chosen = usual | dict(mapping)
    table = with_inner_columns(whole, chosen)
    hidden = set(format.hidden).difference(chosen.values())
    table = replace(
        table,
        columns=[column for column in table.columns if column not in hidden],
        rows=[{column: cell for column, cell in row.items() if column not in hidden} for row in table.rows],
        notes=(
            f"read as {format.name} results: " + ", ".join(f"{f} from {p}" for f, p in chosen.items() if p),
        ),
    )
    cases = table_cases(table, chosen, need_answer)
    for index, (case, known) in enumerate(zip(cases, facts, strict=True)):
        if isinstance(arguments := as_data(case.get("question")), dict):
            case["question"] = question_in(arguments) or case["question"]
        if known and "answer" in case:
            with reading(places[index]):
                reply = read_reply(case["answer"])
                case["answer"] = replace(reply, **known | {"said": reply.said + known.get("said", ())})
    return table, cases


def _filled(table: Table, field: str, paths: Sequence[str]) -> Iterator[str]:
    """The paths that have values. Last, a column that is there but empty: its answers are to fail."""
    spelt = [each for path in paths for each in _spelt(table, field, path)]
    yield from (path for path in spelt if any(not _is_hollow(dig(row, path)) for row in table.rows))
    if field == "answer":
        yield from (path for path in spelt if path in table.columns or dig(table.rows[:1], f"0.{path}") == "")


def _spelt(table: Table, field: str, path: str) -> list[str]:
    if not path.endswith("*"):
        return [path]
    prefix = path[:-1]
    names = [column.removeprefix(prefix) for column in table.columns if column.startswith(prefix)]
    names += [name for row in table.rows for name in _keys(row, prefix[:-1])] if prefix else []
    return [prefix + name for name in dict.fromkeys(names) if field_of(name) == field]


def _keys(row: Node, path: str) -> Node:
    inner = as_data(dig(row, path))
    return inner if isinstance(inner, dict) else {}


def _is_hollow(cell: Any) -> bool:
    return is_empty(cell) or cell == []
