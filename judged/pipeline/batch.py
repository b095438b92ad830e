"""--batch-out and --batch-in: a run's judging as a file of requests, and as a file of their results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judged.judges.protocol import Judge
from judged.llm.asker import Asker, Question
from judged.llm.batch import BatchAsker, custom_id, read_results, write_requests
from judged.llm.budget import Budget
from judged.llm.client import Client
from judged.pipeline.command_line import command_line
from judged.pipeline.jobs import plan_jobs
from judged.pipeline.options import RejudgeOptions, RunOptions
from judged.pipeline.panel import Panel
from judged.pipeline.plan import Plan, carry_out
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.cache import Cache


async def run_for_batch(
    plan: Plan, panel: Panel, options: RunOptions, path: Path
) -> tuple[Run, str | None, tuple[str, ...]]:
    """The run, why it stopped early if it did, and what to tell the user."""
    judge, asker = _batch_judge(panel.judges)
    _check_path(path)
    run, stopped = await carry_out(plan, panel, options)
    files = write_requests(asker, _questions(judge, run), path)
    notes = [f"{count} requests written to {file}" for file, count in files.items()]
    then = command_line("rejudge", run.folder, options=RejudgeOptions(batch_in=["RESULTS"]))
    return run, stopped, (*notes, f"when the results are back: {then}")


def _batch_judge(judges: Sequence[Judge]) -> tuple[Judge, Asker]:
    found = [(judge, judge.asker) for judge in judges if judge.asker]
    if len(found) != 1:
        raise InputError("a batch is for exactly one judge of the kind openai:MODEL: name it with --judge")
    return found[0]


def _check_path(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            first = file.readline()
        if not (b'"custom_id"' in first and b'"/v1/chat/completions"' in first):
            raise InputError(f"{path} exists and is not a batch of requests: give --batch-out another name")


def take_batch(judges: Sequence[Judge], run: Run, paths: Sequence[Path]) -> None:
    """From now on the judge answers from these results, and has the settings that it had in `run`."""
    judge, live = _batch_judge(judges)
    results = read_results(paths)
    written = next((each for each in run.info.judges if each.name == judge.identity.name), judge.identity)
    client = Client(live.settings_with(written.details), live.client.model, Budget())
    # The run keeps only a fingerprint of extra_body, and a reply must not be cached under other settings.
    same_body = written.details.get("extra_body") == live.details.get("extra_body")
    cache = live.cache if same_body else Cache(enabled=False)
    judge.asker = BatchAsker(client, cache, results)
    judge.identity = replace(judge.identity, details=written.details)
    if not any(custom_id(judge.asker, *asked) in results for asked in _questions(judge, run)):
        raise InputError(
            f"no result in {', '.join(map(str, paths))} belongs to run {run.info.id}: "
            "name the run, the --judge and the metrics that the batch was written with"
        )


def _questions(judge: Judge, run: Run) -> Iterator[tuple[Question[Any], int]]:
    for job in plan_jobs(replace(run, scores=()), judge.identity):
        for question in judge.questions(job.shown):
            yield question, job.draw
