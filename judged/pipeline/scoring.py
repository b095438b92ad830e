"""Judging the answers that passed. Whatever a judge does ends here, as a score or an `error`."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from judged.config.secrets import notice_environment_keys
from judged.grounding.taint import explain, withheld
from judged.judges.protocol import Judge
from judged.pipeline.jobs import Job, plan_jobs
from judged.pipeline.samples import BY_TURN, NOTHING_YET, tasks_of
from judged.pipeline.turns import of_turns
from judged.pipeline.workers import Progress, work_through
from judged.records.cases import Case
from judged.records.errors import Halt, JudgedError
from judged.records.scores import Cause, Judgement, Score, Scored, ScoreRecord, Unscored, judge_failed
from judged.records.verdicts import Attempt
from judged.store.run_writer import RunWriter
from judged.text.wording import cut


async def run_judge(judge: Judge, writer: RunWriter, progress: Progress) -> None:
    name = judge.identity.name
    jobs = plan_jobs(writer.run, judge.identity)
    pending = {id(job): job for job in jobs}
    together: dict[tuple[str, int, int], list[Job]] = defaultdict(list)
    for job in jobs:
        together[job.key].append(job)
    done: dict[int, Judgement] = {}

    def store(job: Job, judgement: Judgement) -> None:
        done[id(job)] = judgement
        del pending[id(job)]
        if all(id(each) in done for each in together[job.key]):
            whole = complete([(each, done.pop(id(each))) for each in together[job.key]])
            writer.add_score(ScoreRecord(job.case, job.trial, name, job.repeat, whole))
        progress(name, len(jobs) - len(pending), len(jobs))

    async def judge_batch(batch: Sequence[Job]) -> None:
        for job, judgement in zip(batch, await ask(judge, batch), strict=True):
            store(job, judgement)

    progress(name, 0, len(jobs))
    by_draw: dict[int, list[Job]] = defaultdict(list)
    for job in jobs:
        if job.sample.metrics:
            by_draw[job.draw].append(job)
        else:
            store(job, Judgement({}))
    size = judge.batch_size
    batches = [same[start : start + size] for same in by_draw.values() for start in range(0, len(same), size)]
    if halt := await work_through(batches, judge_batch, judge.concurrency):
        for job in list(pending.values()):
            store(job, failed(job, str(halt), "halted"))


async def score_one(judge: Judge, case: Case, attempt: Attempt) -> dict[str, Score]:
    parts = []
    for task in tasks_of(case, attempt, judge.identity, every_turn=True):
        job = Job(case.id, 0, 0, 0, task)
        try:
            [judgement] = await ask(judge, [job]) if job.sample.metrics else [Judgement({})]
        except Halt as halt:
            judgement = failed(job, str(halt), "halted")
        parts.append((job, judgement))
    return complete(parts).scores


async def ask(judge: Judge, batch: Sequence[Job]) -> Sequence[Judgement]:
    deadline = asyncio.timeout(judge.timeout_s)
    try:
        async with deadline:
            judgements = await judge.judge([job.shown for job in batch], batch[0].draw)
        if len(judgements) != len(batch) or not all(isinstance(each, Judgement) for each in judgements):
            raise JudgedError("the judge did not return one Judgement for each sample")
    except Halt:
        raise
    except (Exception, SystemExit) as error:
        if deadline.expired():
            raise Halt(f"the judge gave no answer within {judge.timeout_s:g} s") from None
        notice_environment_keys()  # it may have loaded a .env file
        reason = str(error) if isinstance(error, JudgedError) else f"the judge raised {cut(repr(error), 500)}"
        return [failed(job, reason, "judge_failed") for job in batch]
    return judgements


def complete(parts: Sequence[tuple[Job, Judgement]]) -> Judgement:
    """One record from the jobs of an attempt, with what was settled and spent before."""
    earlier = parts[0][0].earlier or Judgement({})
    scores = dict(earlier.scores)
    by_turn: dict[str, dict[int, Score]] = defaultdict(dict)
    sentences = dict.fromkeys(earlier.withheld)
    for job, judgement in parts:
        own = withheld(job.sample, job.allow_passages) if job.sample.metrics else ()
        sentences |= dict.fromkeys(own)
        given = {metric: explain(_score(job, judgement, metric), own) for metric in job.sample.metrics}
        for metric, score in (job.task.settled | given).items():
            if job.task.turn and metric in BY_TURN:
                by_turn[metric][job.task.turn] = score
            else:
                scores[metric] = score
    scores |= {metric: of_turns(turns) for metric, turns in by_turn.items()}
    judgements = [earlier, *(judgement for _, judgement in parts)]
    spent = [each.usage for each in judgements if each.usage]
    notes = tuple(dict.fromkeys(note for each in judgements for note in each.notes))
    triage = tuple(each for _, judgement in parts for each in judgement.triage)
    return Judgement(scores, reduce(add, spent) if spent else None, notes, tuple(sentences), triage)


def _score(job: Job, judgement: Judgement, metric: str) -> Score:
    score = judgement.scores.get(metric)
    if not isinstance(score, Scored | Unscored):
        return judge_failed("the judge gave no score")
    if isinstance(score, Scored) and job.sample.contexts is NOTHING_YET:
        return replace(score, claims=tuple(replace(claim, evidence=()) for claim in score.claims))
    return score


def failed(job: Job, reason: str, cause: Cause) -> Judgement:
    return Judgement(dict.fromkeys(job.sample.metrics, Unscored("error", reason, cause)))
