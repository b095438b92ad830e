"""A suite run one case at a time by a test runner, perhaps in several processes, into one run folder."""

import asyncio
import io
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from judged.config.secrets import mask_json
from judged.pipeline.options import RunOptions
from judged.pipeline.panel import open_panel
from judged.pipeline.plan import plan_run, run_watched
from judged.pipeline.scoring import run_judge
from judged.pipeline.start import run_command
from judged.pipeline.workers import silent
from judged.records.runs import Run, RunInfo
from judged.records.scores import ScoreRecord
from judged.records.verdicts import CaseResult
from judged.store.run_folder import adapter
from judged.store.run_writer import RunWriter, default_folder, open_run
from judged.suites.suite import Suite
from judged.summary.case_scores import case_scores
from judged.text.fingerprint import fingerprint
from judged.user_code.reads import Entry, Reads, store_reads


@dataclass(frozen=True)
class Part:
    """One case's part of a run."""

    info: RunInfo
    position: int
    last: int
    """The position of the suite's last case."""
    result: CaseResult
    scores: tuple[ScoreRecord, ...]
    reads: tuple[Entry, ...]

    def to_json(self) -> str:
        return mask_json(adapter(Part).dump_json(self).decode())

    def properties(self) -> list[tuple[str, Any]]:
        """The verdict, and each metric's state and value. Later judges' names precede their metrics."""
        found: dict[str, Any] = {"verdict": self.result.verdict}
        run = Run(self.info, Path(), (self.result,), self.scores)
        for judge in self.info.judges:
            for metric in judge.metrics:
                [score] = case_scores(run, judge.name, metric).values()
                name = f"{judge.name}.{metric}" if f"{metric}_state" in found else metric
                found |= {f"{name}_state": score.state, name: score.value, f"{name}_risk": score.risk}
        return [(name, value) for name, value in found.items() if value is not None]


class CaseRunner:
    """Keeps the suite's target and judges open between cases."""

    def __init__(self, suite: Suite, options: RunOptions) -> None:
        self._suite, self._options = suite, options
        # With a factory it leaves the thread's own event loop to other tests.
        self._loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._stack = AsyncExitStack()

    def open(self) -> None:
        self._loop.run(self._open())

    def run(self, position: int) -> Part:
        """Raises Halt if the case is left without a verdict."""
        return self._loop.run(self._run(position))

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._stack.aclose())

    async def _open(self) -> None:
        suite, enter = self._suite, self._stack.enter_async_context
        self._panel = await enter(open_panel(self._options, suite.judges, suite.metrics))
        command = run_command("run", suite.path, self._panel, self._options)
        self._plan = await enter(plan_run(suite, self._panel, self._options, command, Reads(suite.folder)))

    async def _run(self, position: int) -> Part:
        case = self._suite.cases[position]
        info = replace(self._plan.info, case_ids=(case.id,))
        writer = RunWriter(Run(info, Path(), (), ()), io.BytesIO(), io.BytesIO())
        if halt := await run_watched(self._plan, replace(self._suite, cases=(case,)), writer, silent):
            raise halt
        for judge in self._panel.judges:
            await run_judge(judge, writer, silent)
        last, reads = len(self._suite.cases) - 1, tuple(self._plan.reads.entries)
        return Part(info, position, last, writer.results[case.id], writer.run.scores, reads)


def join(texts: Sequence[str]) -> Run:
    """Write the parts of one suite, each as JSON, to a new run folder."""
    # A case that the test runner repeated counts as it ended.
    by_position: dict[int, Part] = {part.position: part for part in map(adapter(Part).validate_json, texts)}
    parts = [part for _, part in sorted(by_position.items())]
    info = replace(parts[0].info, case_ids=tuple(part.result.case.id for part in parts))
    if len(parts) <= parts[0].last:  # so that --resume does not take some cases for the whole suite
        info = replace(info, suite_fingerprint=fingerprint(info.suite_fingerprint, info.case_ids))
    with open_run(default_folder(info), info, new=True) as writer:
        store_reads(writer.folder, {entry for part in parts for entry in part.reads})
        for part in parts:
            writer.add_result(part.result)
            for record in part.scores:
                writer.add_score(record)
        return writer.run
