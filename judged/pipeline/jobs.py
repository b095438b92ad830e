"""What is left for a judge to do in a run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from judged.grounding.taint import withhold
from judged.pipeline.samples import Task, tasks_of
from judged.records.runs import Run
from judged.records.scores import JudgeIdentity, Judgement, Sample
from judged.text.fingerprint import fingerprint


@dataclass(frozen=True, slots=True)
class Job:
    """One call's worth of one repeat of an attempt. The jobs with one `key` are stored as one record."""

    case: str
    trial: int
    repeat: int
    draw: int
    """The repeat number that the judge is told. Each trial has its own, so none shares a cached reply."""
    task: Task
    earlier: Judgement | None = None
    """What an earlier try left that still stands."""
    allow_passages: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, int, int]:
        return self.case, self.trial, self.repeat

    @property
    def sample(self) -> Sample:
        return self.task.sample

    @property
    def shown(self) -> Sample:
        """The sample as the judge sees it, without planted instructions."""
        return withhold(self.sample, self.allow_passages)


def plan_jobs(run: Run, judge: JudgeIdentity) -> list[Job]:
    """Every repeat that is missing or ended in an error. An answer that failed its gates has none."""
    info = run.info
    attempts = [
        (result, attempt, list(tasks_of(result.case, attempt, judge, info.every_turn)))
        for result in run.results
        if result.passed
        for attempt in result.trials
        if attempt.passed
    ]
    repeats = 1 if judge.deterministic else info.repeats or 1
    again: set[str] = set()
    if info.repeats is None and not judge.deterministic:
        judged = [
            each.case.id
            for each, attempt, tasks in attempts
            if _need_judge(tasks) and attempt is each.attempt
        ]
        again = _second_opinions(judged, info.seed)
    stored = {(r.case, r.trial, r.repeat): r.judgement for r in run.scores if r.judge == judge.name}
    jobs = []
    for result, attempt, tasks in attempts:
        case, trial = result.case.id, attempt.trial
        # A system prompt is there to instruct, so its instructions are not planted.
        allowed = info.allow_passages + attempt.contexts_of("system")
        twice = case in again and attempt is result.attempt
        for repeat in range(2 if twice else repeats if _need_judge(tasks) else 1):
            left, earlier = _left_of(tasks, stored.get((case, trial, repeat)))
            draw = trial * max(repeats, 2) + repeat
            jobs += [Job(case, trial, repeat, draw, task, earlier, allowed) for task in left]
    return jobs


def _need_judge(tasks: Sequence[Task]) -> bool:
    return any(task.sample.metrics for task in tasks)


def _second_opinions(cases: list[str], seed: int) -> set[str]:
    """A tenth of the answers and at least ten, drawn so that a resumed run draws the same."""
    size = max(10, math.ceil(len(cases) / 10))
    return set(sorted(cases, key=lambda case: fingerprint(seed, case))[:size])


def _left_of(tasks: list[Task], stored: Judgement | None) -> tuple[list[Task], Judgement | None]:
    if stored is None:
        return tasks, None
    kept = {name: score for name, score in stored.scores.items() if score.state != "error"}
    left = [
        Task(
            replace(task.sample, metrics=tuple(name for name in task.sample.metrics if name not in kept)),
            {name: score for name, score in task.settled.items() if name not in kept},
            task.turn,
        )
        for task in tasks
    ]
    return left if _need_judge(left) else [], replace(stored, scores=kept, notes=())
