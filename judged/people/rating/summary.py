"""What people's ratings say of each system. The item is the unit: its raters are averaged first."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from judged.comparison.pairwise.preferences import ranks
from judged.comparison.records import Rank
from judged.people.rating.records import Mode, Rating, Ratings, Scale, is_yes_no
from judged.stats.intervals import Interval, mean_interval
from judged.stats.paired import Differences, sign_test, win_rate
from judged.stats.raters import Units, alpha_interval, equal_share, holm, nominal_alpha
from judged.stats.variance import interval_alpha

_Marks = dict[tuple[str, str, str | None], dict[str, float]]
"""By item, system and opponent, each rater's value."""


@dataclass(frozen=True, slots=True)
class Pair:
    a: str
    b: str
    wins: int
    """The items on which A did better than B."""
    ties: int
    losses: int
    win_rate: Interval
    """A's, where a tie counts half."""
    difference: Interval | None
    """A's mean rating minus B's, on the items that both have. None for choices."""
    p: float
    """The exact two-sided sign test."""
    p_adjusted: float
    """For the number of pairs, by Holm's method."""


@dataclass(frozen=True, slots=True)
class RaterAgreement:
    alpha: Interval | None
    """Krippendorff's: interval for a scale, nominal for choices. None when the ratings never vary."""
    exact: float
    """How often two raters gave the very same rating."""
    n: int
    """The answers, or pairs of answers, with two raters or more."""


@dataclass(frozen=True, slots=True)
class Rater:
    name: str
    ratings: int
    of: int | None
    """How many the page asked for."""


@dataclass(frozen=True, slots=True)
class Criterion:
    means: dict[str, Interval]
    """By system, best first: its mean rating, or its share of the points in its choices."""
    pairs: tuple[Pair, ...]
    ranking: tuple[Rank, ...]
    agreement: RaterAgreement | None
    inverted: bool
    """A yes, a high rating or being chosen is bad. Means are as rated; wins and ranks go to the better."""
    yes_no: bool
    """The bottom of the scale is no and the top is yes, with nothing between."""
    question: str
    """The user's own wording, if any."""
    inapplicable: int
    """The ratings that say it does not apply. They are in no figure."""


@dataclass(frozen=True, slots=True)
class RatingSummary:
    page: str | None
    mode: Mode
    scale: Scale
    raters: tuple[Rater, ...]
    criteria: dict[str, Criterion]
    notes: tuple[str, ...]


def summarise_ratings(ratings: Ratings) -> RatingSummary:
    key = ratings.key
    mode: Mode = "pairs" if ratings.ratings[0].against else "scale"
    by_criterion: dict[str, list[Rating]] = defaultdict(list)
    for rating in ratings.ratings:
        by_criterion[rating.criterion].append(rating)
    asked = len(key.items) * len(key.criteria) if key else None
    done = Counter(rating.rater for rating in ratings.ratings)
    return RatingSummary(
        page=key.page if key else None,
        mode=mode,
        scale=ratings.scale,
        raters=tuple(Rater(name, done[name], asked) for name in sorted(done)),
        criteria={name: _criterion(ratings, name, _marks(each), mode) for name, each in by_criterion.items()},
        notes=ratings.notes,
    )


def rater_agreement(units: Units, mode: Mode) -> RaterAgreement | None:
    shared = [unit for unit in units if len(unit) > 1]
    if not shared:
        return None
    alpha = alpha_interval(nominal_alpha if mode == "pairs" else interval_alpha, shared)
    return RaterAgreement(alpha, fmean(map(equal_share, shared)), len(shared))


def stretched(interval: Interval, scale: Scale) -> Interval:
    """From 0 to 1 back onto the scale, which may run downwards."""
    value, low, high = (
        scale[0] + x * (scale[1] - scale[0]) for x in (interval.value, interval.low, interval.high)
    )
    return Interval(value, min(low, high), max(low, high), interval.n)


def _marks(ratings: Sequence[Rating]) -> _Marks:
    """A table may hold a choice either way round, and from one rater both ways."""
    found: dict[tuple[str, str, str | None], dict[str, list[float]]] = {}
    for rating in ratings:
        if rating.value is None:
            continue
        unit, value = (rating.item, rating.system, rating.against), rating.value
        if rating.against and (turned := (rating.item, rating.against, rating.system)) in found:
            unit, value = turned, 1 - value
        found.setdefault(unit, {}).setdefault(rating.rater, []).append(value)
    return {unit: {rater: fmean(each) for rater, each in raters.items()} for unit, raters in found.items()}


def _criterion(ratings: Ratings, name: str, marks: _Marks, mode: Mode) -> Criterion:
    given = [rating.value for rating in ratings.ratings if rating.criterion == name]
    inverted = ratings.inverts(name)
    worst, best = ratings.scale[::-1] if inverted else ratings.scale
    scale = (worst, best) if mode == "scale" else ratings.scale
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    leads: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for (item, system, against), raters in marks.items():
        value = (fmean(raters.values()) - worst) / (best - worst)
        values[system][item].append(value)
        if against:
            values[against][item].append(1 - value)
            leads[system, against][item], leads[against, system][item] = 2 * value - 1, 1 - 2 * value
    scores = {system: {item: fmean(each) for item, each in items.items()} for system, items in values.items()}
    estimate: Callable[[list[float]], Interval] = mean_interval if mode == "scale" else _win_rate
    means = {system: estimate(list(items.values())) for system, items in scores.items()}
    order = sorted(means, key=lambda system: (-means[system].value, system))

    pairs, games = [], []
    for a, b in combinations(order, 2):
        if mode == "scale":
            leads[a, b] = {
                item: value - scores[b][item] for item, value in scores[a].items() if item in scores[b]
            }
        if lead := list(leads[a, b].values()):
            points = [0.5 if math.isclose(each, 0, abs_tol=1e-9) else float(each > 0) for each in lead]
            pairs.append(_pair(a, b, points, _difference(lead, scale) if mode == "scale" else None))
            games += [(a, b, each) for each in points]
    adjusted = holm([pair.p for pair in pairs])
    return Criterion(
        means={system: stretched(means[system], scale) for system in order},
        pairs=tuple(replace(pair, p_adjusted=p) for pair, p in zip(pairs, adjusted, strict=True)),
        ranking=ranks(games),
        agreement=rater_agreement([list(raters.values()) for raters in marks.values()], mode),
        inverted=inverted,
        yes_no=mode == "scale" and is_yes_no(ratings.scale, given),
        question=ratings.key.questions.get(name, "") if ratings.key else "",
        inapplicable=given.count(None),
    )


def _pair(a: str, b: str, points: list[float], difference: Interval | None) -> Pair:
    wins, ties, losses = map(points.count, (1, 0.5, 0))
    p = sign_test(wins, losses)
    return Pair(a, b, wins, ties, losses, _win_rate(points), difference, p, p)


def _win_rate(points: Sequence[float]) -> Interval:
    return Interval(*win_rate(points), len(points))


def _difference(leads: list[float], scale: Scale) -> Interval:
    sample = Differences.of(leads)
    low, high = sample.bounds()
    return stretched(
        Interval(float(sample.mean), float(low), float(high), len(leads)), (0, scale[1] - scale[0])
    )
