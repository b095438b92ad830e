"""The rows of a table as cases, in the form that they have in a suite file."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from judged.config.secrets import without_credentials
from judged.records.errors import InputError
from judged.suites.gate_columns import add_gates, as_gates, as_status, check_gate_columns
from judged.tables import cells
from judged.tables.cells import as_data, as_text, is_empty
from judged.tables.columns import REPLY_KEYS, choose_columns, gate_of, key, numbered_passages
from judged.tables.read import YAML, Table, is_table
from judged.tables.stream import stream_records
from judged.tables.values import skipped
from judged.transcripts.chats import chat_in, exchanges, system_beside
from judged.transcripts.events import Event, Said, Unread, last_words
from judged.transcripts.messages import field_events, is_transcript, steps_in
from judged.transcripts.names import role_named, speaks_of_calls
from judged.transcripts.passages import passages_in
from judged.transcripts.replies import read_reply, with_events, with_record
from judged.transcripts.spans.sessions import WRAPPERS

UNANSWERED = "unanswered_message"
"""The key in a case's metadata for the message that its log ends with."""

_TOTALS = ("total", "sum", "average", "mean", "جمع", "مجموع", "میانگین")
_PAIR = ("user", "assistant")
_PAIR_KEYS = dict(zip(("question", "answer", "input", "output"), _PAIR * 2, strict=True))
_LIST_FIRST = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#.*+|%.*+|---)*+[-\[]")
_SUITE_KEYS = ("cases", "target", "contract", "variants")
_SUITE_KEY = re.compile(rf"""(?:{"|".join(_SUITE_KEYS)})["']?\s*:""".encode())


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
    if (is_list := bool(_LIST_FIRST.match(top))) or path.suffix.lower() != ".json":
        return is_list
    # Traces and other tools' results may have such a key anywhere within them.
    with suppress(InputError):
        for _, first in stream_records(path, WRAPPERS) if _SUITE_KEY.search(top) else ():
            return not (isinstance(first, dict) and any(name in first for name in _SUITE_KEYS))
    return not _SUITE_KEY.search(top)


def cases_without_totals(
    table: Table, mapping: Mapping[str, str], need_answer: bool
) -> tuple[Table, list[dict[str, Any]]]:
    cases = table_cases(table, mapping, need_answer)
    while len(cases) > 1 and _is_total(table.rows[len(cases) - 1], cases[-1]):
        cases.pop()
    totals = skipped("of totals", [table.place(index) for index in range(len(cases), len(table.rows))])
    return replace(table, rows=table.rows[: len(cases)], notes=table.notes + totals), cases


def _is_total(row: dict[str, Any], case: dict[str, Any]) -> bool:
    """A spreadsheet's closing row: a label, and figures that sum up columns of scores."""
    label, *figures = [as_text(cell) for cell in row.values() if not is_empty(cell)] or [""]
    summed = figures and not any(character.isalpha() for figure in figures for character in figure)
    return bool(summed) and key(label) in _TOTALS and not (case.get("answer") or case.get("expect"))


def table_cases(
    table: Table, mapping: Mapping[str, str] | None = None, need_answer: bool = True
) -> list[dict[str, Any]]:
    """One case for each row. `need_answer` is false where a live target will answer the questions."""
    if not table.rows:
        raise InputError(f"{table.name}: there are no cases: the table has no rows")
    table = with_inner_columns(table, mapping or {})
    columns = choose_columns(table, mapping or {})
    cases = _cases(table, columns, mapping or {}, need_answer)
    needed = "answer" if need_answer else "question"
    if needed not in columns and not all(needed in case for case in cases):
        found = ", ".join(f"'{column:.40}'" for column in table.columns[:30])
        raise InputError(
            f"{table.name}: no column holds the {needed}: call one '{needed}' or pass --map {needed}=COLUMN. "
            f"The columns are {found}"
        )
    return cases


def row_cases(table: Table, mapping: Mapping[str, str]) -> list[dict[str, Any]]:
    """For rows whose turns come from elsewhere."""
    return _cases(table, choose_columns(table, mapping), mapping, need_answer=True)


