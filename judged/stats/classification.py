"""How well scores tell people's yes from their no, with 95% intervals.

`truth` holds both classes, and a higher score speaks for True. Answers in one group count as one observation.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judged.stats.intervals import Interval, Z

Groups = Sequence[Hashable] | None

DRAWS = 4000
FOLDS = 5


@dataclass(frozen=True, slots=True)
class Accuracy:
    balanced_accuracy: Interval
    kappa: Interval
    sensitivity: Interval
    """Of people's yes, the share that the judge also calls yes."""
    specificity: Interval
    """Of people's no, the share that the judge also calls no."""


def accuracy(truth: ArrayLike, said: ArrayLike, groups: Groups = None) -> Accuracy:
    """The intervals are a Bayesian bootstrap of the groups.

    Each cell of the 2×2 table gets half an answer more (Jeffreys), so a faultless sample still shows doubt.
    """
    cell = 2 * np.asarray(truth, dtype=int) + np.asarray(said, dtype=int)
    table, drawn = _bootstrap(cell, 4, groups)
    lows, highs = np.quantile(_rates(drawn), [0.025, 0.975], axis=1)
    yes = int((cell >= 2).sum())
    sizes = (len(cell), len(cell), yes, len(cell) - yes)
    return Accuracy(
        *(
            Interval(float(value), float(min(low, value)), float(max(high, value)), n)
            for value, low, high, n in zip(_rates(table), lows, highs, sizes, strict=True)
        )
    )


def gain(truth: ArrayLike, before: ArrayLike, after: ArrayLike, groups: Groups = None) -> Interval:
    """In balanced accuracy, of one judge's calls over another's on the same answers."""
    cell = np.array([4, 2, 1]) @ np.asarray([truth, before, after], dtype=int)

    def difference(tables: NDArray[np.float64]) -> NDArray[np.float64]:
        cube = tables.reshape(2, 2, 2, -1)
        new, old = (_rates(cube.sum(axis=other).reshape(4, -1))[0] for other in (1, 2))
        return np.asarray(new - old)

    [value], drawn = map(difference, _bootstrap(cell, 8, groups))
    low, high = np.quantile(drawn, [0.025, 0.975])
    return Interval(float(value), float(min(low, value)), float(max(high, value)), len(cell))


def _bootstrap(
    cell: NDArray[np.int_], cells: int, groups: Groups
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The count of each cell, and a column of counts for each draw."""
    cluster = _clusters(groups, len(cell))
    tables = np.zeros((cluster.max() + 1, cells))
    np.add.at(tables, (cluster, cell), 1)
    # The weights of groups with the same table add up to one gamma draw, however many there are.
    kinds, counts = np.unique(tables, axis=0, return_counts=True)
    random = np.random.default_rng(0)
    drawn = random.gamma(counts, size=(DRAWS, len(counts))) @ kinds + random.gamma(0.5, size=(DRAWS, cells))
    return tables.sum(axis=0), drawn.T


def _rates(table: NDArray[np.float64]) -> NDArray[np.float64]:
    true_no, false_yes, false_no, true_yes = table
    yes, no = true_yes + false_no, true_no + false_yes
    chance_errors = (true_yes + false_yes) * no + (true_no + false_no) * yes
    kappa = 2 * (true_yes * true_no - false_yes * false_no) / chance_errors
    return np.array([(true_yes / yes + true_no / no) / 2, kappa, true_yes / yes, true_no / no])


def auroc(truth: ArrayLike, scores: ArrayLike, groups: Groups = None) -> Interval:
    """The chance that a yes outscores a no, where a tie counts half.

    The interval is Newcombe's score interval, which keeps a width at 1. It is widened where DeLong's
    variance, summed by group, exceeds the one that it assumes or the one without groups.
    """
    is_yes, values = np.asarray(truth, dtype=bool), np.asarray(scores, dtype=float)
    yes, no = values[is_yes], values[~is_yes]
    beats, beaten = _share_below(yes, no), 1 - _share_below(no, yes)
    area = float(beats.mean())
    influence = np.empty(len(values))
    influence[is_yes], influence[~is_yes] = (beats - area) / len(yes), (beaten - area) / len(no)
    measured = np.square(np.bincount(_clusters(groups, len(values)), influence)).sum()

    def assumed(at: NDArray[np.float64]) -> NDArray[np.float64]:
        shape = (1 - at) / (2 - at) + at / (1 + at)
        return at * (1 - at) * (1 + (len(values) / 2 - 1) * shape) / (len(yes) * len(no))

    least = min(float(assumed(np.array(area))), float(np.square(influence).sum()))
    widening = max(1.0, measured / least) if least else 1.0
    areas = np.append(np.linspace(0, 1, 10_001), area)
    plausible = areas[(areas - area) ** 2 <= Z**2 * widening * assumed(areas)]
    return Interval(area, float(plausible.min()), float(plausible.max()), len(values))


def best_threshold(truth: ArrayLike, scores: ArrayLike) -> float:
    """The score from which to say yes for the highest balanced accuracy, midway between two that occur."""
    is_yes, values = np.asarray(truth, dtype=bool), np.asarray(scores, dtype=float)
    seen = np.unique(values)
    cuts = (seen[1:] + seen[:-1]) / 2 if len(seen) > 1 else seen
    merit = _share_below(cuts, values[~is_yes]) - _share_below(cuts, values[is_yes])
    return float(cuts[merit.argmax()])


def cross_validated(truth: ArrayLike, scores: ArrayLike, groups: Groups = None) -> Accuracy | None:
    """Each answer is called by the best threshold of the other folds. None when those lack a class."""
    is_yes, values = np.asarray(truth, dtype=bool), np.asarray(scores, dtype=float)
    folds = folds_of(is_yes, groups)
    said = np.zeros(len(values), dtype=bool)
    for fold in range(FOLDS):
        held = folds == fold
        if len(np.unique(is_yes[~held])) < 2:
            return None
        said[held] = values[held] >= best_threshold(is_yes[~held], values[~held])
    return accuracy(is_yes, said, groups)


def folds_of(truth: ArrayLike, groups: Groups = None) -> NDArray[np.int_]:
    """For each answer its fold, which is that of its whole group. The same answers are always dealt alike."""
    is_yes = np.asarray(truth, dtype=bool)
    cluster = _clusters(groups, len(is_yes))
    share = np.bincount(cluster, is_yes) / np.bincount(cluster)
    # Dealt in the order of their share of yes, the groups give every fold some of each class.
    order = np.lexsort((np.random.default_rng(0).random(len(share)), share))
    return (order.argsort() % FOLDS)[cluster]


def rank_correlation(first: ArrayLike, second: ArrayLike) -> Interval | None:
    """Spearman's, with Bonett and Wright's interval. None for fewer than 5 pairs, or a constant."""
    ranks = [_share_below(values, values) for values in np.asarray([first, second], dtype=float)]
    n = len(ranks[0])
    if n < 5 or not all(np.ptp(each) for each in ranks):
        return None
    rho = float(np.corrcoef(ranks[0], ranks[1])[0, 1])
    half = math.tanh(Z * math.sqrt((1 + rho**2 / 2) / (n - 3)))
    return Interval(rho, (rho - half) / (1 - rho * half), (rho + half) / (1 + rho * half), n)


def _share_below(values: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each value, the share of `others` below it, and half of those equal to it."""
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / (2 * len(others))


def _clusters(groups: Groups, n: int) -> NDArray[np.int_]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group, len(numbers)) for group in groups or range(n)])
