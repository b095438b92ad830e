"""Which column of a table holds which part of a case."""

import re
import shlex
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from judged.records.errors import InputError, suggest
from judged.tables.cells import as_list, as_text, is_empty
from judged.tables.read import Table
from judged.text.normalise import normalise

NAMES = {
    "id": """
        id, case id, test id, test case id, sample id,
        شناسه""",
    "question": """
        question, questions, query, input, user input, prompt, user question, user query, user message,
        user prompt, question text, query text, turns, messages, conversation,
        سؤال, سؤالات, پرسش, سؤال کاربر, پرسش کاربر, متن سؤال, ورودی""",
    "history": """
        history, chat history, conversation history,
        تاریخچه""",
    "answer": """
        answer, response, responses, output, actual output, actual answer, actual response, reply,
        completion, prediction, generation, generated answer, generated response, generated output,
        generated text, predicted answer, model answer, model response, model output, llm answer,
        llm response, llm output, bot answer, bot response, chatbot answer, chatbot response,
        assistant answer, assistant response, ai answer, ai response, rag answer, system answer,
        final answer, answer text, response text,
        پاسخ, جواب, خروجی, پاسخ مدل, جواب مدل, خروجی مدل, پاسخ دستیار, پاسخ سیستم, پاسخ ربات,
        پاسخ تولیدشده""",
    "contexts": """
        contexts, context, retrieved contexts, retrieved context, retrieval context, retrieval contexts,
        passages, passage, retrieved passages, chunks, retrieved chunks, retrieved documents,
        retrieved docs, source documents, source text,
        زمینه, زمینه‌ها, بافت, متن زمینه, متن منبع, متون بازیابی‌شده, متن بازیابی‌شده, اسناد بازیابی‌شده,
        منابع بازیابی‌شده""",
    "reference": """
        reference, reference answer, reference answers, reference output, ground truth, ground truths,
        ground truth answer, expected, expected output, expected answer, expected response, ideal,
        ideal answer, gold answer, golden answer, correct answer,
        پاسخ مرجع, جواب مرجع, پاسخ درست, جواب درست, پاسخ صحیح, جواب صحیح, پاسخ مورد انتظار,
        خروجی مورد انتظار""",
    "group": """
        group, group id,
        گروه""",
    "tags": """
        tags, tag,
        برچسب‌ها""",
    "regression": "regression",
    "answerable": "answerable, is answerable",
    "steps": """
        tool calls, tools called,
        ابزار, ابزارها, فراخوانی ابزار, فراخوانی ابزارها, ابزارهای فراخوانی‌شده, ابزارهای استفاده‌شده""",
    "expect": "expect",
    "metadata": "metadata, additional metadata",
}
"""Names that mean one thing. Case, spacing, punctuation and Arabic letter forms do not count."""

REPLY_KEYS = ("status", "category", "items", "missing", "sources")


def _distinct(cells: list[Any]) -> bool:
    return not any(map(is_empty, cells)) and len(set(map(as_text, cells))) == len(cells)


def _prose(cells: list[Any]) -> bool:
    """Passages, as against the ids, file names or addresses of documents."""
    return any(len(as_text(item).split()) > 3 for cell in cells for item in as_list(cell) or [cell])


def _lists(cells: list[Any]) -> bool:
    return all(is_empty(cell) or isinstance(cell, dict) or as_list(cell) is not None for cell in cells)


LOOSE_NAMES: list[tuple[str, str, Callable[[list[Any]], bool]]] = [
    ("id", "name, test name, case name", _distinct),
    ("question", "request", _prose),
    ("answer", "answers, result, پاسخ‌ها", lambda cells: not _lists(cells)),
    (
        "contexts",
        "sources, source, documents, document, docs, evidence, منابع, منبع, اسناد, مستندات, متن",
        _prose,
    ),
    ("reference", "answers, references, target, gold, مرجع", bool),
    ("steps", "steps", _lists),
]
"""Names with other meanings too. They count where no column has a plain name and their cells fit."""

