"""One judge's scores on one metric, held against people's labels."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean

from judged.people.calibration.correction import Point, correct
from judged.people.calibration.labels import Labels
from judged.people.calibration.records import Bin, Disagreement, JudgeCalibration, LengthBand
from judged.people.rating.summary import rater_agreement, stretched
from judged.records.verdicts import CaseResult
from judged.stats import classification
from judged.stats.classification import Accuracy
from judged.stats.intervals import mean_interval
from judged.text.wording import cut

DISAGREEMENTS = 10
QUOTED = 300
"""The most characters of a question or an answer that are kept."""


@dataclass(frozen=True, slots=True)
class Row:
    """A scored answer, or a scored pair of answers."""

    result: CaseResult
    point: Point
    ratings: tuple[float, ...]
    words: int

    @property
    def people(self) -> float:
        return self.point.label or 0.0

    @property
    def gap(self) -> float:
        return self.point.score - self.people


@dataclass(frozen=True, slots=True)
class Subject:
    run: str
    against: str | None
    judge: str
    metric: str
    score: str
    run_mean: float | None = None


def calibrate_judge(
    subject: Subject, rows: Sequence[Row], labels: Labels, threshold: float
) -> JudgeCalibration:
    """At least one row has a label."""
    rated = [row for row in rows if row.ratings]
    decided = [row for row in rated if is_decided(row.people)]
    truth, scores = [row.people > 0.5 for row in decided], [row.point.score for row in decided]
    groups = [row.point.group for row in decided]
    both = len(set(truth)) == 2
    tunable = min(sum(truth), len(truth) - sum(truth)) >= classification.FOLDS and not subject.against
    bins = _reliability(rated)
    return JudgeCalibration(
        **asdict(subject),
        labels=labels.name,
        n=len(rated),
        yes=sum(truth),
        no=len(truth) - sum(truth),
        threshold=threshold,
        accuracy=classification.accuracy(truth, [s >= threshold for s in scores], groups) if both else None,
        auroc=classification.auroc(truth, scores, groups) if both else None,
        correlation=classification.rank_correlation(
            [r.point.score for r in rated], [r.people for r in rated]
        ),
        best_threshold=classification.best_threshold(truth, scores) if tunable else None,
        cross_validated=classification.cross_validated(truth, scores, groups) if tunable else None,
        people=rater_agreement([row.ratings for row in rated], "pairs" if subject.against else "scale"),
        people_accuracy=_people_accuracy(rated),
        reliability=bins,
        calibration_error=sum(abs(each.score - each.people.value) * each.people.n for each in bins)
        / len(rated),
        lengths=_lengths(rated),
        length_bias=classification.rank_correlation([r.words for r in rated], [r.gap for r in rated]),
        disagreements=_disagreements(rated),
        mean=correct([row.point for row in rows], labels.vouched),
        scale=labels.scale,
        yes_no=labels.yes_no,
        inverted=any(labels.inverted.values()),
    )


def is_decided(label: float) -> bool:
    return abs(label - 0.5) > 1e-9


def _people_accuracy(rows: Sequence[Row]) -> Accuracy | None:
    held = [
        (others > 0.5, rating >= 0.5, row.point.group)
        for row in rows
        if len(row.ratings) > 1
        for rating in row.ratings
        if is_decided(others := (sum(row.ratings) - rating) / (len(row.ratings) - 1))
    ]
    if len({truth for truth, _, _ in held}) < 2:
        return None
    return classification.accuracy(*zip(*held, strict=True))


def _reliability(rows: Sequence[Row]) -> tuple[Bin, ...]:
    count = 10 if len(rows) >= 200 else 5
    bins = defaultdict(list)
    for row in rows:
        bins[min(int(row.point.score * count + 1e-9), count - 1)].append(row)
    return tuple(
        Bin(
            fmean(row.point.score for row in each),
            mean_interval([row.people for row in each], [row.point.group for row in each]),
        )
        for _, each in sorted(bins.items())
    )


def _lengths(rows: Sequence[Row]) -> tuple[LengthBand, ...]:
    """About a third of the answers each. Answers of one length stay together."""
    words = sorted(row.words for row in rows)
    cuts = [words[len(words) * third // 3] for third in (1, 2)]
    bands = defaultdict(list)
    for row in rows:
        bands[sum(row.words >= cut for cut in cuts)].append(row)
    return tuple(
        LengthBand(
            min(row.words for row in band),
            max(row.words for row in band),
            stretched(
                mean_interval([(1 + row.gap) / 2 for row in band], [r.point.group for r in band]), (-1, 1)
            ),
        )
        for _, band in sorted(bands.items())
    )


def _disagreements(rows: Sequence[Row]) -> tuple[Disagreement, ...]:
    return tuple(
        Disagreement(
            row.result.case.id,
            row.point.score,
            row.people,
            cut(row.result.case.question, QUOTED),
            cut(row.result.answer, QUOTED),
        )
        for row in heapq.nlargest(DISAGREEMENTS, rows, key=lambda row: abs(row.gap))
        if abs(row.gap) > 1e-9
    )
