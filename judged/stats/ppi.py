"""The mean that people would give, from a judge's scores and a random sample of their labels.

This is PPI++ (Angelopoulos, Duchi and Zrnic, 2023) with another interval. Labels pile up at one end of the
scale, a sample of 50 often misses the few at the other, and the normal interval is then too narrow.
benchmarks/ppi_coverage.py measures both.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from judged.stats.intervals import Interval, mean_interval


@dataclass(frozen=True, slots=True)
class Corrected:
    mean: Interval
    weight: float
    """How far the judge was relied on, from 0 (the labels alone) to 1: the paper's lambda."""


def corrected_mean(
    scores: Sequence[float], labels: Sequence[float | None], groups: Sequence[Hashable] | None = None
) -> Corrected:
    """Scores and labels lie from 0 to 1. Two answers or more have a label, and one or more has None."""
    judged, people = np.asarray(scores, dtype=float), np.asarray(labels, dtype=float)
    known = ~np.isnan(people)
    weight = _weight(judged, people, known)

    def interval(values: np.ndarray, rows: np.ndarray) -> Interval:
        return mean_interval(values[rows].tolist(), groups and list(compress(groups, rows)))

    rest = interval(judged, ~known)
    # Each label, less what the judge says is special about its answer. `mean_interval` adds one more at
    # each end of the scale, which here is an answer whose fault, or merit, the judge did not see.
    adjusted = interval(people - weight * (judged - rest.value), known)
    value = adjusted.value
    low = value - math.hypot(value - adjusted.low, weight * (rest.value - rest.low))
    high = value + math.hypot(adjusted.high - value, weight * (rest.high - rest.value))
    value, low, high = np.clip([value, low, high], 0, 1).tolist()
    return Corrected(Interval(value, low, high, adjusted.n), weight)


def _weight(judged: np.ndarray, people: np.ndarray, known: np.ndarray) -> float:
    if np.ptp(judged) == 0:
        return 0.0
    covariance = np.cov(judged[known], people[known], bias=True)[0, 1]
    return float(np.clip(covariance * np.mean(~known) / judged.var(ddof=1), 0, 1))
