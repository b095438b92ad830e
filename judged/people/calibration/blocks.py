"""The view of a calibration."""

from collections.abc import Collection, Iterator, Sequence

from judged.people.calibration.records import Bin, CorrectedDifference, Correction, JudgeCalibration
from judged.people.rating.blocks import agreement
from judged.people.rating.summary import stretched
from judged.render.blocks import Block, Chart, Column, Line, Panel, Span, Table, Words, numbers
from judged.stats.classification import Accuracy
from judged.summary import figures
from judged.summary.blocks import Accuracies, case_name
from judged.text.wording import count

LISTED = 5
"""The most disagreements outside a page."""
PLOT_WIDTH = 31


def calibration_panel(
    judges: Sequence[JudgeCalibration],
    differences: Sequence[CorrectedDifference],
    notes: Sequence[str],
    linked: Collection[str] = (),
) -> Panel:
    """`linked` holds the names of the run whose cases are on the same page."""
    blocks: list[Block] = [_notice(*_difference(each)) for each in differences]
    blocks += [_judge(found, found.run in linked) for found in judges]
    blocks += [Line(note, style="muted") for note in notes]
    aside = "never changes a verdict; 95% intervals in brackets"
    return Panel("Calibration against people", blocks, aside, look="people", scored=True)


def measured_accuracies(judges: Sequence[JudgeCalibration]) -> Accuracies:
    """The first that there is for each judge and metric."""
    return {
        (found.judge, found.metric): (
            Span(found.metric, "strong"),
            f": balanced accuracy {figures.score(found.accuracy.balanced_accuracy)} on ",
            Span(f"{count(found.n, 'label')} of this run", link="people"),
        )
        for found in reversed(judges)
        if found.accuracy and not found.against
    }


def _judge(found: JudgeCalibration, linked: bool) -> Panel:
    runs = f"{found.run} against {found.against}" if found.against else found.run
    beside: list[Block] = [
        _accuracies(found),
        Line(" ".join(_findings(found)), style="muted"),
        _lengths(found),
    ]
    blocks: list[Block] = [
        Line(_basis(found), style="muted"),
        _notice(*_mean(found)),
        Chart("reliability", (found,), beside, instead=[_reliability(found)]),
        _disagreements(found, linked),
    ]
    return Panel(f"{found.metric} by {found.judge}, on {runs}", blocks, look="calibrated")


def _notice(figure: str, *remarks: str) -> Line:
    return Line((Span(figure, "strong"), " ", " ".join(remarks)), "info", "notice")


def _basis(found: JudgeCalibration) -> Words:
    middle, labels = found.n - found.yes - found.no, Span(found.labels, "said")
    if found.against:
        return (
            f"{count(found.n, 'choice')} for '",
            labels,
            f"': {found.yes} for ",
            Span(found.run, "said"),
            f" (yes), {found.no} for ",
            Span(found.against, "said"),
            f" (no), {middle} tied. "
            "The judge chooses the answer that it scored higher, and its tie counts as yes.",
        )
    good, bad = _sides(found)
    return (
        f"{count(found.n, 'answer')} labelled for '",
        labels,
        f"': {found.yes:,} {good}, {found.no:,} {bad}"
        + (f", {middle:,} in the middle of the scale" if middle else "")
        + f". The judge says {good} when {found.score} is {found.threshold:g} or more.",
    )


def _sides(found: JudgeCalibration) -> tuple[str, str]:
    """Under a fault's name, a yes would say the opposite of what raters meant by it."""
    return ("good", "bad") if found.inverted else ("yes", "no")


def _label(found: JudgeCalibration, people: float) -> str:
    good, bad = _sides(found)
    return {1.0: good, 0.0: bad}.get(people, f"{people:.0%} {good}") if found.yes_no else f"{people:.2f}"


def _accuracies(found: JudgeCalibration) -> Table:
    """A column for the judge, for the judge at its best threshold, and for people."""
    columns: dict[str, Accuracy | None] = {"Judge": found.accuracy}
    if found.best_threshold is not None:
        columns[f"At {found.best_threshold:.2f}, cross-validated"] = found.cross_validated
    columns["A rater against the rest"] = found.people_accuracy
    measured = {head: each for head, each in columns.items() if each}
    rows = [
        [name.replace("_", " "), *(figures.score(getattr(each, name)) for each in measured.values())]
        for name in ("balanced_accuracy", "kappa", "sensitivity", "specificity")
        if measured
    ]
    for name, interval in (("AUROC", found.auroc), ("Spearman", found.correlation)):
        if interval and found.accuracy:
            rows.append([name, figures.score(interval), *[""] * (len(measured) - 1)])
    return Table(["", *numbers(*measured)], rows)


