"""How far raters agree. A unit holds the ratings of one thing, one from each rater who saw it."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import pvariance

from judged.stats.intervals import Interval
from judged.stats.variance import krippendorff

Units = Sequence[Sequence[float]]

BLOCKS = 20


def nominal_alpha(units: Units) -> float | None:
    """Where any two unequal ratings differ alike."""
    return krippendorff(units, lambda ratings: 1 - equal_share(ratings))


def equal_share(ratings: Sequence[float]) -> float:
    """Of all pairs of these ratings, the share that are equal."""
    return sum(math.comb(count, 2) for count in Counter(ratings).values()) / math.comb(len(ratings), 2)


def alpha_interval(alpha: Callable[[Units], float | None], units: Units) -> Interval | None:
    """The alpha with a 95% jackknife interval, which leaves out a twentieth of the units at a time."""
    from scipy.special import stdtrit

    shared = [unit for unit in units if len(unit) > 1]
    value = alpha(shared)
    if value is None:
        return None
    random.Random(0).shuffle(shared)
    blocks = min(BLOCKS, len(shared))
    without = [alpha([u for i, u in enumerate(shared) if i % blocks != block]) for block in range(blocks)]
    defined = [each for each in without if each is not None]
    if len(defined) < blocks:
        return Interval(value, -1.0, 1.0, len(shared))
    half = float(stdtrit(blocks - 1, 0.975)) * math.sqrt((blocks - 1) * pvariance(defined))
    # Raters who never differed leave no spread, though up to 3 in n units may differ (the rule of three).
    half = max(half, 3 / len(shared))
    return Interval(value, max(value - half, -1.0), min(value + half, 1.0), len(shared))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values adjusted for having made all these tests."""
    adjusted, least = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = least = max(least, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
