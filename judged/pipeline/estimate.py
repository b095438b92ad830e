"""--dry-run: the requests, tokens and cost of a run, worked out without calling anything."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from judged.judges.protocol import Judge
from judged.pipeline.jobs import Job, plan_jobs
from judged.pipeline.options import RunOptions
from judged.pipeline.plan import plan_runs
from judged.pipeline.verdicts import decide
from judged.pipeline.workers import work_through
from judged.records.cases import SuiteCase
from judged.records.replies import Reply, ToolCall, Turn
from judged.records.runs import Run
from judged.records.usage import Usage
from judged.records.verdicts import Attempt, CaseResult, Origin
from judged.store.run_folder import load_run
from judged.suites.suite import Suite
from judged.targets.protocol import Target

_SENTENCE = (
    "These twenty words represent a typical sentence of an answer, which the target has not been asked "
    "to produce yet."
)
_ANSWER = " ".join([_SENTENCE] * 5)
_PASSAGES = (_ANSWER,) * 3
_STEPS = (ToolCall("search", {"query": "words"}, _SENTENCE),)


@dataclass(frozen=True, slots=True)
class Estimate:
    usage: dict[str, Usage]
    """For "target", if it is a prompt, and for each judge by name."""
    notes: tuple[str, ...]
    """What the figures assume."""

    @property
    def total(self) -> Usage:
        return sum(self.usage.values(), Usage())


async def estimate_runs(source: Any, options: RunOptions) -> Estimate:
    usage: dict[str, Usage] = {}
    notes: dict[str, None] = {}
    async with plan_runs(source, options, offline=True) as (panel, plans):
        for plan in plans:
            run = Run(plan.info, plan.folder, (), ()) if plan.new else load_run(plan.folder)
            each = await _estimate(plan.suite, plan.target, panel.judges, run)
            notes |= dict.fromkeys(each.notes)
            usage |= {name: usage.get(name, Usage()) + used for name, used in each.usage.items()}
    return Estimate(usage, tuple(notes))


async def _estimate(suite: Suite, target: Target, judges: Sequence[Judge], run: Run) -> Estimate:
    """`run` holds what is done already, which for a new run is nothing."""
    done = {result.case.id for result in run.results}
    cases = [case for case in suite.cases if case.id not in done]
    trials = run.info.trials
    usage = {}
    notes = ["tokens are estimated from the length of the text; thinking and retries are not counted"]
    if not target.live:
        results = [await decide(suite, target, case, trials) for case in cases]
    else:
        results = [_imagined(case, target, trials) for case in cases]
        notes.append("the target is not called: every case is taken to pass with an answer of 100 words")
        if not target.bare_model:
            notes.append("a case without contexts is taken to get three of 100 words")
        spent = [used for case in cases * trials if (used := target.estimate(case, _ANSWER))]
        if len(spent) == len(cases) * trials:
            usage["target"] = sum(spent, Usage())
        else:
            notes.append("what the target itself spends is not counted")
    run = replace(run, results=(*run.results, *results))
    judging = await estimate_judging(judges, run, imagined=target.live and bool(cases))
    return Estimate(usage | judging.usage, (*notes, *judging.notes))


async def estimate_judging(judges: Sequence[Judge], run: Run, imagined: bool = False) -> Estimate:
    usage = {judge.identity.name: Usage() for judge in judges}
    notes = []
    for judge in (judge for judge in judges if judge.most_estimates):
        name, jobs = judge.identity.name, plan_jobs(run, judge.identity)
        asked, share = judge.stand_in() if imagined else (judge, 1)
        # Every n-th job could be the same repeat of each answer, or the same side of each pair of cases.
        some = jobs if len(jobs) <= asked.most_estimates else Random(0).sample(jobs, asked.most_estimates)
        usage[name] = _scaled(await _used(asked, some), share * len(jobs) / max(1, len(some)))
        if share < 1:
            notes.append(f"{name} is taken to ask about {share:.0%} of the answers")
        elif len(some) < len(jobs):
            notes.append(f"{name} is estimated from {len(some):,} of its {len(jobs):,} judgements")
    return Estimate(usage, tuple(notes))


async def _used(judge: Judge, jobs: Sequence[Job]) -> Usage:
    used = []

    async def add(job: Job) -> None:
        used.append(await judge.estimate(job.shown, job.draw))

    if halt := await work_through(jobs, add, judge.concurrency):
        raise halt
    return sum(used, Usage())


def _scaled(usage: Usage, times: float) -> Usage:
    return Usage(
        round(usage.requests * times),
        round(usage.prompt_tokens * times),
        round(usage.completion_tokens * times),
        usage.cost and usage.cost * times,
    )


def _imagined(case: SuiteCase, target: Target, trials: int) -> CaseResult:
    contexts = case.contexts if target.sees_contexts else ()
    if not contexts and not target.bare_model:
        contexts = case.contexts or _PASSAGES
    # The id keeps equal questions from counting as one cached request.
    reply = Reply(f"{case.id} {_ANSWER}", tool_calls=() if target.bare_model else _STEPS)
    turns = tuple(Turn(message, reply) for message in case.turns)
    origins = (Origin("passage", 1),) * len(contexts)
    attempts = (Attempt(turns, (), contexts, trial, origins=origins) for trial in range(trials))
    return CaseResult(case, "PASS", tuple(attempts))
