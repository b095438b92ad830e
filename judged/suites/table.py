"""The rows of a table as cases, in the form that they have in a suite file."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from judged.gates.contract import STATUSES
from judged.records.errors import InputError
from judged.tables import cells
from judged.tables.cells import as_data, as_text, is_empty
from judged.tables.columns import REPLY_KEYS, choose_columns, gate_of, is_known, key, numbered_passages
from judged.tables.read import YAML, Table, is_table, read_table

_TOTALS = ("total", "sum", "average", "mean", "جمع", "مجموع", "میانگین")
_STATUSES = {key(status): status for status in STATUSES}
_NAME_GATES = re.compile("tools_|category_in$|item_has_keys$")
_FLAG_GATES = re.compile(".*_(non)?empty$|refuses$")
_LIST_FIRST = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#.*+|%.*+|---)*+[-\[]")
_SUITE_KEY = re.compile(rb"""(?:cases|target|contract|variants)["']?\s*:""")


def is_case_table(source: object) -> bool:
    """Whether the source is a table, as against a suite file or a suite's folder."""
    if not is_table(source):
        return False
    if isinstance(source, Mapping):
        return "cases" not in source
    path = Path(source if isinstance(source, str | os.PathLike) else "")
    if path.suffix.lower() not in (*YAML, ".json") or not path.is_file():
        return True
    with path.open("rb") as file:
        top = file.read(1_000_000).replace(b"\0", b"")
    return bool(_LIST_FIRST.match(top)) or (path.suffix.lower() == ".json" and not _SUITE_KEY.search(top))


def read_cases(
    source: Any, mapping: Mapping[str, str] | None = None, need_answer: bool = True
) -> tuple[Table, list[dict[str, Any]]]:
    mapped = {key(column) for column in (mapping or {}).values() if column}
    table = read_table(source, lambda name: is_known(name) or key(name) in mapped)
    cases = table_cases(table, mapping, need_answer)
    while len(cases) > 1 and _is_total(table.rows[len(cases) - 1], cases[-1]):
        cases.pop()
    return replace(table, rows=table.rows[: len(cases)]), cases


def _is_total(row: dict[str, Any], case: dict[str, Any]) -> bool:
    """A spreadsheet's closing row, which sums up a column of scores."""
    label = next(cell for cell in [*row.values(), "-"] if not is_empty(cell))
    return not case.get("answer") and key(as_text(label)) in _TOTALS


def table_cases(
    table: Table, mapping: Mapping[str, str] | None = None, need_answer: bool = True
) -> list[dict[str, Any]]:
    """One case for each row. `need_answer` is false where a live target will answer the questions."""
    if not table.rows:
        raise InputError(f"{table.name}: there are no cases: the table has no rows")
    table = _with_inner_columns(table, mapping or {})
    columns = choose_columns(table, mapping or {})
    readers = _readers(table, columns)
    fields = [(field, column, readers[field]) for field, column in columns.items() if field in readers]
    gates = [(gate, column) for field, column in columns.items() if (gate := gate_of(field))]
    passages = [] if "contexts" in columns | dict(mapping or {}) else numbered_passages(table)
    taken = {*columns.values(), *passages}
    reply_columns = {key(column): column for column in table.columns if key(column) in REPLY_KEYS}

    # SQuAD marks a question that its documents do not answer by listing no answers.
    squad = key(columns.get("reference", "")) == "answers" and "answerable" not in columns

    cases = []
    for row in table.rows:
        case = {field: read(cell) for field, column, read in fields if not is_empty(cell := row.get(column))}
        if "history" in case or not isinstance(case.get("question", ""), str):
            _add_turns(case, "answer" in columns, need_answer)
        if "answer" in columns:
            case.setdefault("answer", "")
        _add_metadata(
            case, {name: cell for name, cell in row.items() if not (name in taken or is_empty(cell))}
        )
        if passages:
            case["contexts"] = cells.as_passages([row.get(column) for column in passages], pipes=False)
        if squad:
            case["answerable"] = bool(case.get("reference"))
        if gates:
            _add_gates(case, [(gate, row[column]) for gate, column in gates if not is_empty(row.get(column))])
        if reply_columns:
            _add_reply(case, {name: row.get(column) for name, column in reply_columns.items()})
        cases.append(case)

    needed = "answer" if need_answer else "question"
    if needed not in columns and not all(needed in case for case in cases):
        found = ", ".join(f"'{column:.40}'" for column in table.columns[:30])
        raise InputError(
            f"{table.name}: no column holds the {needed}: call one '{needed}' or pass --map {needed}=COLUMN. "
            f"The columns are {found}"
        )
    return cases


def _with_inner_columns(table: Table, mapping: Mapping[str, str]) -> Table:
    """Lift out the `item` of OpenAI's evals, and the values that `--map answer=outputs.text` points to."""
    if table.columns == ["item"] and all(isinstance(row["item"], dict) for row in table.rows):
        rows = [row["item"] for row in table.rows]
        table = replace(table, rows=rows, columns=list({column: None for row in rows for column in row}))
    for path in mapping.values():
        if "." in path and path not in table.columns:
            values = [_dig(row, path) for row in table.rows]
            if any(value is not None for value in values):
                rows = [row | {path: value} for row, value in zip(table.rows, values, strict=True)]
                table = replace(table, rows=rows, columns=[*table.columns, path])
    return table


