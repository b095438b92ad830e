"""A suite's cases, answered by the rows of a separate table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from judged.records.cases import SuiteCase
from judged.records.errors import InputError
from judged.tables.values import Table, skipped
from judged.text.normalise import normalise
from judged.transcripts.events import Said
from judged.transcripts.replies import read_reply, with_deeds_of, with_events


class Rows(NamedTuple):
    table: Table
    blocks: list[dict[str, Any]]
    """As they were written, without the suite's defaults."""
    cases: tuple[SuiteCase, ...]


def with_answers(cases: Sequence[SuiteCase], given: Rows) -> tuple[tuple[SuiteCase, ...], tuple[str, ...]]:
    """A row answers the case with its id or, failing that, with its question. The notes name unused rows."""
    table, blocks, rows = given
    indices = {row.id: index for index, row in enumerate(rows)}
    unused = set(indices.values())
    by_id = {row.id: row for row in rows if not row.numbered}
    by_question: dict[str, list[SuiteCase]] = defaultdict(list)
    for row in rows:
        by_question[normalise(row.question)].append(row)

    def answered(case: SuiteCase) -> SuiteCase:
        named = case.id in by_id and not case.numbered
        found = [by_id[case.id]] if named else by_question[normalise(case.question)]
        if len(found) != 1:
            raise InputError(
                f"{table.name}: {len(found) or 'no'} rows answer the case '{case.id}': "
                "give one row that id, or that question"
            )
        row = found[0]
        unused.discard(index := indices[row.id])
        for gate in blocks[index].get("expect", ()):
            if row.expect.get(gate) != case.expect.get(gate):
                raise InputError(
                    f"{table.place(index)}: this table gives only answers, so its gate '{gate}' would not be "
                    f"checked: move it to the case '{case.id}' in the suite, or delete it"
                )
        whole = len(row.answers) == len(case.answers)
        answers = row.answers if whole else (*case.answers[:-1], _as_one(row.answers))
        return replace(case, answers=answers, steps=row.steps, contexts=row.contexts or case.contexts)

    cases = tuple(map(answered, cases))
    return cases, table.notes + skipped("matching no case", [table.place(index) for index in sorted(unused)])


def _as_one(answers: Sequence[Any]) -> Any:
    """The last reply, with what the turns before it said and did: the guards must still see that."""
    *earlier, last = answers
    for reply in map(read_reply, earlier):
        said = [Said("assistant", text) for text in (reply.text, *reply.said)]
        last = with_events(with_deeds_of(read_reply(last), reply), said)
    return last