_GATE = re.compile(r"\s*expect\s*[._: ]\s*([^.]+)(?:\.(.+))?", re.IGNORECASE)


def key(name: str) -> str:
    # promptfoo's own columns, such as __expected, hold assertions and not answers.
    return name if name.startswith("__") else re.sub(r"[\W_]", "", normalise(name))


_FIELDS = {key(name): field for field, names in NAMES.items() for name in names.split(",")}
_LOOSE = [(field, set(map(key, names.split(","))), fits) for field, names, fits in LOOSE_NAMES]
_PASSAGE_KEYS = {name for name, field in _FIELDS.items() if field == "contexts"} | {"chunk", "منبع"}


def is_known(name: str) -> bool:
    return key(name) in _FIELDS or any(key(name) in keys for _, keys, _ in _LOOSE) or bool(gate_of(name))


@lru_cache(maxsize=4096)
def field_of(name: str) -> str | None:
    """The part of a case that this name plainly stands for."""
    return _FIELDS.get(key(name))


@lru_cache(maxsize=4096)
def gate_of(name: str) -> tuple[str, str | None] | None:
    """For `expect.status` the gate; for `expect.tool_args_contain.search` also the key within it."""
    match = _GATE.fullmatch(name)
    return match and ("_".join(match[1].lower().replace("-", " ").split()), match[2] and match[2].strip())


def choose_columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """The column of each field and each `expect.GATE` that the table has."""
    chosen = {field: _mapped(table, field, column) for field, column in mapping.items()}
    free = [column for column in table.columns if column not in chosen.values()]
    chosen = {column: column for column in free if gate_of(column)} | chosen
    for field in NAMES:
        if field not in chosen:
            candidates = [column for column in free if field_of(column) == field]
            chosen[field] = _only(table, field, candidates)
    for field, keys, fits in _LOOSE:
        if not chosen[field] and field not in mapping:
            candidates = [c for c in free if key(c) in keys and c not in chosen.values()]
            chosen[field] = _only(table, field, [c for c in candidates if fits(_cells(table, c))])
    return {field: column for field, column in chosen.items() if column}


def numbered_passages(table: Table) -> list[str]:
    """Columns such as "Context 1" and "Context 2", in that order."""
    matches = ((re.fullmatch(r"(\D+)(\d{1,4})", key(column)), column) for column in table.columns)
    found = [(int(match[2]), column) for match, column in matches if match and match[1] in _PASSAGE_KEYS]
    return [column for _, column in sorted(found)]


def _cells(table: Table, column: str) -> list[Any]:
    return [row.get(column) for row in table.rows]


def _only(table: Table, field: str, candidates: list[str]) -> str:
    if len(candidates) > 1:
        # deepeval and ragas write every column that they know, used or not.
        used = [c for c in candidates if any(cell != [] and not is_empty(cell) for cell in _cells(table, c))]
        candidates = used or candidates[:1]
    if sorted(map(key, candidates)) == ["context", "retrievalcontext"]:
        # To deepeval the first is what should have been retrieved, and the second what was.
        return max(candidates, key=len)
    if len(candidates) > 1 and field != "metadata":
        names = " and ".join(f"'{column}'" for column in candidates)
        raise InputError(
            f"{table.name}: the columns {names} could each be the {field}: "
            f"choose one, as in --map {field}={shlex.quote(candidates[0])}"
        )
    return candidates[0] if candidates else ""


def _mapped(table: Table, field: str, column: str) -> str:
    if field not in NAMES and not gate_of(field):
        raise InputError(f"--map {field}={column}: there is no field '{field}': {suggest(field, NAMES)}")
    if not column or column in table.columns:
        return column
    alike = [name for name in table.columns if key(name) == key(column)]
    if len(alike) != 1:
        raise InputError(f"{table.name}: there is no column '{column}': {suggest(column, table.columns)}")
    return alike[0]
