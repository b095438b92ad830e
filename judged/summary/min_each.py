"""A minimum that the user asked of every case's score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from judged.records.scores import Score, Scored, Unscored
from judged.records.verdicts import CaseResult
from judged.summary.case_scores import CaseScore
from judged.text.refusals import refuses

ROUNDING = 1e-12


@dataclass(frozen=True)
class EachCondition:
    metric: str
    judge: str | None
    minimum: float
    shown: float | None = None
    """The lowest score; None when nothing was scored."""
    below: dict[str, float] = field(default_factory=dict)
    """By case id, the lowest first."""
    unscored: dict[str, str] = field(default_factory=dict)
    """By case id, why it is not known to reach the minimum."""
    abstained: tuple[str, ...] = ()
    """Cases that declined or claimed nothing, and so have no score to hold against it."""
    each: bool = True
    """Tells it from a minimum on the mean in --json."""

    @property
    def held(self) -> bool:
        return self.shown is not None and not self.below and not self.unscored


def each_condition(
    metric: str,
    judge: str | None,
    minimum: float,
    scores: Mapping[str, CaseScore],
    results: Sequence[CaseResult],
) -> EachCondition:
    below, unscored, abstained = {}, {}, []
    for result in results:
        case, score = result.case.id, scores[result.case.id]
        if score.value is not None and score.value < minimum - ROUNDING:
            below[case] = score.value
        elif score.cause in ("failed_gates", "not_applicable"):
            continue
        elif gaps := _gaps(score, result, judged=judge is not None):
            # As with --min, what is missing counts as 0.
            means = [fmean(values) for trial in score.trials if (values := _values(trial))]
            if sum(means) / (len(means) + len(gaps)) < minimum - ROUNDING or not means:
                unscored[case] = gaps[0]
        elif score.value is None:
            abstained.append(case)
    lowest = min((score.value for score in scores.values() if score.value is not None), default=None)
    ordered = dict(sorted(below.items(), key=lambda each: each[1]))
    return EachCondition(metric, judge, minimum, lowest, ordered, unscored, tuple(abstained))


def _gaps(score: CaseScore, result: CaseResult, judged: bool) -> list[str]:
    """A reason for each trial that should have a score and has none."""
    lacking = [
        trial[0]
        for trial in score.trials
        if isinstance(trial[0], Unscored) and all(each.state in ("error", "skipped") for each in trial)
    ]
    passed = [trial for trial in result.trials if trial.passed]
    # A refusal has no claim that needs the evidence or the reference that it lacks.
    if lacking and judged and all(refuses(trial.turns[-1].reply, result.case.turns) for trial in passed):
        lacking = [each for each in lacking if each.state == "error"]
    not_judged = len(passed) - len(score.trials) if judged else 0
    return [f"{each.state}: {each.reason}" for each in lacking] + ["error: not judged yet"] * not_judged


def _values(trial: Sequence[Score]) -> list[float]:
    return [each.value for each in trial if isinstance(each, Scored)]
