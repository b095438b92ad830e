"""A new run from the answers and verdicts of a stored one."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from judged.judges.choose import FROM_FILE, kind_of
from judged.pipeline.estimate import Estimate, estimate_judging
from judged.pipeline.evidence import evidence
from judged.pipeline.options import RejudgeOptions
from judged.pipeline.panel import Panel, open_panel
from judged.pipeline.scoring import run_judge
from judged.pipeline.start import check_not_misdirected, choose_folder, run_command, with_scoring
from judged.records.errors import InputError
from judged.records.runs import Run, RunInfo
from judged.records.verdicts import Attempt
from judged.store.run_writer import new_run_id, open_run


async def judge_again(old: Run, options: RejudgeOptions) -> Run:
    batch = [Path(path) for path in options.batch_in]
    # A batch's results fit only the samples that its requests were written for.
    old = old if batch else _with_all_evidence(old)
    options = _as_written(old.info, options) if batch else options
    async with open_panel(options, offline=bool(batch), inherited=old.info.metrics) as panel:
        if batch:
            from judged.pipeline.batch import take_batch

            await take_batch(panel.judges, old, batch, options.progress)
        info = _new_info(old.info, panel, options)
        if batch:
            info = replace(info, endpoints=old.info.endpoints | info.endpoints)
        elif not options.base_url:
            check_not_misdirected(old.info, info)
        folder, new = choose_folder(info, options)
        with open_run(folder, info, new) as writer:
            if options.on_start:
                options.on_start(folder)
            for result in old.results:
                if result.case.id not in writer.results:
                    writer.add_result(result)
            for judge in panel.judges:
                await run_judge(judge, writer, options.progress)
            return writer.run


async def estimate_again(old: Run, options: RejudgeOptions) -> Estimate:
    old = _with_all_evidence(old)
    async with open_panel(options, offline=True, inherited=old.info.metrics) as panel:
        unjudged = replace(old, info=_new_info(old.info, panel, options), scores=())
        return await estimate_judging(panel.judges, unjudged)


def _with_all_evidence(run: Run) -> Run:
    """Up to version 0.2.0, a run's evidence lacked some tool results, and did not say when it was known."""
    if run.info.every_turn:
        return run
    results = (replace(each, attempts=tuple(map(_gathered_again, each.attempts))) for each in run.results)
    return replace(run, info=replace(run.info, every_turn=True), results=tuple(results))


def _gathered_again(attempt: Attempt) -> Attempt:
    # Such a run does not say whether the earlier turns of a recorded case are more than history.
    turns = tuple(
        replace(turn, history=turn.latency_s is None and number < len(attempt.turns))
        for number, turn in enumerate(attempt.turns, 1)
    )
    given, _ = evidence(turns, (), None)
    calls = tuple(f"{call.name}{sign}" for turn in turns for call in turn.reply.tool_calls for sign in "( ")
    others = [
        text
        for text in attempt.contexts
        if not text.startswith(calls) and not any(text in each for each in given)
    ]
    contexts, origins = evidence(turns, others, None)
    return replace(attempt, turns=turns, contexts=contexts, origins=origins)


def _new_info(old: RunInfo, panel: Panel, options: RejudgeOptions) -> RunInfo:
    now = datetime.now(old.started.tzinfo)
    command = run_command("rejudge", old.id, panel, options)
    info = replace(old, id=new_run_id(now, old.suite), started=now, rejudged_from=old.id, command=command)
    return with_scoring(info, panel, options)


def _as_written(old: RunInfo, options: RejudgeOptions) -> RejudgeOptions:
    """A batch's results fit only the judge and the repeats that its requests were written for."""
    # A run folder may come from anywhere, so a file that it names is not run unasked.
    judges = options.judge or [judge.name for judge in old.judges if kind_of(judge.name) != FROM_FILE]
    if not judges:
        raise InputError(f"run {old.id} has no judge, so no batch was written for it: name one with --judge")
    minimums, min_each = options.minimums or old.minimums, options.min_each or old.min_each
    return options.but(judge=judges, repeats=old.repeats, seed=old.seed, minimums=minimums, min_each=min_each)
