"""What --dry-run prints."""

from dataclasses import asdict
from typing import Any

from rich.console import Group, RenderableType

from judged.pipeline.estimate import Estimate
from judged.render.console import plain
from judged.summary import figures


def estimate_view(estimate: Estimate) -> RenderableType:
    return Group(
        plain(f"Dry run, nothing was called: {figures.usage(estimate.total)}", "bold"),
        *(plain(f"  {name}: {figures.usage(used)}") for name, used in estimate.usage.items()),
        *(plain(note, "dim") for note in estimate.notes),
    )


def estimate_document(estimate: Estimate) -> dict[str, Any]:
    return asdict(estimate.total) | asdict(estimate)
