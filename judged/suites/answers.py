"""A suite's cases, answered by the rows of a separate table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from judged.records.cases import SuiteCase
from judged.records.errors import InputError
from judged.text.normalise import normalise


def with_answers(cases: Sequence[SuiteCase], rows: Sequence[SuiteCase], table: str) -> tuple[SuiteCase, ...]:
    """A row answers the case with its id or, failing that, with its question."""
    by_id = {row.id: row for row in rows if not row.numbered}
    by_question: dict[str, list[SuiteCase]] = defaultdict(list)
    for row in rows:
        by_question[normalise(row.question)].append(row)

    def answered(case: SuiteCase) -> SuiteCase:
        named = case.id in by_id and not case.numbered
        found = [by_id[case.id]] if named else by_question[normalise(case.question)]
        if len(found) != 1:
            raise InputError(
                f"{table}: {len(found) or 'no'} rows answer the case '{case.id}': "
                "give one row that id, or that question"
            )
        row = found[0]
        whole = len(row.answers) == len(case.answers)
        answers = row.answers if whole else (*case.answers[:-1], row.answers[-1])
        return replace(case, answers=answers, steps=row.steps, contexts=row.contexts or case.contexts)

    return tuple(map(answered, cases))
