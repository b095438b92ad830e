"""A finished calibration: calibration.json. Scores and labels lie from 0 to 1, and a difference is B minus A.

Runs keep this file, so a new field needs a default.
"""

from dataclasses import dataclass
from typing import Literal

from judged.judges.local.thresholds import Thresholds
from judged.people.rating.records import FORMAT, Scale
from judged.people.rating.summary import RaterAgreement
from judged.records.usage import Usage
from judged.stats.classification import Accuracy
from judged.stats.intervals import Interval


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    raw: float
    """The judge's own figure over all `n`."""
    corrected: Interval | None
    labels_alone: Interval | None
    weight: float | None
    """How far the correction relies on the judge, from 0 to 1."""
    n: int
    labelled: int
    note: str
    """Why there is no correction, or what to know about it."""


@dataclass(frozen=True, slots=True)
class Bin:
    """Answers with a like score."""

    score: float
    people: Interval


@dataclass(frozen=True, slots=True)
class LengthBand:
    shortest: int
    longest: int
    """In words. For choices: B's answer less A's."""
    gap: Interval
    """The judge's score less people's."""


@dataclass(frozen=True, slots=True)
class Disagreement:
    case: str
    score: float
    people: float
    question: str
    answer: str


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeCalibration:
    run: str
    against: str | None
    """For choices, the run that `run` was set against. People's yes is then that `run` is better."""
    judge: str
    metric: str
    labels: str
    """The criterion, or the columns."""
    score: str
    """What stands for the judge: `value`, `1 - risk` or `preference`."""
    run_mean: float | None
    """The mean `value`, where `score` is `1 - risk`."""
    n: int
    yes: int
    no: int
    """The rest of `n` lie in the very middle of the scale."""
    threshold: float
    accuracy: Accuracy | None
    """None, like `auroc`, unless there is both a yes and a no."""
    auroc: Interval | None
    correlation: Interval | None
    """Spearman's, between scores and labels."""
    best_threshold: float | None
    cross_validated: Accuracy | None
    people: RaterAgreement | None
    people_accuracy: Accuracy | None
    """Each rater, held against the others as the judge is against all."""
    reliability: tuple[Bin, ...]
    calibration_error: float
    """The mean distance between score and people over the bins."""
    lengths: tuple[LengthBand, ...]
    length_bias: Interval | None
    """Spearman's, between length and the judge's score less people's."""
    disagreements: tuple[Disagreement, ...]
    mean: Correction
    """The run's mean or, for choices, its win rate."""
    scale: Scale | None = None
    """What the labels were given on, before they were moved onto 0 to 1."""
    yes_no: bool = False
    inverted: bool = False
    """A high label was a bad answer. `yes`, like every figure here, speaks of good ones."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectedDifference:
    a: str
    b: str
    judge: str
    metric: str
    labels: str
    score: str
    difference: Correction


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    format: int = FORMAT
    runs: dict[str, str]
    """Each run's id, by its name."""
    pages: tuple[str, ...]
    """The rating pages that the labels come from, if they do."""
    judges: tuple[JudgeCalibration, ...]
    differences: tuple[CorrectedDifference, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Gain:
    """In balanced accuracy, on answers that the change was not learnt from."""

    metric: str
    change: Literal["thresholds", "examples"]
    before: Interval
    after: Interval
    gain: Interval
    kept: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Saving:
    """What --save tried and wrote."""

    file: str
    saved: bool
    judge: str
    gains: tuple[Gain, ...]
    thresholds: Thresholds | None
    """None where they stay as they are by default."""
    answers: int
    doubtful: tuple[int, int]
    """Of those, how many a cascade sends to its LLM by default, and how many with these thresholds."""
    examples: tuple[str, ...]
    """The ids of their cases."""
    usage: Usage | None
    """None unless the LLM was asked."""
    notes: tuple[str, ...]
