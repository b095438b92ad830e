"""`judged.probe`: whether a suite would notice a wrong answer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judged.api.arguments import takes
from judged.api.result import RunReference, finish, run_of
from judged.api.sync import sync
from judged.api.viewed import Viewed
from judged.authoring.probing.options import ProbeOptions
from judged.authoring.probing.probing import probe_run
from judged.authoring.probing.records import Probe, ProbedCase
from judged.authoring.probing.stored import store_probe
from judged.authoring.probing.view import probe_document, probe_panel
from judged.render.blocks import Block
from judged.summary.blocks import report_paths

_ON_A_SCREEN = 3


@dataclass(frozen=True, repr=False)
class ProbeResult(Viewed):
    probe: Probe
    folder: Path
    """Of the run, whose reports now show it."""

    @property
    def cases(self) -> tuple[ProbedCase, ...]:
        """Each with its `id`, the kinds of fault that it `missed`, and the gates to add to its `expect`."""
        return self.probe.cases

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return probe_document(self.probe) | {"folder": str(self.folder)}

    def _blocks(self) -> list[Block]:
        return [probe_panel(self.probe, len(self.cases), listed=True), report_paths(self.folder)]

    def _screen_blocks(self) -> list[Block]:
        return [probe_panel(self.probe, _ON_A_SCREEN, listed=True), report_paths(self.folder)]


@takes(ProbeOptions)
async def aprobe(run: RunReference = "latest", **options: Any) -> ProbeResult:
    """Plant faults in a run's passing answers, and say which the gates and the judge let through.

    The target is not called and no verdict changes. The judge is the local one, or none if the run had none.

    Args:
        run: A result, a run's folder, id or label, or `latest`.
    """
    settings, stored = ProbeOptions.of(options), run_of(run)
    found = await probe_run(stored, settings)
    store_probe(found, stored.folder)
    return ProbeResult(found, finish(stored).folder)


probe = sync(aprobe)