def _dig(value: Any, path: str) -> Any:
    for step in path.split("."):
        value = as_data(value)
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _readers(table: Table, columns: Mapping[str, str]) -> dict[str, Callable[[Any], Any]]:
    contexts = key(columns.get("contexts", ""))
    from_deepeval = any(key(column) in ("actualoutput", "expectedoutput") for column in table.columns)
    pipes = contexts == "retrievalcontext" or (contexts == "context" and from_deepeval)
    return {
        "id": _as_label,
        "question": partial(_as_question, turns=key(columns.get("question", "")) == "turns"),
        "history": _as_history,
        "answer": _as_answer,
        "contexts": partial(cells.as_passages, pipes=pipes),
        "reference": cells.as_references,
        "group": _as_label,
        "tags": cells.as_names,
        "regression": cells.as_flag,
        "answerable": cells.as_flag,
        "steps": cells.as_steps,
        "expect": _as_gates,
        "metadata": as_data,
    }


def _as_label(cell: Any) -> str:
    # One gap in a column of whole numbers makes pandas turn the rest into floats.
    return str(int(cell)) if type(cell) is float and cell.is_integer() else as_text(cell).strip()


def _as_answer(cell: Any) -> Any:
    match cell:
        case str() | dict():
            return cell
        case [] | [str()]:  # libraries that can sample several answers return a list even of one
            return "".join(cell)
    return as_text(cell)


def _as_question(cell: Any, turns: bool) -> Any:
    """Text, the messages of a chat, or a suite's list of turns."""
    if isinstance(cell, str) and not cell.lstrip().startswith("["):
        return cell
    listed = cells.as_list(cell) if turns or isinstance(cell, list) else None
    return cells.as_messages(cell) or listed or as_text(cell)


def _as_history(cell: Any) -> Any:
    """The messages of a chat, also from pairs of a question and its answer."""
    pairs = cells.as_list(cell)
    if pairs is not None and all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        return [
            each for pair in pairs for each in zip(("user", "assistant"), map(as_text, pair), strict=True)
        ]
    return cells.as_messages(cell) or [("history", as_text(cell))]


def _as_gates(cell: Any) -> Any:
    gates = as_data(cell)
    # Arrow gives every row the keys of all rows.
    return (
        {name: value for name, value in gates.items() if value is not None}
        if isinstance(gates, dict)
        else cell
    )


def _add_turns(case: dict[str, Any], has_answer: bool, recorded: bool) -> None:
    question = case.pop("question", "")
    if isinstance(question, list) and not isinstance(question[0], tuple):
        case["turns"] = question
        case.pop("history", None)
        return
    messages = case.pop("history", []) + (question if isinstance(question, list) else [("user", question)])
    turns: list[dict[str, str]] = []
    aside: dict[str, str] = {}
    for role, text in messages:
        if role == "user" and turns and recorded and "answer" not in turns[-1]:
            turns[-1]["message"] += f"\n\n{text}"
        elif role == "user":
            turns.append({"message": text})
        elif role == "assistant" and turns:
            turns[-1] |= {"answer": text} if text else {}
        else:
            aside[role] = f"{aside[role]}\n\n{text}" if role in aside else text
    # Some of OpenAI's evals put the whole question in the system message.
    turns = turns or [{"message": aside.pop("system", "")}]
    answer = turns[-1].pop("answer", None)
    if answer is not None and not has_answer:
        case["answer"] = answer
    case |= {"turns": turns} if len(turns) > 1 else {"question": turns[0]["message"]}
    _add_metadata(case, aside)


def _add_metadata(case: dict[str, Any], more: dict[str, Any]) -> None:
    given = case.pop("metadata", {})
    if metadata := (given if isinstance(given, dict) else {"metadata": given}) | more:
        case["metadata"] = metadata


def _add_gates(case: dict[str, Any], gates: list[tuple[tuple[str, str | None], Any]]) -> None:
    for (name, inner), cell in gates:
        if isinstance(expect := case.setdefault("expect", {}), dict):
            value = _as_expected(name, cell)
            earlier = expect.get(name)
            expect[name] = (earlier if isinstance(earlier, dict) else {}) | {inner: value} if inner else value


def _as_expected(gate: str, cell: Any) -> Any:
    if gate == "answer_matches":  # a regular expression may look like a list
        return cell
    if gate == "status":
        return _as_status(as_data(cell))
    if _NAME_GATES.match(gate):
        return cells.as_names(cell)
    if _FLAG_GATES.match(gate):
        return cells.as_flag(cell)
    value = as_data(cell)
    if isinstance(value, str) and value.startswith("[") and value.endswith("]") and "," in value:
        return [item.strip() for item in value[1:-1].split(",")]
    return value


def _as_status(cell: Any) -> Any:
    """People type "Not found" for not_found."""
    return _STATUSES.get(key(cell), cell) if isinstance(cell, str) else cell


def _add_reply(case: dict[str, Any], parts: dict[str, Any]) -> None:
    """Columns such as `status` and `sources` beside a plain answer are the rest of a structured reply."""
    answer = case.get("answer")
    if not answer or isinstance(as_data(answer), dict):
        return
    reply: dict[str, Any] = {"answer": answer}
    for name, cell in parts.items():
        if name in ("status", "category"):
            text = None if is_empty(cell) else as_text(cell)
            reply[name] = _as_status(text) if name == "status" else text
        else:
            value = [] if is_empty(cell) else as_data(cell)
            reply[name] = value if isinstance(value, list) else [value]
    case["answer"] = reply
