"""A comparison on the terminal: the advice, then the gates, then the scores."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from judged.comparison import figures as words
from judged.comparison.records import Candidate, CasePair, Comparison
from judged.render.console import plain
from judged.summary import figures
from judged.summary.tones import TONES

LISTED = 10
"""The most changes of each kind, and the most tags, that are spelled out."""

_COLOURS = {"good": "green", "bad": "red", "warn": "yellow", "neutral": "yellow"}
_STYLES = {outcome: _COLOURS[tone] for outcome, tone in TONES.items()}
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
    gates = candidate.gates
    if gates.outcome == "none_defined":
        yield _line("Gates", "no gates defined", "yellow")
    else:
        yield _line("Gates", f"{gates.outcome}: {words.changes(gates)}", f"bold {_STYLES[gates.outcome]}")
        yield _line("", words.first_attempts(gates.first_attempt))
    for pairs in gates.changed.values():
        for pair in pairs[:LISTED]:
            yield from _change(pair)
        if len(pairs) > LISTED:
            yield _line("", f"and {len(pairs) - LISTED:,} more: see the report")


def _change(pair: CasePair) -> Iterator[RenderableType]:
    change = pair.change or ""
    labels = [label for label in ("regression" * pair.b.case.regression, pair.stability) if label]
    yield Text.assemble(
        (change.rpartition("_")[2].rjust(len(_INDENT) - 2) + "  ", f"bold {_STYLES[change]}"),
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
    yield _line("Scores", f"never change a verdict; {words.intervals(comparison)}", "dim")
    table = _table("metric", "A", "B", "B − A", "n", "judge noise", "outcome")
    for metric in candidate.differences:
        table.add_row(
            plain(metric.name),
            *("" if mean is None else f"{mean:.2f}" for mean in (metric.a, metric.b)),
            # On a narrow terminal the line then breaks before the interval, and not inside it.
            words.difference(metric).replace(", ", ","),
            f"{metric.n:,}",
            metric.noise,
            Text(metric.outcome, _STYLES[metric.outcome]),
        )
    yield table
    for sentence, names in words.explanations(candidate.differences).items():
        yield plain(f"{', '.join(names)}: {sentence}", "dim", 1000)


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
    tags = words.worst_tags(candidate)
    for tag in tags[:LISTED]:
        deltas = (f"{tag.deltas[name]:+.2f}" if name in tag.deltas else "" for name in names)
        table.add_row(plain(tag.tag, limit=40), f"{tag.n:,}", f"{tag.passed_a} → {tag.passed_b}", *deltas)
    yield table
    if len(tags) > LISTED:
        yield plain(f"and {len(tags) - LISTED:,} more tags: see the report", "dim")


def _rest(candidate: Candidate) -> Iterator[RenderableType]:
    for place, resource in enumerate(candidate.resources):
        yield _line("" if place else "Target", words.spent(resource))
    for label, ids in words.unpaired(candidate).items():
        more = f" and {len(ids) - LISTED:,} more" if len(ids) > LISTED else ""
        yield _line(label, ", ".join(ids[:LISTED]) + more)
    if won := candidate.pairwise:
        yield _line("Pairwise", words.win_rate(won))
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
