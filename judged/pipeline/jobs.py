"""What is left for a judge to do in a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from judged.grounding.taint import withhold
from judged.records.runs import Run
from judged.records.scores import JudgeIdentity, Judgement, Sample, Score, Unscored
from judged.records.usage import Usage
from judged.records.verdicts import Attempt, CaseResult
from judged.summary.computed import SEE_REFUSALS
from judged.text.fingerprint import fingerprint
from judged.text.refusals import refuses

_DECLINES = Unscored("abstained", "the answer declines", "declined")
_NO_EVIDENCE = (
    "there is no evidence: put `contexts` in the reply (or beside a recorded answer), "
    "or the tool results in its `steps`"
)
_LACKING = {
    "question": Unscored("skipped", "there is no question: add one to the case", "no_question"),
    "contexts": Unscored("skipped", _NO_EVIDENCE, "no_evidence"),
    "answer": Unscored("skipped", "the reply has no text", "no_answer"),
    "reference": Unscored("skipped", "there is no `reference`: add one to the case", "no_reference"),
}


@dataclass(frozen=True, slots=True)
class Job:
    """One repeat of one answer."""

    case: str
    trial: int
    repeat: int
    draw: int
    """The repeat number that the judge is told. Each trial has its own, so none shares a cached reply."""
    sample: Sample
    """Its `metrics` are those that still need the judge, and may be none."""
    settled: dict[str, Score]
    """Scores that need no judge, or that an earlier try gave."""
    spent: Usage | None = None
    allow_passages: tuple[str, ...] = ()

    @property
    def shown(self) -> Sample:
        """The sample as the judge sees it, without planted instructions."""
        return withhold(self.sample, self.allow_passages)


def plan_jobs(run: Run, judge: JudgeIdentity) -> list[Job]:
    """Every repeat that is missing or ended in an error. An answer that failed its gates has none."""
    answers = [
        (result.case.id, attempt.trial, *sample_of(result, attempt, judge))
        for result in run.results
        if result.passed
        for attempt in result.trials
        if attempt.passed
    ]
    info = run.info
    repeats = 1 if judge.deterministic else info.repeats or 1
    again: set[str] = set()
    if info.repeats is None and not judge.deterministic:
        again = _second_opinions(
            [case for case, trial, sample, _ in answers if sample.metrics and not trial], info.seed
        )
    stored = {(r.case, r.trial, r.repeat): r.judgement for r in run.scores if r.judge == judge.name}
    jobs = [
        Job(case, trial, repeat, trial * max(repeats, 2) + repeat, sample, settled, None, info.allow_passages)
        for case, trial, sample, settled in answers
        for repeat in range(2 if case in again and not trial else repeats if sample.metrics else 1)
    ]
    return [left for job in jobs for left in _left_of(job, stored.get((job.case, job.trial, job.repeat)))]


def sample_of(result: CaseResult, attempt: Attempt, judge: JudgeIdentity) -> tuple[Sample, dict[str, Score]]:
    *earlier, last = attempt.turns
    sample = Sample(
        answer=last.reply.text,
        question=last.message,
        contexts=attempt.contexts,
        references=result.case.references,
        history=tuple((turn.message, turn.reply.text) for turn in earlier),
    )
    if last.reply.declined:
        status = f"the reply's status is {last.reply.get('status')}"
        declined = _DECLINES if last.reply.refused else Unscored("abstained", status, "declined")
        return replace(sample, metrics=()), dict.fromkeys(judge.metrics, declined)
    return with_metrics(sample, judge, refuses(last.reply, result.case.turns))


def with_metrics(sample: Sample, judge: JudgeIdentity, refused: bool) -> tuple[Sample, dict[str, Score]]:
    """The sample with the metrics that are left to the judge, and what is settled for the others."""
    has = {
        "answer": bool(sample.answer.strip()),
        "question": bool(sample.question.strip()),
        "contexts": any(context.strip() for context in sample.contexts),
        "reference": bool(sample.references),
    }
    declined = [name for name in judge.metrics if refused and name in SEE_REFUSALS]
    settled: dict[str, Score] = dict.fromkeys(declined, _DECLINES)
    settled |= {
        name: _LACKING[lacking]
        for name, metric in judge.metrics.items()
        if (lacking := next((each for each in metric.inputs if not has[each]), None))
    }
    return replace(sample, metrics=tuple(name for name in judge.metrics if name not in settled)), settled


def _second_opinions(cases: list[str], seed: int) -> set[str]:
    """A tenth of the answers and at least ten, drawn so that a resumed run draws the same."""
    size = max(10, math.ceil(len(cases) / 10))
    return set(sorted(cases, key=lambda case: fingerprint(seed, case))[:size])


def _left_of(job: Job, stored: Judgement | None) -> Iterator[Job]:
    if stored is None:
        yield job
        return
    kept = {name: score for name, score in stored.scores.items() if score.state != "error"}
    if metrics := tuple(name for name in job.sample.metrics if name not in kept):
        yield replace(job, sample=replace(job.sample, metrics=metrics), settled=kept, spent=stored.usage)
