"""A judge's figure, corrected by people's labels when those are random and enough."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from judged.people.calibration.labels import MOST_SKIPPED
from judged.people.calibration.records import Correction
from judged.people.rating.summary import stretched
from judged.stats.intervals import Interval, mean_interval
from judged.stats.ppi import Corrected, corrected_mean
from judged.text.wording import count

LEAST_LABELS = 30
UNLIKE = 0.001
"""The p-value below which labelled and unlabelled scores are too unlike for the labels to be random."""


@dataclass(frozen=True, slots=True)
class Point:
    score: float
    label: float | None
    drawn: bool | None
    """Whether it is in the random sample; None when nothing says how the labels were chosen."""
    group: Hashable


def correct(points: Sequence[Point], vouched: bool) -> Correction:
    missing = sum(point.label is None for point in points)
    # With all or nearly all labelled, it no longer matters how they were chosen.
    census = not missing or (missing <= MOST_SKIPPED * len(points) and len(points) - missing >= LEAST_LABELS)
    sample = [census or bool(point.drawn) for point in points]
    labels = [point.label if drawn else None for point, drawn in zip(points, sample, strict=True)]
    known = [(label, point.group) for point, label in zip(points, labels, strict=True) if label is not None]
    refusal = "" if census else _refusal(points, len(known), vouched)
    correction = Correction(
        raw=fmean(point.score for point in points),
        corrected=None,
        labels_alone=None,
        weight=None,
        n=len(points),
        labelled=len(points) - missing,
        note=refusal,
    )
    if refusal:
        return correction

    estimate, note = _estimate(points, labels), ""
    mean = estimate.mean
    if skipped := sum(sample) - len(known):
        worst, best = (
            _estimate(
                points, [end if drawn and x is None else x for x, drawn in zip(labels, sample, strict=True)]
            )
            for end in (0.0, 1.0)
        )
        mean = replace(mean, low=min(mean.low, worst.mean.low), high=max(mean.high, best.mean.high))
        note = f"The interval allows for any label on the {count(skipped)} that people skipped."
    elif census:
        note = "Every scored case has a label, so this is people's own figure."
    alone = mean_interval([label for label, _ in known], [group for _, group in known])
    return replace(
        correction, corrected=mean, labels_alone=alone, weight=estimate.weight, labelled=len(known), note=note
    )


def correct_difference(a: Sequence[Point], b: Sequence[Point], vouched: bool) -> Correction:
    """B minus A over paired cases. A case is labelled when both of its answers are."""

    def signed(interval: Interval | None) -> Interval | None:
        return interval and stretched(interval, (-1, 1))

    halved = [
        Point(
            (1 + second.score - first.score) / 2,
            None if first.label is None or second.label is None else (1 + second.label - first.label) / 2,
            first.drawn and second.drawn,
            first.group,
        )
        for first, second in zip(a, b, strict=True)
    ]
    found = correct(halved, vouched)
    return replace(
        found,
        raw=2 * found.raw - 1,
        corrected=signed(found.corrected),
        labels_alone=signed(found.labels_alone),
    )


def _estimate(points: Sequence[Point], labels: Sequence[float | None]) -> Corrected:
    groups = [point.group for point in points]
    if None in labels:
        return corrected_mean([point.score for point in points], labels, groups)
    return Corrected(mean_interval([label or 0.0 for label in labels], groups), 0.0)


def _refusal(points: Sequence[Point], random_labels: int, vouched: bool) -> str:
    labelled = sum(point.label is not None for point in points)
    if labelled < LEAST_LABELS:
        return (
            f"It needs {LEAST_LABELS} randomly chosen labels or more, and {labelled} of the "
            f"{count(len(points), 'scored case')} have one."
        )
    if points[0].drawn is None:
        return (
            f"Only {labelled} of the {count(len(points), 'scored case')} have a label, and the "
            "correction holds only if those were chosen at random. If they were, add --random."
        )
    if random_labels < LEAST_LABELS:
        return (
            f"Raters skipped so many items that only {random_labels} labels count as randomly chosen, "
            f"and it needs {LEAST_LABELS}. Have the skipped ones rated."
        )
    if vouched and _unlike(points):
        return (
            "The labels do not look randomly chosen: the judge scores the labelled cases unlike the rest "
            f"(p < {UNLIKE}). Draw a sample with `judged rate`."
        )
    return ""


def _unlike(points: Sequence[Point]) -> bool:
    from scipy.stats import ks_2samp

    labelled = [point.score for point in points if point.label is not None]
    rest = [point.score for point in points if point.label is None]
    return len(rest) > 1 and bool(ks_2samp(labelled, rest, method="asymp").pvalue < UNLIKE)
