"""People's labels for a run, and which of them were chosen at random."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from judged.people.names import is_inverted, metric_of, names_a_fault
from judged.people.rating.records import Ratings, Scale, is_yes_no
from judged.people.rating.values import by_rater, check_within, guess_scale, is_verdict, number
from judged.records.errors import InputError, suggest
from judged.records.runs import Run
from judged.tables.columns import key as spelling

MOST_SKIPPED = 0.1
"""The share of a random sample that may lack its label. The interval then allows for any label there."""

Unit = tuple[str, ...]
"""A case's id or, for a choice, its id in the baseline and in the candidate."""
_Cell = tuple[str, str, float]
"""A case's id, the rater and the label."""


@dataclass
class Labels:
    name: str
    """The criterion, or the columns."""
    metric: str | None
    """The one metric that they speak of; None for all."""
    scale: Scale
    yes_no: bool
    values: dict[Unit, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """By rater, from 0 to 1. In a choice, 1 is a win for the candidate."""
    drawn: set[Unit] | None = None
    """The random sample, labelled or skipped. None when nothing says how the labels were chosen."""
    vouched: bool = False
    """That they are random is only the user's word."""
    left_out: set[str] = field(default_factory=set)
    """Cases of the (first) run that could not have been drawn."""
    inverted: dict[str, bool] = field(default_factory=dict)
    """For each column or criterion, whether its highest label was read as the worst."""
    inapplicable: set[Unit] = field(default_factory=set)
    """Where every rater said that the criterion does not apply."""


RunLabels = dict[tuple[int, ...], list[Labels]]
"""By the place of the run or, for choices, of the baseline and the candidate."""


def labels_of_columns(
    runs: Sequence[Run], columns: Sequence[str], scale: Scale | None, random: bool, invert: Collection[str]
) -> tuple[RunLabels, list[str]]:
    """Columns that speak of one metric are several raters of it."""
    by_metric: dict[str | None, list[str]] = defaultdict(list)
    for column in dict.fromkeys(columns):
        by_metric[metric_of(column, _metrics(runs))].append(column)
    found: RunLabels = defaultdict(list)
    notes = []
    for metric, names in by_metric.items():
        faults = {name: names_a_fault(name, _metrics(runs)) for name in names}
        cells = [{name: _cells(run, name, scale, faults[name]) for name in names} for run in runs]
        values = [cell[2] for each in cells for column in each.values() for cell in column]
        used, guessed = (scale, []) if scale else guess_scale(values)
        inverted = {name: is_inverted(name, faults[name], invert) for name in names}
        notes += guessed
        for place, each in enumerate(cells):
            found[place,].append(_vouched(metric, each, used, random, inverted))
    return found, notes


def _cells(run: Run, column: str, scale: Scale | None, fault: bool) -> list[_Cell]:
    names = {name for result in run.results for name in result.case.metadata}
    name = column if column in names else next((n for n in names if spelling(n) == spelling(column)), "")
    cells = []
    for result in run.results:
        place = f"{run.folder}: case '{result.case.id}', column '{name}'"
        for rater, cell in by_rater(result.case.metadata.get(name), name).items():
            value = check_within(number(cell, place), scale, place)
            # Under `hallucination`, "fail" means yes.
            cells.append((result.case.id, rater, 1 - value if fault and is_verdict(cell) else value))
    if not cells:
        others = f"of its other columns, {suggest(column, names - {name})}"
        raise InputError(f"--label: no case of {run.folder} has a label under '{column}': {others}")
    return cells


def labels_of_table(
    runs: Sequence[Run], names: Sequence[str], table: Ratings, random: bool, invert: Collection[str]
) -> RunLabels:
    """A plain table, whose items are the runs' case ids and whose systems are their names."""
    systems = {rating.system for rating in table.ratings}
    if table.ratings[0].against:
        raise InputError("--ratings takes ratings on a scale: for choices, write a page with `judged rate`")
    found: RunLabels = defaultdict(list)
    for place, (run, name) in enumerate(zip(runs, names, strict=True)):
        own = systems if len(systems) == len(runs) == 1 else systems & {name, run.folder.name, run.info.id}
        if not own:
            raise InputError(
                f"--ratings: no system is called '{name}' like the run: {suggest(name, systems)}"
            )
        cells = defaultdict(list)
        for rating in table.ratings:
            if rating.system in own and rating.value is not None:
                cells[rating.criterion].append((rating.item, rating.rater, rating.value))
        if not {cell[0] for each in cells.values() for cell in each} & set(run.info.case_ids):
            raise InputError(
                f"--ratings: no item is the id of a case of {name}, like '{run.info.case_ids[0]}'"
            )
        for criterion, each in cells.items():
            metric = metric_of(criterion, _metrics(runs))
            inverted = {criterion: is_inverted(criterion, names_a_fault(criterion, _metrics(runs)), invert)}
            found[place,].append(_vouched(metric, {criterion: each}, table.scale, random, inverted))
    return found


def _vouched(
    metric: str | None,
    cells: Mapping[str, list[_Cell]],
    scale: Scale,
    random: bool,
    inverted: dict[str, bool],
) -> Labels:
    low, high = scale
    yes_no = is_yes_no(scale, (cell[2] for each in cells.values() for cell in each))
    labels = Labels(", ".join(cells), metric, scale, yes_no, inverted=inverted)
    for name, each in cells.items():
        for case, rater, value in each:
            labels.values[case,][rater] = (high - value if inverted[name] else value - low) / (high - low)
    labels.drawn, labels.vouched = set(labels.values) if random else None, random
    return labels


def labels_of_pages(
    runs: Sequence[Run], places: Mapping[str, int], pages: Iterable[Ratings], invert: Collection[str]
) -> RunLabels:
    """`places` gives the place of a run by its id, and by those of the runs that it was rejudged from.

    Pages that ask the same thing are pooled: random samples together are a random sample.
    """
    pooled: dict[tuple[tuple[int, ...], str, Scale], Labels] = {}
    for page in pages:
        for criterion in page.key.criteria if page.key else ():
            metric = metric_of(criterion, _metrics(runs))
            inverted = is_inverted(criterion, page.inverts(criterion), invert)
            for sides, labels in _of_page(page, criterion, metric, places, inverted).items():
                labels.inverted = {criterion: inverted}
                whole = pooled.setdefault((sides, criterion, page.scale), labels)
                whole.drawn = {*(whole.drawn or ()), *(labels.drawn or ())}
                whole.left_out |= labels.left_out
                whole.inapplicable |= labels.inapplicable
                for unit, raters in labels.values.items():
                    whole.values[unit].update(raters)
    found: RunLabels = defaultdict(list)
    for (sides, _, _), labels in sorted(pooled.items(), key=lambda each: each[0][0]):
        found[sides].append(labels)
    return found


def _of_page(
    page: Ratings, criterion: str, metric: str | None, places: Mapping[str, int], inverted: bool
) -> dict[tuple[int, ...], Labels]:
    assert page.key
    key, (low, high) = page.key, page.scale
    place_of = {s.name: places[s.run] for s in key.systems if s.run and s.run in places}
    left_out = {place_of[system.name]: system.left_out for system in key.systems if system.name in place_of}
    rated = defaultdict(list)
    for rating in page.ratings:
        if rating.criterion == criterion:
            rated[rating.item, frozenset({rating.system, rating.against or rating.system})].append(rating)
    by_item = [rated[item.case, frozenset(item.systems)] for item in key.items]
    reached = _reached([bool(ratings) for ratings in by_item])

    found: dict[tuple[int, ...], Labels] = {}
    drawn: dict[tuple[int, ...], set[Unit]] = defaultdict(set)
    for position, (item, ratings) in enumerate(zip(key.items, by_item, strict=True)):
        if not set(item.systems) <= place_of.keys():
            continue
        cases = {place_of[system]: case for system, case in zip(item.systems, item.cases, strict=True)}
        sides = tuple(sorted(cases))
        unit = tuple(cases[side] for side in sides)
        if sides not in found:
            yes_no, unseen = page.scale == (1, 2), {*left_out[sides[0]]}
            found[sides] = Labels(criterion, metric, page.scale, yes_no, drawn=drawn[sides], left_out=unseen)
        if position < reached:
            drawn[sides].add(unit)
        if ratings and all(rating.value is None for rating in ratings):
            found[sides].inapplicable.add(unit)
        for rating in ratings:
            if rating.value is None:
                continue
            value = (high - rating.value if inverted else rating.value - low) / (high - low)
            found[sides].values[unit][rating.rater] = (
                value if place_of[rating.system] == sides[-1] else 1 - value
            )
    return found


def _reached(rated: Sequence[bool]) -> int:
    """How many of a page's first items count as the sample.

    The page is shuffled, so wherever a rater stops, the items so far are a random sample. Those that a rater
    picks out further on are not.
    """
    reached = skipped = 0
    for seen, done in enumerate(rated, 1):
        skipped += not done
        if done and skipped <= MOST_SKIPPED * seen:
            reached = seen
    return reached


def _metrics(runs: Sequence[Run]) -> list[str]:
    return [metric for run in runs for judge in run.info.judges for metric in judge.metrics]
