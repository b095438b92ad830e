"""What `rate`, `ratings` and `calibrate` print."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import RenderableType

from judged.people.calibration.blocks import calibration_panel
from judged.people.calibration.records import Calibration
from judged.people.rating.blocks import ratings_panel
from judged.people.rating.records import Key
from judged.people.rating.summary import RatingSummary
from judged.render.blocks import Facts, Headline, Line
from judged.render.terminal import draw
from judged.summary.terminal import report_paths
from judged.text.wording import count, listing


def page_view(key: Key, page: Path, key_file: Path, notes: Sequence[str]) -> RenderableType:
    asked = count(len(key.items), "pair" if key.mode == "pairs" else "answer")
    task = "choose between" if key.mode == "pairs" else f"rate from 1 to {key.points}"
    facts = [
        ("Systems", listing([system.name for system in key.systems])),
        ("Page", f"{page} (send raters this file alone)"),
        ("Key", f"{key_file} (keep it from them)"),
        *(("Note", note) for note in notes),
        ("Next", "judged ratings FILE ... with the files that they save"),
    ]
    return draw([Headline(f"{asked} to {task}, for {listing(key.criteria)}"), Facts(facts)])


def ratings_view(summary: RatingSummary, folders: Sequence[Path]) -> RenderableType:
    notes = [Line(note, "warn") for note in summary.notes]
    return draw([*notes, ratings_panel(summary), report_paths(*folders)])


def calibration_view(found: Calibration, folders: Sequence[Path]) -> RenderableType:
    return draw([calibration_panel(found.judges, found.differences, found.notes), report_paths(*folders)])