def _cases(
    table: Table, columns: Mapping[str, str], mapping: Mapping[str, str], need_answer: bool
) -> list[dict[str, Any]]:
    readers = _readers(table, columns)
    fields = [(field, column, readers[field]) for field, column in columns.items() if field in readers]
    gates = [(gate, column) for field, column in columns.items() if (gate := gate_of(field))]
    passages = [] if "contexts" in {*columns, *mapping} else numbered_passages(table)
    taken = {*columns.values(), *passages}
    reply_columns = {key(column): column for column in table.columns if key(column) in REPLY_KEYS}
    check_gate_columns(table, columns)
    beside = [] if "steps" in mapping else _beside_answer(table, columns, taken)

    # SQuAD marks a question that its documents do not answer by listing no answers.
    squad = key(columns.get("reference", "")) == "answers" and "answerable" not in columns

    cases = []
    for index, row in enumerate(table.rows):
        case = {field: read(cell) for field, column, read in fields if not is_empty(cell := row.get(column))}
        if reply_columns:
            _add_reply(case, {name: row.get(column) for name, column in reply_columns.items()})
        if "history" in case or not isinstance(case.get("question", ""), str):
            has_answer = columns.get("answer") in row
            if is_log := _is_log(case):
                case["question"][:0] = system_beside(row)
            if is_log and need_answer and not (has_answer or gates):
                _drop_unanswered(case)
            _add_turns(case, has_answer, need_answer)
        if "answer" in columns:
            case.setdefault("answer", "")
        _add_metadata(
            case, {name: cell for name, cell in row.items() if not (name in taken or is_empty(cell))}
        )
        if need_answer and "metadata" in case:  # a live target's request may need them
            case["metadata"] = without_credentials(case["metadata"])
        if passages:
            case["contexts"] = passages_in([row.get(column) for column in passages])
        if squad:
            case["answerable"] = bool(case.get("reference"))
        if gates:
            add_gates(case, [(gate, row.get(column)) for gate, column in gates], partial(table.place, index))
        if beside and case.get("answer"):
            _add_calls(case, {column: row.get(column) for column in beside})
        cases.append(case)
    return cases


def _beside_answer(table: Table, columns: Mapping[str, str], taken: set[str]) -> list[str]:
    """Columns that may hold tool calls: by their name, or because the answer was picked out of them."""
    around = columns.get("answer", "").partition(".")[0]
    return [each for each in table.columns if each not in taken and (speaks_of_calls(each) or each == around)]


def _add_calls(case: dict[str, Any], beside: dict[str, Any]) -> None:
    found = [
        replace(event, where=f"the column {event.where} (--map steps=COLUMN says which holds calls)")
        if isinstance(event, Unread)
        else event
        for column, cell in beside.items()
        if not is_empty(cell)
        for event in field_events(column, as_data(cell), column)
        if not isinstance(event, Said)
    ]
    if found:
        steps = steps_in(case.pop("steps", []), "steps")
        case["answer"] = with_events(with_record(read_reply(case["answer"]), steps), found)


def with_inner_columns(table: Table, mapping: Mapping[str, str]) -> Table:
    """Lift out the `item` of OpenAI's evals, and the values that `--map answer=outputs.text` points to."""
    if table.columns == ["item"] and all(isinstance(row["item"], dict) for row in table.rows):
        rows = [row["item"] for row in table.rows]
        table = replace(table, rows=rows, columns=list({column: None for row in rows for column in row}))
    for path in mapping.values():
        if "." in path and path not in table.columns:
            values = [cells.dig(row, path) for row in table.rows]
            if any(value is not None for value in values):
                rows = [row | {path: value} for row, value in zip(table.rows, values, strict=True)]
                table = replace(table, rows=rows, columns=[*table.columns, path])
    return table


def _readers(table: Table, columns: Mapping[str, str]) -> dict[str, Callable[[Any], Any]]:
    contexts = key(columns.get("contexts", ""))
    from_deepeval = any(key(column) in ("actualoutput", "expectedoutput") for column in table.columns)
    pipes = contexts == "retrievalcontext" or (contexts == "context" and from_deepeval)
    return {
        "id": cells.as_label,
        "question": partial(_as_question, turns=key(columns.get("question", "")) == "turns"),
        "history": _as_history,
        "answer": _as_answer,
        "contexts": partial(passages_in, pipes=pipes),
        "reference": cells.as_references,
        "group": cells.as_label,
        "tags": cells.as_names,
        "regression": cells.as_flag,
        "answerable": cells.as_flag,
        "steps": _as_steps,
        "expect": as_gates,
        "metadata": as_data,
    }


