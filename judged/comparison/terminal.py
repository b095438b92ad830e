"""A comparison on the terminal."""

from pathlib import Path

from rich.console import RenderableType

from judged.comparison.blocks import comparison_blocks
from judged.comparison.records import Comparison
from judged.render.terminal import draw
from judged.summary.terminal import report_paths


def comparison_view(comparison: Comparison, folder: Path) -> RenderableType:
    return draw([*comparison_blocks(comparison), report_paths(folder)])
