"""The judge's side: the planted answers and the untouched ones, judged as a run would judge them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from judged.authoring.probing.answer import Answer
from judged.authoring.probing.records import KINDS, Kind, ProbedJudge
from judged.judges.protocol import Judge
from judged.pipeline.jobs import Job, plan_jobs
from judged.pipeline.scoring import ask, complete, failed
from judged.pipeline.workers import Progress, work_through
from judged.records.replies import Reply
from judged.records.runs import Run
from judged.records.scores import Judgement, Score, Scored, Unscored
from judged.records.verdicts import CaseResult

Planted = tuple[Answer, dict[Kind, Reply]]
Scores = Mapping[str, Score]

_LOW = 0.5
_FALSE = ("number", "name", "negation", "invention")
"""Only faithfulness can show these. Relevancy may show the others."""


async def probe_judge(judge: Judge, run: Run, planted: Sequence[Planted], progress: Progress) -> ProbedJudge:
    replies = [(answer, reply) for answer, faulty in planted for reply in (answer.reply, *faulty.values())]
    scores = iter(await _scores(judge, run, replies, progress))
    flagged: dict[str, bool] = {}
    caught: dict[Kind, dict[str, bool]] = {kind: {} for kind in KINDS}
    unjudged: Counter[str] = Counter()
    for answer, faulty in planted:
        untouched = next(scores)
        before = set() if answer.declines else _faults_found(untouched)
        if reason := _unjudged(untouched, None):
            unjudged[reason] += 1
        elif not answer.declines:
            flagged[answer.case.id] = bool(before)
        for kind in faulty:
            own = next(scores)
            if reason := _unjudged(own, kind) or _unjudged(untouched, None):
                unjudged[reason] += 1
            else:
                caught[kind][answer.case.id] = bool(_faults_found(own) - before)
    return ProbedJudge(judge.identity.name, flagged, caught, dict(unjudged))


def _faults_found(scores: Scores) -> set[str]:
    """The claims that failed, and the metrics that are low or that took the answer for a refusal."""
    found = set()
    for metric, score in scores.items():
        if isinstance(score, Scored) and score.claims:
            found |= {claim.text for claim in score.claims if claim.failed}
        elif score.value < _LOW if isinstance(score, Scored) else score.state == "abstained":
            found.add(metric)
    return found


def _unjudged(scores: Scores, kind: Kind | None) -> str | None:
    needed = [scores["faithfulness"]] if kind in _FALSE and "faithfulness" in scores else [*scores.values()]
    lacking = [each for each in needed if isinstance(each, Unscored) and each.state != "abstained"]
    errors = [each for each in lacking if each.state == "error"]
    return (errors or lacking)[0].reason if errors or (lacking and len(lacking) == len(needed)) else None


async def _scores(
    judge: Judge, run: Run, replies: Sequence[tuple[Answer, Reply]], progress: Progress
) -> list[Scores]:
    results = tuple(_as_result(str(at), *each) for at, each in enumerate(replies))
    jobs = plan_jobs(Run(replace(run.info, repeats=1), run.folder, results, ()), judge.identity)
    asked = [job for job in jobs if job.sample.metrics]
    done: dict[int, Judgement] = {}

    async def judge_batch(batch: Sequence[Job]) -> None:
        done.update(zip(map(id, batch), await ask(judge, batch), strict=True))
        progress(judge.identity.name, len(done), len(asked))

    batches = [asked[at : at + judge.batch_size] for at in range(0, len(asked), judge.batch_size)]
    halt = await work_through(batches, judge_batch, judge.concurrency)
    parts: dict[str, list[tuple[Job, Judgement]]] = defaultdict(list)
    for job in jobs:
        parts[job.case].append((job, done.get(id(job)) or failed(job, str(halt), "halted")))
    return [complete(parts[result.case.id]).scores for result in results]


def _as_result(id: str, answer: Answer, reply: Reply) -> CaseResult:
    """The earlier turns are shown as history and not judged, since the fault is in the last."""
    *earlier, last = answer.attempt.turns
    turns = (*(replace(turn, history=True) for turn in earlier), replace(last, reply=reply))
    return CaseResult(replace(answer.case, id=id), "PASS", (replace(answer.attempt, turns=turns, trial=0),))