def _as_answer(cell: Any) -> Any:
    match cell:
        case str() if cell.startswith(("{'", "[{'")):  # an object, as pandas prints it into a CSV file
            return as_text(as_data(cell))
        case str() | dict():
            return cell
        case [] | [str()]:  # libraries that can sample several answers return a list even of one
            return "".join(cell)
    return as_text(cell)


def _as_question(cell: Any, turns: bool) -> Any:
    """Text, the events of a chat, or a suite's list of turns."""
    if isinstance(cell, str) and not cell.lstrip().startswith(("[", "{")):
        return cell
    listed = cells.as_list(cell) if turns or isinstance(cell, list) else None
    return chat_in(cell) or listed or as_text(cell)


def _as_history(cell: Any) -> list[Event]:
    """The events of a chat, also from pairs of a question and its answer."""
    if (chat := chat_in(cell)) is not None:
        return chat
    pairs = [_as_pair(each) for each in cells.as_list(cell) or ()]
    if cells.as_list(cell) is not None and all(pairs):
        return [Said(role, as_text(text)) for pair in pairs for role, text in zip(_PAIR, pair, strict=True)]
    # Who said what is unknown, so the guards read all of it.
    return [Said("history", as_text(cell))]


def _as_pair(item: Any) -> list[Any]:
    if isinstance(item, dict):
        roles = {role_named(name) or _PAIR_KEYS.get(name): text for name, text in item.items()}
        item = [roles[role] for role in _PAIR if role in roles and len(item) == 2]
    return item if isinstance(item, list) and len(item) == 2 else []


def _as_steps(cell: Any) -> list[dict[str, Any]]:
    steps = as_data(cell)
    listed = isinstance(steps, list) and all(isinstance(step, dict) for step in steps)
    return steps if listed else [{"tool_calls": steps}]


def _is_log(case: dict[str, Any]) -> bool:
    question = case.get("question")
    return "history" not in case and isinstance(question, list) and isinstance(question[0], Event)


def _drop_unanswered(case: dict[str, Any]) -> None:
    """A log may end with the user's thanks. Where the row says what to expect, though, an answer is due."""
    events = case["question"]
    tail = list(takewhile(lambda each: isinstance(each, Said) and each.role == "user", reversed(events)))
    rest = events[: len(events) - len(tail)]
    asked = any(isinstance(each, Said) and each.role == "user" for each in rest)
    if tail and last_words(rest) and asked and case.keys().isdisjoint(("reference", "expect")):
        case["question"] = rest
        _add_metadata(case, {UNANSWERED: "\n\n".join(each.text for each in reversed(tail))})


def _add_turns(case: dict[str, Any], has_answer: bool, recorded: bool) -> None:
    question, history = case.pop("question", ""), case.pop("history", [])
    if isinstance(question, list) and not isinstance(question[0], Event):
        case["turns"] = question
        return
    events = history + (question if isinstance(question, list) else [Said("user", question)])
    (*earlier, last), system = exchanges(events, recorded)
    # The row's contexts belong to its own answer, so nothing says what the answers before it rested on.
    lead_up = len(earlier) if has_answer else sum(getattr(each, "role", "") == "user" for each in history)
    if (answer := last.reply(case.get("answer", "" if has_answer else None))) is not None:
        case["answer"] = answer
    turns = [
        {"message": each.message} | _given(answer=each.reply(), history=recorded and index < lead_up)
        for index, each in enumerate(earlier)
    ]
    case |= {"turns": [*turns, {"message": last.message}]} if turns else {"question": last.message}
    unsplit = next((each.text for each in history if getattr(each, "role", "") == "history"), None)
    _add_metadata(case, _given(system=system, history=unsplit))


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _add_metadata(case: dict[str, Any], more: dict[str, Any]) -> None:
    given = case.pop("metadata", {})
    if metadata := (given if isinstance(given, dict) else {"metadata": given}) | more:
        case["metadata"] = metadata


def _add_reply(case: dict[str, Any], parts: dict[str, Any]) -> None:
    """Columns such as `status` and `sources` beside a plain answer are the rest of a structured reply."""
    answer = case.get("answer")
    if not answer or isinstance(data := as_data(answer), dict) or is_transcript(data):
        return
    reply: dict[str, Any] = {"answer": answer}
    for name, cell in parts.items():
        if name in ("status", "category"):
            text = None if is_empty(cell) else as_text(cell)
            reply[name] = as_status(text) if name == "status" else text
        else:
            value = [] if is_empty(cell) else as_data(cell)
            reply[name] = value if isinstance(value, list) else [value]
    case["answer"] = reply
