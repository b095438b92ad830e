"""Judging the answers that passed. Whatever a judge does ends here, as a score or an `error`."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from judged.config.secrets import notice_environment_keys
from judged.grounding.taint import explain, withheld
from judged.judges.protocol import Judge
from judged.pipeline.jobs import Job, plan_jobs, with_metrics
from judged.pipeline.workers import Progress, work_through
from judged.records.errors import Halt, JudgedError
from judged.records.scores import Cause, Judgement, Sample, Score, Scored, ScoreRecord, Unscored, judge_failed
from judged.store.run_writer import RunWriter
from judged.text.refusals import is_refusal
from judged.text.wording import cut


async def run_judge(judge: Judge, writer: RunWriter, progress: Progress) -> None:
    name = judge.identity.name
    jobs = plan_jobs(writer.run, judge.identity)
    pending = {id(job): job for job in jobs}

    def store(job: Job, judgement: Judgement) -> None:
        writer.add_score(ScoreRecord(job.case, job.trial, name, job.repeat, complete(job, judgement)))
        del pending[id(job)]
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


async def score_one(judge: Judge, sample: Sample) -> dict[str, Score]:
    asked = " ".join([*(message for message, _ in sample.history), sample.question or ""])
    job = Job("", 0, 0, 0, *with_metrics(sample, judge.identity, is_refusal(sample.answer, asked)))
    try:
        [judgement] = await ask(judge, [job]) if job.sample.metrics else [Judgement({})]
    except Halt as halt:
        judgement = failed(job, str(halt), "halted")
    return complete(job, judgement).scores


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


def complete(job: Job, judgement: Judgement) -> Judgement:
    """A score for every metric of the job, with what was settled and spent before."""
    scores: dict[str, Score] = dict(job.settled)
    sentences = withheld(job.sample, job.allow_passages) if job.sample.metrics else ()
    for metric in job.sample.metrics:
        score = judgement.scores.get(metric)
        if not isinstance(score, Scored | Unscored):
            score = judge_failed("the judge gave no score")
        scores[metric] = explain(score, sentences)
    usage = job.spent + judgement.usage if job.spent and judgement.usage else job.spent or judgement.usage
    return Judgement(scores, usage, judgement.notes, sentences)


def failed(job: Job, reason: str, cause: Cause) -> Judgement:
    return Judgement(dict.fromkeys(job.sample.metrics, Unscored("error", reason, cause)))
