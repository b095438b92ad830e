"""What --dry-run prints."""

from dataclasses import asdict
from typing import Any

from rich.console import RenderableType

from judged.pipeline.estimate import Estimate
from judged.render.blocks import Facts, Headline, Line
from judged.render.terminal import draw
from judged.summary import figures


def estimate_view(estimate: Estimate) -> RenderableType:
    uses = Facts([(name, figures.usage(used)) for name, used in estimate.usage.items()])
    notes = [Line(note, style="muted") for note in estimate.notes]
    return draw([Headline(f"Dry run, nothing was called: {figures.usage(estimate.total)}"), uses, *notes])


def estimate_document(estimate: Estimate) -> dict[str, Any]:
    return asdict(estimate.total) | asdict(estimate)
