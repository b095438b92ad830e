"""95% intervals for a rate and for a mean of scores."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float
    n: int


def wilson(successes: int, n: int) -> Interval:
    return Interval(successes / n, *_wilson_ends(successes, n), n)


def _wilson_ends(successes: float, n: float) -> tuple[float, float]:
    rate = successes / n
    centre = (successes + Z**2 / 2) / (n + Z**2)
    half = Z * math.sqrt(n * rate * (1 - rate) + Z**2 / 4) / (n + Z**2)
    return centre - half if successes else 0.0, centre + half if successes < n else 1.0


def rate_interval(shares: Sequence[float], groups: Sequence[Hashable]) -> Interval:
    """For cases that each pass a share of the time. Where all shares are 0 or 1, it is `wilson`.

    Shares in between vary less than passes and failures do, and so count as more observations. One group is
    added to both variances, so that a few shares that happen to agree do not count as many.
    """
    n = len(shares)
    rate = math.fsum(shares) / n
    sums = _sums(shares, groups)
    count = n**2 / math.fsum(size**2 for _, size in sums)
    spread = math.fsum((part - rate * size) ** 2 for part, size in sums) * (count / n) ** 2
    worth = count * (count * rate * (1 - rate) + 1) / (spread + 1)
    return Interval(rate, *_wilson_ends(rate * worth, worth), n)


def mean_interval(values: Sequence[float], groups: Sequence[Hashable] | None = None) -> Interval:
    """For scores from 0 to 1, of which those in one group count as one observation.

    Scores pile up at 1, so a small sample often holds no low one and a plain t interval would be a point.
    Each end is therefore taken with one more group added at that end of the scale.
    """
    n = len(values)
    mean = math.fsum(values) / n
    sums = _sums(values, groups or range(n))
    size = n / len(sums)
    low, high = _bound([*sums, (0.0, size)], -1), _bound([*sums, (size, size)], 1)
    return Interval(mean, max(0.0, min(low, mean)), min(1.0, max(high, mean)), n)


def _sums(values: Sequence[float], groups: Sequence[Hashable]) -> list[tuple[float, float]]:
    """Each group's sum and size."""
    clusters: dict[Hashable, list[float]] = defaultdict(list)
    for group, value in zip(groups, values, strict=True):
        clusters[group].append(value)
    return [(math.fsum(cluster), float(len(cluster))) for cluster in clusters.values()]


def _bound(clusters: Sequence[tuple[float, float]], side: int) -> float:
    from scipy.special import stdtrit

    count, total = len(clusters), math.fsum(size for _, size in clusters)
    mean = math.fsum(part for part, _ in clusters) / total
    spread = math.fsum((part - mean * size) ** 2 for part, size in clusters) * count / (count - 1)
    return mean + side * float(stdtrit(count - 1, 0.975)) * math.sqrt(spread) / total
