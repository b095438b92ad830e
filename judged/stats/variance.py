"""How scores vary: between a judge's repeats, a target's trials, and cases."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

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
    mean = fmean(variances)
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
    judge = 0.0 if deterministic else fmean(repeated) if repeated else None
    means = [[fmean(repeats) for repeats in trials] for trials in cases]
    from_judge = [(judge or 0) * fmean([1 / len(repeats) for repeats in trials]) for trials in cases]
    tried = [
        _variance(trials) - noise for trials, noise in zip(means, from_judge, strict=True) if len(trials) > 1
    ]
    target = max(0.0, fmean(tried)) if tried else None
    if len(cases) < 2:
        return Split(None, target, judge)
    within = fmean(
        [((target or 0) + noise) / len(trials) for trials, noise in zip(means, from_judge, strict=True)]
    )
    return Split(max(0.0, _variance([fmean(trials) for trials in means]) - within), target, judge)


def interval_alpha(units: Sequence[Repeats]) -> float | None:
    """On an interval scale, in linear time."""
    return krippendorff(units, _variance)


def krippendorff(units: Sequence[Repeats], spread: Callable[[Repeats], float]) -> float | None:
    """Krippendorff's alpha; None when nothing varies to agree on."""
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    if len(units) < 2 or not (expected := spread(values)):
        return None
    return 1 - math.fsum(len(unit) * spread(unit) for unit in units) / len(values) / expected


def _variance(values: Sequence[float]) -> float:
    if min(values) == max(values):
        return 0.0
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
