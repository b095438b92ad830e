"""How scores vary: between a judge's repeats, a target's trials, and cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from judged.stats.intervals import Interval, wilson

Repeats = Sequence[float]


@dataclass(frozen=True, slots=True)
class Split:
    """Variances. A part that was not measured is None, and lies within the part before it."""

    case: float | None
    target: float | None
    judge: float | None


def repeat_deviation(answers: Sequence[Repeats]) -> Interval | None:
    """The standard deviation between repeats of one answer; None when no answer was repeated."""
    from scipy.special import chdtri

    variances = [_variance(repeats) for repeats in answers if len(repeats) > 1]
    n = len(variances)
    if not n:
        return None
    mean = _mean(variances)
    if not mean:
        # No repeat differed, which bounds the share of answers that would, each by the whole scale at worst.
        return Interval(0.0, 0.0, math.sqrt(wilson(0, n).high / 2), n)
    freedom = float(sum(len(repeats) - 1 for repeats in answers if repeats))
    # A judge is steady on most answers and flips on a few, which tells less than normal noise would.
    if n > 1 and (spread := _variance(variances)):
        freedom = min(freedom, 2 * n * mean**2 / spread)
    low, high = (math.sqrt(mean * freedom / float(chdtri(freedom, tail))) for tail in (0.025, 0.975))
    return Interval(math.sqrt(mean), low, min(high, 1.0), n)


def split_variance(cases: Sequence[Sequence[Repeats]], deterministic: bool = False) -> Split:
    """The method of moments for repeats within trials within cases. Counts may be unequal."""
    repeated = [_variance(repeats) for trials in cases for repeats in trials if len(repeats) > 1]
    judge = 0.0 if deterministic else _mean(repeated) if repeated else None
    means = [[_mean(repeats) for repeats in trials] for trials in cases]
    from_judge = [(judge or 0) * _mean([1 / len(repeats) for repeats in trials]) for trials in cases]
    tried = [
        _variance(trials) - noise for trials, noise in zip(means, from_judge, strict=True) if len(trials) > 1
    ]
    target = max(0.0, _mean(tried)) if tried else None
    if len(cases) < 2:
        return Split(None, target, judge)
    within = _mean(
        [((target or 0) + noise) / len(trials) for trials, noise in zip(means, from_judge, strict=True)]
    )
    return Split(max(0.0, _variance([_mean(trials) for trials in means]) - within), target, judge)


def interval_alpha(units: Sequence[Repeats]) -> float | None:
    """Krippendorff's alpha on an interval scale, in linear time; None when nothing varies to agree on."""
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    if len(units) < 2 or not (expected := _variance(values)):
        return None
    return 1 - math.fsum(len(unit) * _variance(unit) for unit in units) / len(values) / expected


def _mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def _variance(values: Sequence[float]) -> float:
    if min(values) == max(values):
        return 0.0
    mean = _mean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
