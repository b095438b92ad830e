"""Holding each judge of one run or more against people's labels. The first run is the baseline."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from shlex import quote
from statistics import fmean

from judged.comparison.pairing import pair_cases
from judged.comparison.scores import alike
from judged.judges.standard import DETAIL
from judged.people.calibration.correction import Point, correct_difference
from judged.people.calibration.judge import Row, Subject, calibrate_judge
from judged.people.calibration.labels import Labels, RunLabels, Unit
from judged.people.calibration.records import Calibration, CorrectedDifference, JudgeCalibration
from judged.people.names import check_inverted
from judged.records.errors import InputError, suggest
from judged.records.runs import Run
from judged.records.verdicts import CaseResult
from judged.summary.case_scores import case_scores
from judged.tables.columns import key as spelling
from judged.text.wording import count, listing

VALUE, SAFETY, PREFERENCE = "value", "1 - risk", "preference"
BACKWARDS = 0.25
"""An AUROC this low is suspect even where the labels are too few for its interval to lie below 0.5."""


@dataclass(frozen=True)
class Settings:
    metrics: Collection[str]
    """Empty for the one that each label is named after."""
    threshold: float
    invert: Collection[str]
    """The labels that the user has turned round."""


def calibrate_runs(
    runs: Mapping[str, Run], labels: RunLabels, settings: Settings, pages: Sequence[str], notes: Sequence[str]
) -> Calibration:
    _check(runs, labels, settings)
    names = list(runs)
    judges: list[JudgeCalibration] = []
    differences: list[CorrectedDifference] = []
    notes = list(notes)
    if any(each.metric in settings.metrics for listed in labels.values() for each in listed):
        labels = {
            places: [each for each in listed if not each.metric or each.metric in settings.metrics]
            for places, listed in labels.items()
        }
    for places, listed in labels.items():
        sides = {names[place]: runs[names[place]] for place in places}
        for each in listed:
            found = list((_on_choices if len(sides) == 2 else _on_scale)(sides, each, settings))
            judges += found
            notes += [*_direction(each, found, settings), *_unused(sides, each, found)]
    for place, name in enumerate(names[1:], 1):
        sides = {names[0]: runs[names[0]], name: runs[name]}
        for first in labels.get((0,), ()):
            for second in labels.get((place,), ()):
                if (first.name, first.yes_no) == (second.name, second.yes_no):
                    differences += _differences(sides, first, second, settings)
    if judges and any(DETAIL in judge.details for run in runs.values() for judge in run.info.judges):
        notes.append(
            "A judge here follows a saved calibration. On the cases that it was learnt from, "
            "these figures flatter it."
        )
    if not judges:
        raise InputError(" ".join(notes) or "no rated pair of answers is between these runs: give both runs")
    return Calibration(
        runs={name: run.info.id for name, run in runs.items()},
        pages=tuple(pages),
        judges=tuple(judges),
        differences=tuple(differences),
        notes=tuple(dict.fromkeys(notes)),
    )


def _check(runs: Mapping[str, Run], labels: RunLabels, settings: Settings) -> None:
    known = {metric for run in runs.values() for judge in run.info.judges for metric in judge.metrics}
    if not known:
        folder = next(iter(runs.values())).folder
        raise InputError(f"{folder} has no judge to calibrate: score it with `judged rejudge {folder}`")
    for name in settings.metrics:
        if name not in known:
            raise InputError(f"--metric: no judge scored '{name}': {suggest(name, known)}")
    check_inverted(
        settings.invert, {name for listed in labels.values() for each in listed for name in each.inverted}
    )
    if not 0 <= settings.threshold <= 1:
        raise InputError(f"--threshold is a score from 0 to 1, not {settings.threshold:g}")


def _shared(runs: Collection[Run], labels: Labels, settings: Settings) -> Iterator[tuple[str, str]]:
    """Each judge and metric that the labels speak of, and that all these runs have alike."""
    wanted = settings.metrics or ([labels.metric] if labels.metric else ())
    for judge in next(iter(runs)).info.judges:
        for metric in judge.metrics:
            everywhere = all(any(alike(judge, each, metric) for each in run.info.judges) for run in runs)
            if everywhere and (not wanted or metric in wanted):
                yield judge.name, metric


def _scores(run: Run, judge: str, metric: str, yes_no: bool) -> tuple[str, dict[str, float]]:
    """A yes to faithfulness means that no claim fails. `risk` speaks of that; a share of claims does not."""
    scored = {case: s for case, s in case_scores(run, judge, metric).items() if s.value is not None}
    if yes_no and metric == "faithfulness" and all(score.risk is not None for score in scored.values()):
        return SAFETY, {case: 1 - (score.risk or 0.0) for case, score in scored.items()}
    return VALUE, {case: score.value or 0.0 for case, score in scored.items()}


def _row(result: CaseResult, unit: Unit, score: float, labels: Labels, less: str = "") -> Row:
    ratings = tuple(labels.values.get(unit, {}).values())
    drawn = None if labels.drawn is None else unit in labels.drawn
    point = Point(score, fmean(ratings) if ratings else None, drawn, result.case.group or unit)
    return Row(result, point, ratings, len(result.answer.split()) - len(less.split()) if ratings else 0)


def _rows(run: Run, scores: Mapping[str, float], labels: Labels) -> dict[str, Row]:
    return {
        case: _row(result, (case,), scores[case], labels)
        for result in run.results
        if (case := result.case.id) in scores and case not in labels.left_out
    }


def _on_scale(sides: Mapping[str, Run], labels: Labels, settings: Settings) -> Iterator[JudgeCalibration]:
    [(name, run)] = sides.items()
    for judge, metric in _shared([run], labels, settings):
        kind, scores = _scores(run, judge, metric, labels.yes_no)
        rows = list(_rows(run, scores, labels).values())
        if any(row.ratings for row in rows):
            mean = fmean(_scores(run, judge, metric, False)[1].values()) if kind == SAFETY else None
            subject = Subject(name, None, judge, metric, kind, mean)
            yield calibrate_judge(subject, rows, labels, settings.threshold)


def _on_choices(sides: Mapping[str, Run], labels: Labels, settings: Settings) -> Iterator[JudgeCalibration]:
    """The judge prefers the answer that it scored higher."""
    (baseline, a), (candidate, b) = sides.items()
    pairs = [pair for pair in pair_cases(a, b).pairs if pair[0].case.id not in labels.left_out]
    for judge, metric in _shared([a, b], labels, settings):
        old, new = (_scores(run, judge, metric, False)[1] for run in (a, b))
        rows = [
            _row(second, (x, y), 0.5 if old[x] == new[y] else float(new[y] > old[x]), labels, first.answer)
            for first, second in pairs
            if (x := first.case.id) in old and (y := second.case.id) in new
        ]
        if any(row.ratings for row in rows):
            subject = Subject(candidate, baseline, judge, metric, PREFERENCE)
            yield calibrate_judge(subject, rows, labels, settings.threshold)


def _differences(
    sides: Mapping[str, Run], first: Labels, second: Labels, settings: Settings
) -> Iterator[CorrectedDifference]:
    (baseline, a), (candidate, b) = sides.items()
    pairs = [(x.case.id, y.case.id) for x, y in pair_cases(a, b).pairs]
    for judge, metric in _shared([a, b], first, settings):
        (kind, scores_a), (_, scores_b) = (_scores(run, judge, metric, first.yes_no) for run in (a, b))
        old, new = _rows(a, scores_a, first), _rows(b, scores_b, second)
        if scored := [(old[x].point, new[y].point) for x, y in pairs if x in old and y in new]:
            yield CorrectedDifference(
                a=baseline,
                b=candidate,
                judge=judge,
                metric=metric,
                labels=first.name,
                score=kind,
                difference=correct_difference([x for x, _ in scored], [y for _, y in scored], first.vouched),
            )


def _direction(labels: Labels, found: Sequence[JudgeCalibration], settings: Settings) -> Iterator[str]:
    turned = set(map(spelling, settings.invert))
    remedies = {
        name: f"{'leave out' if spelling(name) in turned else 'add'} --invert {quote(name)}"
        for name in labels.inverted
    }
    for name in filter(labels.inverted.get, labels.inverted):
        yield (
            f"'{name}' is read as inverted: a yes or a high label there is a bad answer. "
            f"If it means a good one, {remedies[name]}."
        )
    for each in found:
        if each.auroc and (each.auroc.high < 0.5 or each.auroc.value <= BACKWARDS):
            yield (
                f"The AUROC of {each.metric} by {each.judge} is {each.auroc.value:.2f}, well below 0.5, so "
                f"'{labels.name}' may be the wrong way round. If it is, {' and '.join(remedies.values())}."
            )


def _unused(sides: Mapping[str, Run], labels: Labels, found: Sequence[JudgeCalibration]) -> list[str]:
    subject = f"labelled for '{labels.name}' in {listing(list(sides))}"
    if labels.inapplicable and not labels.values:
        return [f"Raters said of every case {subject} that it does not apply."]
    if not found:
        by = "one judge" if len(sides) == 2 else "a judge"
        return [
            f"No case {subject} has a score of {labels.metric or 'any metric'} from {by}: "
            "choose another --metric, or score it with `judged rejudge`."
        ]
    notes = [
        f"Left out of {each.metric} by {each.judge} for want of a score: {count(unscored)} {subject}."
        for each in found
        if (unscored := len(labels.values) - each.n)
    ]
    if waived := labels.inapplicable - labels.values.keys():
        notes.append(
            f"Raters said that '{labels.name}' does not apply to {count(len(waived))} "
            f"in {listing(list(sides))}: those count as skipped."
        )
    if labels.left_out:
        notes.append(f"The figures leave out {count(len(labels.left_out))} that the page could not draw.")
    return notes
