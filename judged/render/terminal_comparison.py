"""A comparison on the terminal: the advice, then the gates, then the scores."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from judged.analysis.comparison_records import Candidate, CasePair, Comparison, MetricComparison, Resource
from judged.render import figures
from judged.render.console import plain

LISTED = 10
"""The most changes of each kind, and the most tags, that are spelled out."""

_STYLES = {
    **dict.fromkeys(["ship", "held", "better", "no_worse", "fixed"], "green"),
    **dict.fromkeys(["do_not_ship", "regressed", "worse", "broke"], "red"),
    **dict.fromkeys(["not_shown", "none_defined", "inconclusive", "turned_flaky"], "yellow"),
}
_MISSING_IN = {"baseline": "in A", "candidate": "in B", "both": "in both"}
_INDENT = " " * 10


def comparison_view(comparison: Comparison, folder: Path) -> RenderableType:
    sections = [
        section
        for candidate in comparison.candidates
        for section in (
            _advice(comparison, candidate),
            _gates(candidate),
            _scores(comparison, candidate),
            _largest_drops(candidate),
            _tags(candidate),
            _rest(candidate),
        )
    ]
    lines: list[RenderableType] = []
    for section in [*sections, _footer(comparison, folder)]:
        if shown := list(section):
            lines += ["", *shown]
    return Group(*lines[1:])


def _line(label: str, text: str, style: str = "") -> Text:
    return Text.assemble((label.ljust(len(_INDENT)), "bold"), plain(text, style, 1000))


def _advice(comparison: Comparison, candidate: Candidate) -> Iterator[RenderableType]:
    yield plain(candidate.reason, f"bold {_STYLES[candidate.advice]}", 1000)
    sides = f"A is {comparison.baseline.name}, B is {candidate.side.name}; {len(candidate.pairs):,} paired"
    yield plain(sides, "dim", 1000)
    for note in candidate.notes:
        yield plain(note, "yellow", 2000)


def _gates(candidate: Candidate) -> Iterator[RenderableType]:
    gates, rates = candidate.gates, candidate.gates.first_attempt
    changes = f"{len(gates.broke)} broke, {len(gates.fixed)} fixed, {len(gates.turned_flaky)} turned flaky"
    if gates.outcome == "none_defined":
        yield _line("Gates", "no gates defined", "yellow")
    else:
        yield _line("Gates", f"{gates.outcome}: {changes}", f"bold {_STYLES[gates.outcome]}")
        yield _line(
            "",
            f"first attempts pass {figures.percent(rates.a)} in A and {figures.percent(rates.b)} in B: "
            f"{rates.delta:+.1%} [{rates.low:+.1%}, {rates.high:+.1%}], exact McNemar {_p(rates.mcnemar_p)}",
        )
    for pairs in (gates.broke, gates.turned_flaky, gates.fixed):
        for pair in pairs[:LISTED]:
            yield from _change(pair)
        if len(pairs) > LISTED:
            yield _line("", f"and {len(pairs) - LISTED:,} more: see the report")


def _change(pair: CasePair) -> Iterator[RenderableType]:
    change = pair.change or ""
    labels = [label for label in ("regression" * pair.b.case.regression, pair.stability) if label]
    yield Text.assemble(
        (change.removeprefix("turned_").rjust(len(_INDENT) - 2) + "  ", f"bold {_STYLES[change]}"),
        plain(pair.id + (f" ({', '.join(labels)})" if labels else ""), "bold", 200),
    )
    for failure in (pair.a if change == "fixed" else pair.b).failures:
        yield _line("", f"{failure.gate}: {failure.message}")
    yield from _answers(pair)


def _answers(pair: CasePair) -> Iterator[RenderableType]:
    for letter, result in (("A", pair.a), ("B", pair.b)):
        yield Text.assemble(_INDENT, (f"{letter}: ", "dim"), plain(result.answer or "(no answer)", limit=140))


def _scores(comparison: Comparison, candidate: Candidate) -> Iterator[RenderableType]:
    if not candidate.differences:
        return
    yield _line(
        "Scores",
        f"never change a verdict; margin {comparison.margin:g}; "
        f"{100 * comparison.level:.4g}% intervals, which hold together at 95%",
        "dim",
    )
    table = _table("metric", "A", "B", "B − A", "n", "judge noise", "outcome")
    for metric in candidate.differences:
        delta = "" if metric.delta is None else f"{metric.delta:+.3f} "
        table.add_row(
            plain(metric.name),
            *("" if mean is None else f"{mean:.2f}" for mean in (metric.a, metric.b)),
            f"{delta}[{metric.low:+.3f}, {metric.high:+.3f}]",
            f"{metric.n:,}",
            metric.noise,
            Text(metric.outcome, _STYLES[metric.outcome]),
        )
    yield table
    for sentence, names in _explanations(candidate.differences).items():
        yield plain(f"{', '.join(names)}: {sentence}", "dim", 1000)


def _explanations(metrics: Sequence[MetricComparison]) -> dict[str, list[str]]:
    """Each sentence once, with the metrics that it is true of."""
    readings = [(m.reading, m.name) for m in metrics if m.judge or m.outcome == "inconclusive"]
    dropouts = [
        (
            f"{dropout.count:,} unscored {_MISSING_IN[dropout.missing_in]} ({dropout.reason})"
            + ", counted as 0 for the lower bound" * dropout.counted_as_zero,
            metric.name,
        )
        for metric in metrics
        for dropout in metric.dropouts
    ]
    sentences: dict[str, list[str]] = {}
    for sentence, name in [*readings, *dropouts, *((m.accuracy, m.name) for m in metrics if m.accuracy)]:
        sentences.setdefault(sentence, []).append(name)
    return sentences


def _largest_drops(candidate: Candidate) -> Iterator[RenderableType]:
    drops = [pair for pair in candidate.pairs if pair.drop > 0 and not pair.change][:3]
    for place, pair in enumerate(drops):
        yield _line("" if place else "Drops", f"{pair.id}: {pair.a.case.question[:200]}")
        yield from _answers(pair)


def _tags(candidate: Candidate) -> Iterator[RenderableType]:
    if not candidate.tags:
        return
    names = [metric.name for metric in candidate.differences][:4]
    table = _table("tag", "n", "pass A → B", *names)
    tags = sorted(candidate.tags, key=lambda tag: (tag.passed_b - tag.passed_a, sum(tag.deltas.values())))
    for tag in tags[:LISTED]:
        deltas = (f"{tag.deltas[name]:+.2f}" if name in tag.deltas else "" for name in names)
        table.add_row(plain(tag.tag, limit=40), f"{tag.n:,}", f"{tag.passed_a} → {tag.passed_b}", *deltas)
    yield table
    if len(tags) > LISTED:
        yield plain(f"and {len(tags) - LISTED:,} more tags: see the report", "dim")


def _rest(candidate: Candidate) -> Iterator[RenderableType]:
    for place, resource in enumerate(candidate.resources):
        yield _line("" if place else "Target", _spent(resource))
    for label, ids in [
        ("Added", candidate.added),
        ("Removed", candidate.removed),
        ("Edited", candidate.edited),
    ]:
        if ids:
            more = f" and {len(ids) - LISTED:,} more" if len(ids) > LISTED else ""
            yield _line(label, ", ".join(ids[:LISTED]) + more)
    won = candidate.pairwise
    if won and won.rate is not None:
        yield _line(
            "Pairwise",
            f"B's win rate is {figures.percent(won.rate)} [{won.low:.0%}, {won.high:.0%}] by {won.judge}: "
            f"{won.wins} won, {won.ties} tied, {won.losses} lost, sign test {_p(won.sign_test_p)}",
        )
        yield _line("", f"the order decided {won.order_decided} of {won.n}, which count as ties")
        yield _line("", figures.usage(won.usage))


def _footer(comparison: Comparison, folder: Path) -> Iterator[RenderableType]:
    for place, rank in enumerate(comparison.ranking):
        yield _line("" if place else "Ranking", f"{rank.rank}. {rank.name} (strength {rank.strength:.2f})")
    if comparison.exit_code == 3:
        yield _line("Exit 3", "--require-no-worse was not shown to hold", "bold red")
    yield _line("Report", str(folder / "report.html"))


def _table(first: str, *columns: str) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False, padding=(0, 2), collapse_padding=True)
    table.add_column(first, overflow="fold")
    for column in columns:
        table.add_column(plain(column), justify="left" if column == "outcome" else "right", overflow="fold")
    return table


def _spent(resource: Resource) -> str:
    scale, form = {"s": (1000, "{:,.1f} ms"), "tokens": (1, "{:,.0f}"), "USD": (1, "${:.5f}")}[resource.unit]
    a, b = (form.format(value * scale) for value in (resource.a, resource.b))
    change = "" if resource.ratio is None else f" ({resource.ratio - 1:+.0%})"
    return f"{resource.label}: {a} → {b}{change}"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
