"""Asking a judge about rated answers again, each by a standard that was learnt without it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from judged.judges.llm.judge import LlmJudge
from judged.judges.standard import Standard
from judged.people.calibration.rated import Key, Rated
from judged.pipeline.jobs import Job, plan_jobs
from judged.pipeline.samples import BY_TURN
from judged.pipeline.scoring import ask, complete
from judged.pipeline.workers import Progress, work_through
from judged.records.errors import InputError
from judged.records.scores import JudgeIdentity, Score, Unscored
from judged.records.usage import Usage

MOST_FAILED = 0.1


def jobs_of(rated: Rated, judge: JudgeIdentity, metrics: Collection[str]) -> list[Job]:
    """For the answer that people saw, judged once."""
    alone = replace(rated.run, info=replace(rated.run.info, repeats=1), results=(rated.result,), scores=())
    asked = replace(judge, metrics={name: each for name, each in judge.metrics.items() if name in metrics})
    jobs = plan_jobs(alone, asked)
    return [job for job in jobs if job.trial == rated.result.attempt.trial and job.sample.metrics]


class Trial:
    def __init__(self, judge: LlmJudge, progress: Progress) -> None:
        self.judge, self._progress = judge, progress
        self.usage = Usage()

    async def scores(
        self, rated: Sequence[Rated], metric: str, standards: Mapping[int, Standard]
    ) -> dict[Key, Score]:
        """`standards` are by fold. An answer that the judge fails on is left out."""
        found: dict[Key, Score] = {}

        async def judge_one(each: Rated) -> None:
            # Faithfulness and relevancy share a request, here as in a run.
            jobs = jobs_of(each, self.judge.identity, BY_TURN if metric in BY_TURN else [metric])
            judgement = complete([(job, (await ask(self.judge, [job]))[0]) for job in jobs])
            found[each.key] = judgement.scores[metric]
            self.usage += judgement.usage or Usage()
            self._progress(self.judge.identity.name, len(found), len(rated))

        for fold, standard in standards.items():
            self.judge.adopt(standard)
            held = [each for each in rated if each.fold == fold]
            if halt := await work_through(held, judge_one, self.judge.concurrency):
                raise InputError(f"nothing is saved, since the trial was cut short: {halt}")
        failed = {k: s.reason for k, s in found.items() if isinstance(s, Unscored) and s.state == "error"}
        if len(failed) > MOST_FAILED * len(rated):
            raise InputError(
                f"nothing is saved, since the judge failed on {len(failed)} of {len(rated)} rated answers: "
                f"{next(iter(failed.values()))}"
            )
        return {key: score for key, score in found.items() if key not in failed}
