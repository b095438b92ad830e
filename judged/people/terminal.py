"""A rating page, ratings and a calibration on the terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from judged.people import blocks as words
from judged.people.blocks import Grid
from judged.people.calibration.records import Bin, Calibration, JudgeCalibration
from judged.people.rating.records import Key
from judged.people.rating.summary import RatingSummary
from judged.render.console import plain
from judged.text.wording import count, listing

LISTED_PAIRS = 15
LISTED_CASES = 5
PLOT_WIDTH = 31


def page_view(key: Key, page: Path, key_file: Path, notes: Sequence[str]) -> RenderableType:
    asked = count(len(key.items), "pair" if key.mode == "pairs" else "answer")
    task = "choose between" if key.mode == "pairs" else f"rate from 1 to {key.points}"
    return Group(
        plain(f"{asked} to {task}, for {listing(key.criteria)}", "bold"),
        "",
        _line("Systems", listing([system.name for system in key.systems])),
        _line("Page", f"{page}  (send raters this file alone)"),
        _line("Key", f"{key_file}  (keep it from them)"),
        *(_line("Note", note) for note in notes),
        _line("Next", "judged ratings FILE ...  with the files that they save"),
    )


def ratings_view(summary: RatingSummary, folders: Sequence[Path]) -> RenderableType:
    lines: list[RenderableType] = [plain(words.raters(summary), "bold")]
    lines += [plain(note, "yellow") for note in summary.notes]
    for name, criterion in summary.criteria.items():
        lines += ["", Text.assemble(plain(name, "bold"), ("  95% intervals in brackets", "dim"))]
        lines += _table(words.systems(summary, criterion))
        pairs = words.pairs(criterion)
        lines += _table(Grid(pairs.heads, pairs.rows[:LISTED_PAIRS], pairs.words))
        if len(pairs.rows) > LISTED_PAIRS:
            lines.append(_indented(f"and {len(pairs.rows) - LISTED_PAIRS} more pairs: see --json", "dim"))
        elif len(pairs.rows) == 1:
            lines.append(_indented(words.pair_reading(criterion.pairs[0]), "bold"))
        lines.append(_indented(words.agreement(criterion.agreement)))
    return Group(*lines, *_reports(folders))


def calibration_view(calibration: Calibration, folders: Sequence[Path]) -> RenderableType:
    lines: list[RenderableType] = [
        Text.assemble(
            ("Calibration", "bold"), ("  never changes a verdict; 95% intervals in brackets", "dim")
        )
    ]
    for found in calibration.judges:
        lines += ["", *_judge(found)]
    for each in calibration.differences:
        figure, remark = words.difference(each)
        lines += ["", plain(figure, "bold"), _indented(remark)]
    if calibration.notes:
        lines += ["", *(_line("Note", note) for note in calibration.notes)]
    return Group(*lines, *_reports(folders))


def _judge(found: JudgeCalibration) -> Iterator[RenderableType]:
    yield plain(words.title(found), "bold")
    figure, *remarks = words.mean(found)
    yield _indented(figure, "bold cyan" if found.mean.corrected else "bold yellow")
    yield from (_indented(remark) for remark in remarks)
    yield ""
    yield _indented(words.basis(found))
    yield from _table(words.accuracies(found))
    yield from map(_indented, words.findings(found))
    yield ""
    yield from _table(words.lengths(found))
    bins = words.reliability(found)
    rows = [[_plot(each), *row] for row, each in zip(bins.rows, found.reliability, strict=True)]
    yield from _table(Grid(["reliability: | judge, ● people", *bins.heads], rows))
    rows = [
        [each.case, plain(each.answer, limit=60).plain, f"{each.score:.2f}", f"{each.people:.2f}"]
        for each in found.disagreements[:LISTED_CASES]
    ]
    yield from _table(Grid(["differ most", "answer", "judge", "people"], rows, words=2))


def _plot(found: Bin) -> str:
    """A line from 0 to 1."""
    people = found.people
    score, value, low, high = (
        round(each * (PLOT_WIDTH - 1)) for each in (found.score, people.value, people.low, people.high)
    )
    marks = {score: "|", value: "●"}
    return "".join(marks.get(place, "─" if low <= place <= high else "·") for place in range(PLOT_WIDTH))


def _table(grid: Grid) -> list[RenderableType]:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for place, head in enumerate(grid.heads):
        table.add_column(head, justify="left" if place < grid.words else "right", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(plain, row))
    return [Padding(table, (0, 0, 0, 2), expand=False), ""] if grid.rows else []


def _indented(text: str, style: str = "") -> RenderableType:
    return Padding(plain(text, style), (0, 0, 0, 2), expand=False)


def _line(head: str, text: str) -> Text:
    return Text.assemble((f"{head:<8}", "bold"), plain(text))


def _reports(folders: Sequence[Path]) -> list[RenderableType]:
    return ["", *(_line("Report", str(folder / "report.html")) for folder in folders)] if folders else []