def _findings(found: JudgeCalibration) -> Iterator[str]:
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
        yield f"{reading}: rank correlation {figures.signed(bias)}."


def _reliability(found: JudgeCalibration) -> Table:
    rows = [
        [_plot(each), f"{each.score:.2f}", figures.score(each.people), f"{each.people.n:,}"]
        for each in found.reliability
    ]
    return Table(["Reliability: | judge, ● people", *numbers("Judge", "People", "Labels")], rows)


def _plot(found: Bin) -> str:
    """A line from 0 to 1."""
    people = found.people
    score, value, low, high = (
        round(each * (PLOT_WIDTH - 1)) for each in (found.score, people.value, people.low, people.high)
    )
    marks = {score: "|", value: "●"}
    return "".join(marks.get(place, "─" if low <= place <= high else "·") for place in range(PLOT_WIDTH))


def _disagreements(found: JudgeCalibration, linked: bool) -> Panel:
    rows: list[list[Words]] = [
        [
            case_name(each.case) if linked else Span(each.case, "said", limit=100),
            f"{each.score:.2f}",
            _label(found, each.people),
            Span(each.question, "said"),
            Span(each.answer, "said"),
        ]
        for each in found.disagreements
    ]
    columns: list[str | Column] = ["Case", *numbers("Judge", "People", whole=True), "Question", "Answer"]
    return Panel(
        "Where the judge and people differ most", [Table(columns, rows, most_rows=LISTED)], folded=True
    )


def _lengths(found: JudgeCalibration) -> Table:
    rows = [
        [f"{b.shortest:,} to {b.longest:,}", figures.signed(b.gap), f"{b.gap.n:,}"] for b in found.lengths
    ]
    return Table(["More words" if found.against else "Words", *numbers("Judge less people", "Labels")], rows)


def _mean(found: JudgeCalibration) -> list[str]:
    if found.against:
        return _correction(f"Win rate of {found.run}", found.mean)
    if found.run_mean is None:
        subject = f"Share of {_sides(found)[0]}" if found.yes_no else "Mean"
        return [*_correction(subject, found.mean), *_moved(found)]
    return [
        *_correction("Share of wholly faithful answers", found.mean),
        f"The run's mean of {found.run_mean:.2f} counts claims, while a yes or no is about a whole answer.",
    ]


def _moved(found: JudgeCalibration) -> Iterator[str]:
    if found.scale and not found.yes_no and (found.inverted or found.scale != (0, 1)):
        worst, best = found.scale[::-1] if found.inverted else found.scale
        yield f"People's ratings were moved onto 0 to 1, like the scores: {worst:g} is 0 and {best:g} is 1."
        if mean := found.mean.corrected:
            yield f"On their own scale the mean is {figures.score(stretched(mean, (worst, best)))}."


def _difference(found: CorrectedDifference) -> list[str]:
    basis = f"{found.score} by {found.judge}, '{found.labels}' on 0 to 1"
    subject = f"{found.b} minus {found.a} in {found.metric} ({basis})"
    return _correction(subject, found.difference, sign=True)


def _correction(subject: str, found: Correction, sign: bool = False) -> list[str]:
    """The figure, then what to know about it."""
    raw = f"{found.raw:{'+' if sign else ''}.2f} by the judge alone"
    if not (found.corrected and found.labels_alone):
        return [f"{subject}: {raw}; no corrected figure.", found.note]
    spell = figures.signed if sign else figures.score
    if found.labelled == found.n:
        return [f"{subject}: {spell(found.corrected)} by people, {raw}.", found.note]
    return [
        f"{subject}: {spell(found.corrected)} corrected, {raw}.",
        f"From {count(found.labelled, 'label')} and {count(found.n, 'score')}; "
        f"the labels alone give {spell(found.labels_alone)}. {found.note}".strip(),
    ]
