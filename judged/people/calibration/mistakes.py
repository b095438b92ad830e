"""The few rated cases that an LLM got wrong, as examples for its prompt."""

import json
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from judged.judges.cascade.excerpts import narrowed
from judged.judges.llm.judge import question_for
from judged.judges.llm.parts import Part, plan
from judged.judges.metrics import Rubric
from judged.judges.standard import Example, marks_of
from judged.llm.completion import estimate_tokens
from judged.people.calibration.rated import Rated
from judged.people.calibration.trial import jobs_of
from judged.records.scores import JudgeIdentity

MOST_EXAMPLES = 4
ROOM = 4000
"""Tokens for the examples of one metric, which are paid for in every request."""

Lesson = tuple[Rated, Example]


def lessons(wrong: Sequence[Rated], judge: JudgeIdentity, metric: str, rubric: Rubric) -> list[Lesson]:
    """Those that people were surest of come first, and of these the shortest."""
    found = [(each, example) for each in wrong for example in _example(each, judge, metric, rubric)]
    return sorted(found, key=lambda lesson: (-abs(lesson[0].people - 0.5), _tokens(lesson[1])))


def choose(candidates: Sequence[Lesson], room: int) -> list[Lesson]:
    """False alarms and missed faults in turn, each from another group."""
    sides = ([each for each in candidates if each[0].good == good] for good in (True, False))
    chosen: dict[str, Lesson] = {}
    for rated, example in filter(None, (each for pair in zip_longest(*sides) for each in pair)):
        if len(chosen) < MOST_EXAMPLES and rated.group not in chosen and _tokens(example) <= room:
            chosen[rated.group] = rated, example
            room -= _tokens(example)
    return list(chosen.values())


def _tokens(example: Example) -> int:
    return estimate_tokens(json.dumps(example.shown, ensure_ascii=False))


def _example(rated: Rated, judge: JudgeIdentity, metric: str, rubric: Rubric) -> Iterator[Example]:
    """None where several turns were judged, since a label does not say which of them it is about."""
    samples = [job.shown for job in jobs_of(rated, judge, [metric])]
    for part in plan(samples[0], {metric: rubric}) if len(samples) == 1 else ():
        shown, people = _claims(rated, part) if rubric.per == "claim" else (part, _grade(rated, rubric))
        yield Example(
            metric=metric,
            case=rated.result.case.id,
            shown=json.loads(question_for(shown).data),
            people=people,
            marks=marks_of(part.sample)[: 2 if rated.common_question else 3],
        )


def _claims(rated: Rated, part: Part) -> tuple[Part, str]:
    if rated.good:
        return narrowed(part, [claim for claim in rated.score.claims if claim.failed]), "no claim fails"
    return narrowed(part, rated.score.claims), "at least one claim is contradicted or unsupported"


def _grade(rated: Rated, rubric: Rubric) -> str:
    """People gave one label to the whole case, which is on the rubric's scale only if that does too."""
    if rubric.per != "answer":
        return "good as a whole" if rated.good else "bad as a whole"
    values = {label: level.value for label, level in rubric.scale.items() if level.value != "abstain"}
    nearest = min(values, key=lambda label: abs(values[label] - rated.people))
    return f"{'good' if rated.good else 'bad'}: the nearest grade is {nearest}"
