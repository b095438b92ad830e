"""A run's summary on the terminal."""

from pathlib import Path

from rich.console import RenderableType

from judged.render.blocks import Facts, Line
from judged.render.terminal import draw
from judged.summary.blocks import run_blocks
from judged.summary.run import Summary


def run_view(summary: Summary, stopped: str | None = None) -> RenderableType:
    why = Line(f"stopped: {stopped}" if stopped else "", "warn", "notice")
    return draw([why, *run_blocks(summary, {}), report_paths(summary.run.folder)])


def report_paths(*folders: Path) -> Facts:
    return Facts([("Report", str(folder / "report.html")) for folder in folders])
