"""--batch-out and --batch-in: a run's judging as a file of requests, and as a file of their results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judged.judges.llm.judge import LlmJudge
from judged.judges.protocol import Judge
from judged.judges.standard import DETAIL, read_standard, write_standard
from judged.llm.asker import Asker, Question
from judged.llm.batch import BatchAsker, check_batch_path, custom_id, read_results, write_requests
from judged.llm.budget import Budget
from judged.llm.client import Client
from judged.pipeline.command_line import command_line
from judged.pipeline.jobs import Job, plan_jobs
from judged.pipeline.options import RejudgeOptions, RunOptions
from judged.pipeline.panel import Panel
from judged.pipeline.plan import Plan, carry_out
from judged.pipeline.scoring import run_judge
from judged.pipeline.workers import Progress, work_through
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.cache import Cache
from judged.store.run_writer import open_run

STANDARD = "batch-standard.json"
"""In the run's folder, a copy of the file that the requests were written by."""


async def run_for_batch(
    plan: Plan, panel: Panel, options: RunOptions, path: Path
) -> tuple[Run, str | None, tuple[str, ...]]:
    """The run, why it stopped early if it did, and what to tell the user."""
    judge, asker = _batch_judge(panel.judges)
    check_batch_path(path)
    run, stopped = await carry_out(plan, panel, options)
    questions = await _questions(judge, run, options.progress)
    if isinstance(judge, LlmJudge) and judge.standard:
        write_standard(judge.standard, run.folder / STANDARD)
    files = write_requests(asker, questions, path)
    if not questions and len(panel.judges) == 1:
        # No results will come back, as when a cascade is sure of every answer.
        with open_run(run.folder, run.info, new=False) as writer:
            await run_judge(judge, writer, options.progress)
            return writer.run, stopped, (f"nothing was left to ask: {path} is empty, and the run is judged",)
    notes = [f"{count} requests written to {file}" for file, count in files.items()]
    then = command_line("rejudge", run.folder, options=RejudgeOptions(batch_in=["RESULTS"]))
    return run, stopped, (*notes, f"when the results are back: {then}")


def _batch_judge(judges: Sequence[Judge]) -> tuple[Judge, Asker]:
    found = [(judge, judge.asker) for judge in judges if judge.asker]
    if len(found) != 1:
        raise InputError(
            "a batch is for exactly one judge of the kind openai:MODEL or cascade:MODEL: name it with --judge"
        )
    return found[0]


async def take_batch(judges: Sequence[Judge], run: Run, paths: Sequence[Path], progress: Progress) -> None:
    """From now on the judge answers from these results, and has the settings that it had in `run`."""
    judge, live = _batch_judge(judges)
    results = read_results(paths)
    written = next((each for each in run.info.judges if each.name == judge.identity.name), judge.identity)
    if isinstance(judge, LlmJudge):
        _adopt_as_written(judge, run, written.details.get(DETAIL))
    client = Client(live.settings_with(written.details), live.client.model, Budget())
    # The run keeps only a fingerprint of extra_body, and a reply must not be cached under other settings.
    same_body = written.details.get("extra_body") == live.details.get("extra_body")
    cache = live.cache if same_body else Cache(enabled=False)
    judge.asker = BatchAsker(client, cache, results)
    judge.identity = replace(judge.identity, details=written.details)
    if not any(custom_id(judge.asker, *asked) in results for asked in await _questions(judge, run, progress)):
        raise InputError(
            f"no result in {', '.join(map(str, paths))} belongs to run {run.info.id}: "
            "name the run, the --judge and the metrics that the batch was written with"
        )


def _adopt_as_written(judge: LlmJudge, run: Run, wanted: str | None) -> None:
    if not judge.standard and wanted and (run.folder / STANDARD).exists():
        judge.adopt(read_standard(run.folder / STANDARD))
    if judge.identity.details.get(DETAIL) != wanted:
        remedy = "name the file that it had with" if wanted else "it had none, so leave out"
        raise InputError(f"run {run.info.id} was not judged by this calibration: {remedy} --calibration")


async def _questions(judge: Judge, run: Run, progress: Progress) -> list[tuple[Question[Any], int]]:
    """In the order of the cases. A cascade has to read each answer first, so several are asked at a time."""
    jobs = plan_jobs(replace(run, scores=()), judge.identity)
    found: dict[int, Sequence[Question[Any]]] = {}

    async def collect(job: Job) -> None:
        found[id(job)] = await judge.questions(job.shown, job.draw)
        progress("requests", len(found), len(jobs))

    if halt := await work_through(jobs, collect, judge.concurrency):
        raise halt
    return [(question, job.draw) for job in jobs for question in found[id(job)]]
