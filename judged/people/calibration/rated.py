"""The answers that a judge can learn from: those with both a score and a clear label."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from judged.people.calibration.judge import is_decided
from judged.people.calibration.labels import Labels
from judged.records.runs import Run
from judged.records.scores import Judgement, Scored
from judged.records.verdicts import CaseResult
from judged.stats.classification import FOLDS, folds_of

Key = tuple[str, str]
"""The ids of a run and of a case."""


@dataclass(frozen=True, slots=True)
class Rated:
    key: Key
    run: Run
    result: CaseResult
    score: Scored
    people: float
    group: str
    fold: int
    common_question: bool
    """So many cases ask it, as with "Sum this up", that it does not tell one from another."""

    @property
    def good(self) -> bool:
        return self.people > 0.5


def first_judgements(runs: Sequence[Run], judge: str) -> dict[Key, Judgement]:
    """Of the answers that people were shown."""
    shown = {(run.info.id, each.case.id): each.attempt.trial for run in runs for each in run.results}
    return {
        (run.info.id, record.case): record.judgement
        for run in runs
        for record in run.scores
        if (record.judge, record.repeat, record.trial) == (judge, 0, shown[run.info.id, record.case])
    }


def rated_answers(
    labelled: Sequence[tuple[Run, Sequence[Labels]]], judgements: Mapping[Key, Judgement], metric: str
) -> list[Rated]:
    """Answers to one question share a fold, even where the user has given them no group."""
    found = [
        (key, run, result, score, people)
        for run, labels in labelled
        for result, people in _labels(run, labels)
        if (key := (run.info.id, result.case.id)) in judgements
        and isinstance(score := judgements[key].scores.get(metric), Scored)
    ]
    if not found:
        return []
    results = [each[2] for each in found]
    asked = Counter(result.case.question for result in results)
    common = [not (text := each.case.question) or asked[text] * FOLDS > len(found) for each in results]
    groups = [
        result.case.group or ("\n".join(result.attempt.contexts) if is_common else result.case.question)
        for result, is_common in zip(results, common, strict=True)
    ]
    if len(set(groups)) < FOLDS:
        groups = [result.case.group or result.case.id for result in results]
    folds = folds_of([each[4] > 0.5 for each in found], groups).tolist()
    return [Rated(*each, groups[n], folds[n], common[n]) for n, each in enumerate(found)]


def _labels(run: Run, labels: Sequence[Labels]) -> Iterator[tuple[CaseResult, float]]:
    for result in run.results:
        given = [value for each in labels for value in each.values.get((result.case.id,), {}).values()]
        if given and is_decided(people := fmean(given)):
            yield result, people


def are_enough(rated: Sequence[Rated]) -> bool:
    """Whether both kinds are left to learn from, whichever fold is held out."""
    sides = [[each.fold for each in rated if each.good == good] for good in (True, False)]
    return all(len(folds) >= FOLDS and len(set(folds)) > 1 for folds in sides)
