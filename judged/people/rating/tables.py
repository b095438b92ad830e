"""Answers to rate from tables: a column, some rows or a whole table for each system."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from judged.config.validation import as_list
from judged.people.rating.pool import Answers, Pool, left_out_note, shared_cases
from judged.people.rating.records import System
from judged.people.rating.shown import Shown, ShownTurn
from judged.records.errors import InputError
from judged.suites.table import table_cases
from judged.tables.cells import as_text, is_empty
from judged.tables.columns import REPLY_KEYS, choose_columns, is_known, key
from judged.tables.read import Table, read_table
from judged.text.normalise import normalise
from judged.text.wording import listing
from judged.transcripts.replies import read_reply

SYSTEM_COLUMNS = ("system", "model", "system name", "model name", "variant", "سامانه", "سیستم", "مدل")

_ANSWER_WORD = re.compile(
    r"(?<![^\W_])(answers?|responses?|outputs?|reply|پاسخ|جواب|خروجی)(?![^\W_])", re.IGNORECASE
)
_OTHER_WORD = re.compile(
    r"(?<![^\W_])(contexts?|notes?|comments?|reasons?|topic|category|difficulty|language|url|link|date"
    r"|author|label|id|title|یادداشت|توضیحات|دسته|موضوع)(?![^\W_])",
    re.IGNORECASE,
)

_Rows = list[tuple[str, Shown]]
"""One system's answers, each with its id or an empty one."""


def pool_of_tables(sources: Sequence[Any], systems: Sequence[str], mapping: Mapping[str, str]) -> Pool:
    named = {*map(key, [*systems, *mapping.values(), *SYSTEM_COLUMNS])}
    tables = [read_table(source, lambda name: is_known(name) or key(name) in named) for source in sources]
    for table in tables:
        if not table.rows:
            raise InputError(f"{table.name}: there is nothing to rate: the table has no rows")
    if len(tables) > 1 and systems:
        raise InputError("--system chooses columns of one table: with several, use --map answer=COLUMN")
    rows, notes = (
        (_by_table(tables, mapping), []) if len(tables) > 1 else _of_table(tables[0], systems, mapping)
    )
    cases = shared_cases(_aligned(list(rows.values())))
    return Pool(
        list(map(System, rows)), cases, {}, left_out_note(max(map(len, rows.values())) - len(cases)) + notes
    )


def _by_table(tables: Sequence[Table], mapping: Mapping[str, str]) -> dict[str, _Rows]:
    for names in ([Path(table.name).stem for table in tables], [table.name for table in tables]):
        if len(set(names)) == len(tables):
            return {name: _read(table, mapping) for name, table in zip(names, tables, strict=True)}
    raise InputError("two tables have one name, and each is a system's: give every system a file of its own")


def _of_table(
    table: Table, systems: Sequence[str], mapping: Mapping[str, str]
) -> tuple[dict[str, _Rows], list[str]]:
    fields = choose_columns(table, {**mapping, "answer": ""})
    free = [column for column in table.columns if column not in fields.values()]
    by = next((column for column in free if key(column) in map(key, SYSTEM_COLUMNS)), None)
    if by and not systems and "answer" in choose_columns(table, mapping):
        return _by_rows(table, by, mapping), []
    columns = list(systems) or _answer_columns(table, free, mapping.get("answer"))
    names = [_ANSWER_WORD.sub("", column).strip(" _-.:()") for column in columns]
    names = names if min(map(len, names)) > 1 and len(set(names)) == len(names) else columns
    rows = {}
    for name, column in zip(names, columns, strict=True):
        own = _own_contexts(name, free) | {"answer": column}
        read = _read(table, {**mapping, **own})
        rows[name] = [(case or str(number), sample) for number, (case, sample) in enumerate(read, 1)]
        free = [each for each in free if each not in own.values()]
    unused = listing([f"'{column}'" for column in free]) if free and not systems else ""
    return rows, [
        f"Not taken for answers: {unused}. Choose the columns with --system COLUMN."
    ] if unused else []


def _own_contexts(system: str, columns: Sequence[str]) -> dict[str, str]:
    spelt = [each for word in ("context", "contexts") for each in (key(system) + word, word + key(system))]
    return next(({"contexts": column} for column in columns if key(column) in spelt), {})


def _answer_columns(table: Table, free: Sequence[str], mapped: str | None) -> list[str]:
    if mapped:
        return [mapped]
    worded = {
        column: texts
        for column in free
        if key(column) not in REPLY_KEYS and not _OTHER_WORD.search(column)
        if (texts := [as_text(row[column]) for row in table.rows if not is_empty(row.get(column))])
        if 2 * sum(any(map(str.isalpha, text)) for text in texts) > len(texts)
    }
    called = [column for column in worded if _ANSWER_WORD.search(column) or is_known(column)]
    varied = [column for column, texts in worded.items() if 2 * len(set(texts)) > len(texts)]
    if columns := called or varied:
        return columns
    raise InputError(
        f"{table.name}: no column looks like answers: name each with --system COLUMN. "
        f"The columns are {', '.join(table.columns[:30])}"
    )


def _by_rows(table: Table, column: str, mapping: Mapping[str, str]) -> dict[str, _Rows]:
    rows: dict[str, _Rows] = defaultdict(list)
    for index, (row, read) in enumerate(zip(table.rows, _read(table, mapping), strict=True)):
        if not (system := as_text(row.get(column)).strip()):
            raise InputError(f"{table.place(index)}: the column '{column}' names no system: fill it in")
        rows[system].append(read)
    return rows


def _read(table: Table, mapping: Mapping[str, str]) -> _Rows:
    rows = []
    for case in table_cases(table, mapping):
        *earlier, last = [
            turn if isinstance(turn, dict) else {"message": turn}
            for turn in case.get("turns") or [case.get("question", "")]
        ]
        turns = [
            ShownTurn(as_text(turn.get("message")), _text(turn.get("answer")), not turn.get("history"))
            for turn in earlier
        ]
        turns.append(ShownTurn(as_text(last.get("message")), _text(case["answer"])))
        references = tuple(as_list(case.get("reference") or ()))
        sample = Shown(tuple(turns), tuple(case.get("contexts", ())), (), references)
        rows.append((case.get("id", ""), sample))
    return rows


def _text(answer: Any) -> str:
    return read_reply(answer or None).text


def _aligned(systems: Sequence[_Rows]) -> list[Answers]:
    """By id where the systems share ids, or else by question. Repeats pair in their order."""
    ids = [{case for case, _ in rows} for rows in systems]
    by_id = all("" not in each and each & ids[0] for each in ids)
    aligned = []
    for rows in systems:
        answers: Answers = {}
        asked: Counter[Hashable] = Counter()
        named: Counter[str] = Counter()
        for number, (case, sample) in enumerate(rows, 1):
            subject = case if by_id else normalise(sample.question) or sample.contexts
            name = case or str(number)
            asked[subject] += 1
            named[name] += 1
            answers[subject, asked[subject]] = (
                f"{name} ({named[name]})" if named[name] > 1 else name,
                sample,
            )
        aligned.append(answers)
    return aligned
