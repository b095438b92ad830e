"""Ratings and a calibration in words and tables, which the terminal and both reports lay out alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from judged.people.calibration.records import CorrectedDifference, Correction, JudgeCalibration
from judged.people.rating.summary import Criterion, Pair, RaterAgreement, RatingSummary
from judged.stats.classification import Accuracy
from judged.stats.intervals import Interval
from judged.summary import figures
from judged.text.wording import count


@dataclass(frozen=True)
class Grid:
    heads: list[str]
    rows: list[list[str]]
    words: int = 1
    """How many columns, from the first, hold words. The rest hold figures."""


def signed(interval: Interval) -> str:
    return f"{interval.value:+.2f} [{interval.low:+.2f}, {interval.high:+.2f}]"


def raters(summary: RatingSummary) -> str:
    low, high = summary.scale
    kind = "Choices between two answers" if summary.mode == "pairs" else f"Ratings from {low:g} to {high:g}"
    people = [
        f"{rater.name} ({rater.ratings:,}"
        + (f" of {rater.of:,}, unfinished)" if rater.of and rater.ratings < rater.of else ")")
        for rater in summary.raters[:12]
    ]
    more = ", …" if len(summary.raters) > len(people) else ""
    return f"{kind} by {count(len(summary.raters), 'rater')}: {', '.join(people)}{more}."


def systems(summary: RatingSummary, criterion: Criterion) -> Grid:
    choices = summary.mode == "pairs"
    ranks = {rank.name: [str(rank.rank), f"{rank.strength:.2f}"] for rank in criterion.ranking}
    # A share of points depends on whom a system met, which the ranking allows for.
    means = {name: criterion.means[name] for name in ranks} if choices else criterion.means
    heads = ["system", "share of points" if choices else "mean", "items"]
    return Grid(
        heads + (["rank", "Bradley-Terry"] if ranks else []),
        [
            [name, (figures.rate if choices else figures.score)(mean), f"{mean.n:,}"]
            + (ranks.get(name, ["", ""]) if ranks else [])
            for name, mean in means.items()
        ],
    )


def pairs(criterion: Criterion) -> Grid:
    def row(pair: Pair) -> list[str]:
        cells = [pair.a, pair.b, *(f"{n:,}" for n in (pair.wins, pair.ties, pair.losses))]
        cells += [figures.rate(pair.win_rate), *([signed(pair.difference)] if pair.difference else [])]
        return [*cells, _p(pair.p_adjusted)]

    heads = ["system", "against", "wins", "ties", "losses", "win rate"]
    heads += ["difference"] if any(pair.difference for pair in criterion.pairs) else []
    return Grid(
        [*heads, "sign test p" + ", Holm" * (len(criterion.pairs) > 1)], list(map(row, criterion.pairs)), 2
    )


def pair_reading(pair: Pair) -> str:
    ahead, behind = (pair.a, pair.b) if pair.wins >= pair.losses else (pair.b, pair.a)
    tally = f"{max(pair.wins, pair.losses)} to {min(pair.wins, pair.losses)} with {count(pair.ties, 'tie')}"
    if pair.p_adjusted < 0.05:
        return f"People prefer {ahead} to {behind}: {tally} (p {_p(pair.p_adjusted)})."
    return f"No preference is shown between {ahead} and {behind}: {tally} (p {_p(pair.p_adjusted)})."


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def agreement(found: RaterAgreement | None) -> str:
    if not found:
        return "The raters' agreement is not measured: nothing has two raters."
    alpha = figures.score(found.alpha) if found.alpha else "undefined"
    return (
        f"The raters' agreement: Krippendorff's alpha {alpha}, the same rating "
        f"{figures.percent(found.exact)} of the time, on the {found.n:,} with several raters."
    )


def title(found: JudgeCalibration) -> str:
    runs = f"{found.run} against {found.against}" if found.against else found.run
    return f"{found.metric} by {found.judge}, on {runs}"


def basis(found: JudgeCalibration) -> str:
    middle = found.n - found.yes - found.no
    if found.against:
        return (
            f"{count(found.n, 'choice')} for '{found.labels}': {found.yes} for {found.run} (yes), "
            f"{found.no} for {found.against} (no), {middle} tied. "
            "The judge chooses the answer that it scored higher, and its tie counts as yes."
        )
    return (
        f"{count(found.n, 'answer')} labelled for '{found.labels}': {found.yes:,} yes, {found.no:,} no"
        + (f", {middle:,} in the middle of the scale" if middle else "")
        + f". The judge says yes when {found.score} is {found.threshold:g} or more."
    )


def accuracies(found: JudgeCalibration) -> Grid:
    """A column for the judge, for the judge at its best threshold, and for people."""
    columns: dict[str, Accuracy | None] = {"judge": found.accuracy}
    if found.best_threshold is not None:
        columns[f"at {found.best_threshold:.2f}, cross-validated"] = found.cross_validated
    columns["a rater against the rest"] = found.people_accuracy
    measured = {head: each for head, each in columns.items() if each}
    rows = [
        [name.replace("_", " "), *(figures.score(getattr(each, name)) for each in measured.values())]
        for name in ("balanced_accuracy", "kappa", "sensitivity", "specificity")
        if measured
    ]
    for name, interval in (("AUROC", found.auroc), ("Spearman", found.correlation)):
        if interval and found.accuracy:
            rows.append([name, figures.score(interval), *[""] * (len(measured) - 1)])
    return Grid(["", *measured], rows)


def findings(found: JudgeCalibration) -> Iterator[str]:
    if not found.accuracy:
        yield "Accuracy is not measured: the labels must hold both a yes and a no."
    elif found.best_threshold is not None and found.cross_validated:
        yield f"The best threshold is {found.best_threshold:.2f}."
    elif not found.against:
        yield "The best threshold is not measured: it needs five of yes and five of no, from several groups."
    yield agreement(found.people)
    if bias := found.length_bias:
        kinder = "longer" if bias.low > 0 else "shorter" if bias.high < 0 else ""
        reading = (
            f"The judge favours {kinder} answers more than people do"
            if kinder
            else "No bias by length is shown"
        )
        yield f"{reading}: rank correlation {signed(bias)}."


def reliability(found: JudgeCalibration) -> Grid:
    rows = [
        [f"{each.score:.2f}", figures.score(each.people), f"{each.people.n:,}"] for each in found.reliability
    ]
    return Grid(["judge", "people", "labels"], rows)


def lengths(found: JudgeCalibration) -> Grid:
    rows = [[f"{b.shortest:,} to {b.longest:,}", signed(b.gap), f"{b.gap.n:,}"] for b in found.lengths]
    return Grid(["more words" if found.against else "words", "judge less people", "labels"], rows)


def mean(found: JudgeCalibration) -> list[str]:
    if found.against:
        return _correction(f"Win rate of {found.run}", found.mean)
    if found.run_mean is None:
        return _correction("Mean", found.mean)
    return [
        *_correction("Share of wholly faithful answers", found.mean),
        f"The run's mean of {found.run_mean:.2f} counts claims, while a yes or no is about a whole answer.",
    ]


def difference(found: CorrectedDifference) -> list[str]:
    subject = (
        f"{found.b} minus {found.a} in {found.metric} ({found.score} by {found.judge}, '{found.labels}')"
    )
    return _correction(subject, found.difference, sign=True)


def _correction(subject: str, found: Correction, sign: bool = False) -> list[str]:
    """The figure, then what to know about it."""
    raw = f"{found.raw:{'+' * sign}.2f} by the judge alone"
    if not (found.corrected and found.labels_alone):
        return [f"{subject}: {raw}; no corrected figure.", found.note]
    spell = signed if sign else figures.score
    if found.labelled == found.n:
        return [f"{subject}: {spell(found.corrected)} by people, {raw}.", found.note]
    return [
        f"{subject}: {spell(found.corrected)} corrected, {raw}.",
        f"From {count(found.labelled, 'label')} and {count(found.n, 'score')}; "
        f"the labels alone give {spell(found.labels_alone)}. {found.note}".strip(),
    ]
