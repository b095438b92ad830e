"""The answers that a rating page may draw from: those of runs, or of a table with several systems."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from judged.analysis.comparison import sides_of
from judged.analysis.comparison_advice import count, listing
from judged.analysis.pairing import pair_cases
from judged.records.errors import InputError
from judged.records.ratings import System
from judged.records.runs import Run
from judged.records.scores import Input, Sample
from judged.records.verdicts import CaseResult
from judged.store.tables import Table, read_table
from judged.suites.cells import as_text, is_empty
from judged.suites.columns import REPLY_KEYS, choose_columns, is_known, key
from judged.suites.table import table_cases
from judged.targets.replies import read_reply
from judged.text.normalise import normalise
from judged.text.validation import as_list

SYSTEM_COLUMNS = ("system", "model", "system name", "model name", "variant", "سامانه", "سیستم", "مدل")

_ANSWER_WORD = re.compile(
    r"(?<![^\W_])(answers?|responses?|outputs?|reply|پاسخ|جواب|خروجی)(?![^\W_])", re.IGNORECASE
)
_OTHER_WORD = re.compile(
    r"(?<![^\W_])(contexts?|notes?|comments?|reasons?|topic|category|difficulty|language|url|link|date"
    r"|author|label|id|title|یادداشت|توضیحات|دسته|موضوع)(?![^\W_])",
    re.IGNORECASE,
)

Answers = dict[Hashable, tuple[str, Sample]]
"""One system's case ids and answers, by something that is the same in every system."""


@dataclass(frozen=True)
class Pool:
    systems: list[System]
    cases: list[list[tuple[str, Sample]]]
    """For each case that every system answered, each system's id for it and its answer."""
    metrics: dict[str, tuple[Input, ...]]
    """What the runs' judges scored, and from which inputs."""
    notes: list[str]


def pool_of_runs(runs: Sequence[Run]) -> Pool:
    pairs = [[(result, result) for result in runs[0].results]]
    pairs += [pair_cases(runs[0], run).pairs for run in runs[1:]]
    cases = _shared([{a.case.id: (b.case.id, sample_of(b)) for a, b in each} for each in pairs])
    systems = []
    for place, side in enumerate(sides_of(runs)):
        kept = {case[place][0] for case in cases}
        left_out = tuple(case for case in side.info.case_ids if case not in kept)
        systems.append(System(side.name, side.info.id, str(side.folder.resolve()), left_out))
    metrics = {
        name: m.inputs for run in runs for judge in run.info.judges for name, m in judge.metrics.items()
    }
    return Pool(systems, cases, metrics, _left_out(max(len(system.left_out) for system in systems)))


def sample_of(result: CaseResult) -> Sample:
    history = tuple((turn.message, turn.reply.text) for turn in result.attempt.turns[:-1])
    return Sample(
        result.answer, result.case.question, result.attempt.contexts, result.case.references, history
    )


def pool_of_table(source: Any, systems: Sequence[str], mapping: Mapping[str, str]) -> Pool:
    """A column of answers for each system; or one column of answers, and one that names the system."""
    named = {*map(key, [*systems, *mapping.values(), *SYSTEM_COLUMNS])}
    table = read_table(source, lambda name: is_known(name) or key(name) in named)
    if not table.rows:
        raise InputError(f"{table.name}: there is nothing to rate: the table has no rows")
    fields = choose_columns(table, {**mapping, "answer": ""})
    free = [column for column in table.columns if column not in fields.values()]
    by = next((column for column in free if key(column) in map(key, SYSTEM_COLUMNS)), None)
    if by and not systems and "answer" in choose_columns(table, mapping):
        answers, unused = _by_system(table, by, mapping), []
    else:
        columns = list(systems) or _answer_columns(table, free, mapping.get("answer"))
        names = [_ANSWER_WORD.sub("", column).strip(" _-.:()") for column in columns]
        names = names if min(map(len, names)) > 1 and len(set(names)) == len(names) else columns
        own = [
            _own_contexts(name, free) | {"answer": column}
            for name, column in zip(names, columns, strict=True)
        ]
        answers = {
            name: dict(enumerate(_read(table, {**mapping, **each})))
            for name, each in zip(names, own, strict=True)
        }
        used = {key(column) for each in own for column in each.values()}
        unused = [f"'{column}'" for column in free if key(column) not in used]
    cases = _shared(list(answers.values()))
    notes = _left_out(max(map(len, answers.values())) - len(cases))
    if unused and not systems:
        notes.append(f"Not taken for answers: {listing(unused)}. Choose the columns with --system COLUMN.")
    return Pool([System(name) for name in answers], cases, {}, notes)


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


def _by_system(table: Table, column: str, mapping: Mapping[str, str]) -> dict[str, Answers]:
    read = _read(table, mapping, distinct=False)
    by_id = len({case for case, _ in read}) < len(read)
    answers: dict[str, Answers] = defaultdict(dict)
    seen: Counter[Hashable] = Counter()
    for index, (row, (case, sample)) in enumerate(zip(table.rows, read, strict=True)):
        if not (system := as_text(row.get(column)).strip()):
            raise InputError(f"{table.place(index)}: the column '{column}' names no system: fill it in")
        asked = case if by_id else normalise(sample.question) or sample.contexts
        seen[system, asked] += 1
        answers[system][asked, seen[system, asked]] = (
            _nth(case, seen[system, asked] if by_id else 1),
            sample,
        )
    return answers


def _read(table: Table, mapping: Mapping[str, str], distinct: bool = True) -> list[tuple[str, Sample]]:
    read = []
    seen: Counter[str] = Counter()
    for number, case in enumerate(table_cases(table, mapping), 1):
        *earlier, last = [
            turn if isinstance(turn, dict) else {"message": turn}
            for turn in case.get("turns") or [case.get("question", "")]
        ]
        sample = Sample(
            answer=read_reply(case["answer"]).text if case["answer"] else "",
            question=as_text(last.get("message")),
            contexts=tuple(case.get("contexts", ())),
            references=tuple(as_list(case.get("reference") or ())),
        )
        history = tuple((as_text(turn.get("message")), as_text(turn.get("answer"))) for turn in earlier)
        name = case.get("id") or str(number)
        seen[name] += distinct
        read.append((_nth(name, seen[name]), replace(sample, history=history)))
    return read


def _nth(case: str, place: int) -> str:
    return f"{case} ({place})" if place > 1 else case


def _shared(systems: Sequence[Answers]) -> list[list[tuple[str, Sample]]]:
    cases = [
        [answers[case] for answers in systems]
        for case in systems[0]
        if all(case in answers and answers[case][1].answer.strip() for answers in systems)
    ]
    if not cases:
        raise InputError(
            "there is nothing to rate: no case has an answer"
            + (" from every system. Run them on the same cases" if len(systems) > 1 else "")
        )
    return cases


def _left_out(cases: int) -> list[str]:
    return [f"The sample leaves out {count(cases)} that a system has no answer to."] if cases else []
