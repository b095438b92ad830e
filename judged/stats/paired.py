"""Intervals and tests for paired differences between scores that lie from 0 to 1.

Scores are skewed: most differences are 0 and a few are near -1. A small sample often holds none of the few,
and a plain t interval is then far too narrow. So every sample gets two more differences, -1 and +1, as in
Bonett and Price's interval for paired proportions. benchmarks/comparison_simulation.py checks the coverage.

The last axis of an array holds the cases. Any axes before it are separate samples.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, stdtrit

Floats = NDArray[np.float64]
Outcome = Literal["better", "no_worse", "worse", "inconclusive"]

_GROWTH = np.geomspace(1.02, 10_000, 500)
"""The multiples of a suite's size at which `cases_to_settle` looks."""


@dataclass(frozen=True, slots=True)
class Differences:
    """A sample, reduced to what its interval needs."""

    mean: Floats
    variance: Floats
    """Of one independent unit, so that the mean's variance is `variance / units`."""
    units: Floats
    """The number of cases, or Kish's effective number of clusters."""

    @classmethod
    def of(cls, differences: ArrayLike, clusters: ArrayLike | None = None) -> "Differences":
        """`clusters` gives each case a label. Cases with one label may rise and fall together."""
        values = np.asarray(differences, dtype=float)
        count = values.shape[-1]
        if count == 0:
            return cls(*np.zeros((3, *values.shape[:-1])))
        labels = np.arange(count) if clusters is None else np.asarray(clusters)
        order = np.argsort(labels, kind="stable")
        _, starts, sizes = np.unique(labels[order], return_index=True, return_counts=True)
        mean = values.mean(axis=-1)
        units = np.asarray(count**2 / np.square(sizes).sum())
        if len(sizes) == 1:
            return cls(mean, np.zeros_like(mean), units)
        residuals = np.add.reduceat(values[..., order] - mean[..., None], starts, axis=-1)
        # Bell and McCaffrey's correction: a large cluster pulls the mean to itself and hides its residual.
        return cls(mean, units * (residuals**2 / (count * (count - sizes))).sum(axis=-1), units)

    def bounds(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """The t interval of the sample with one more unit at -1 and one at +1."""
        padded = self.units + 2
        centre = self.mean * self.units / padded
        squares = (self.units - 1) * self.variance + self.units * self.mean**2 + 2 - padded * centre**2
        half = stdtrit(padded - 1, (1 + level) / 2) * np.sqrt(squares / (padded * (padded - 1)))
        return np.maximum(centre - half, -1), np.minimum(centre + half, 1)


def guarded_bounds(paired: Differences, guarded: Differences, level: float) -> tuple[Floats, Floats]:
    """The interval of `paired`, reaching as low as that of `guarded`, which also holds the lost cases."""
    low, high = paired.bounds(level)
    return np.minimum(low, guarded.bounds(level)[0]), high


def corrected_level(intervals: int) -> float:
    """The level at which so many intervals all hold together 95% of the time (Bonferroni)."""
    return 1 - 0.05 / max(intervals, 1)


def outcomes(low: Floats, high: Floats, margin: float) -> NDArray[np.str_]:
    return np.select([low > 0, low > -margin, high < 0], ["better", "no_worse", "worse"], "inconclusive")


def cases_to_settle(
    cases: int, paired: Differences, guarded: Differences, level: float, margin: float
) -> int | None:
    """About how many cases like these would give an outcome. None when more of the same would not."""
    grown = [replace(sample, units=sample.units * _GROWTH) for sample in (paired, guarded)]
    settled = outcomes(*guarded_bounds(grown[0], grown[1], level), margin) != "inconclusive"
    if not settled.any():
        return None
    needed = cases * _GROWTH[settled.argmax()]
    step = 10 ** max(int(np.log10(needed)) - 1, 0)
    return int(np.ceil(needed / step) * step)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value. On the discordant pairs of a 2×2 table, this is McNemar's exact test."""
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def sign_flip_test(differences: ArrayLike) -> float:
    """The exact two-sided p-value of a sum of whole differences, one for each independent unit.

    If the two sides are alike, each difference was as likely to have the other sign. A unit's counts may
    hang together in any way. With differences of 1 and -1 this is the sign test.
    """
    values = np.asarray(differences, dtype=np.int64)
    sizes, units = np.unique(np.abs(values[values != 0]), return_counts=True)
    total = int(sizes @ units)
    # The chances of each sum of the positive differences: a convolution, made as a product of spectra.
    length = 1 << total.bit_length()
    angles = -2j * np.pi * np.fft.rfftfreq(length)
    spectrum = np.ones_like(angles)
    for size, times in zip(sizes, units, strict=True):
        spectrum *= ((1 + np.exp(angles * size)) / 2) ** times
    smaller = (total - abs(int(values.sum()))) // 2
    tail = np.fft.irfft(spectrum, length)[: smaller + 1].sum() if total else 1
    return float(np.clip(2 * tail, 0, 1))


def win_rate(
    points: ArrayLike, clusters: ArrayLike | None = None, level: float = 0.95
) -> tuple[float, float, float]:
    """The rate and its bounds, from 1 for each win, 0.5 for each tie and 0 for each loss."""
    sample = Differences.of(2 * np.asarray(points, dtype=float) - 1, clusters)
    low, high = sample.bounds(level)
    return float(sample.mean + 1) / 2, float(low + 1) / 2, float(high + 1) / 2
