"""All the figures of one run. The terminal, the reports and --json only show them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from judged.records.replies import Reply
from judged.records.runs import Run
from judged.records.scores import STATES, Cause, JudgeIdentity, State
from judged.records.usage import Usage
from judged.records.verdicts import CaseResult
from judged.stats.intervals import Interval, mean_interval, wilson
from judged.summary.case_scores import CaseScore, case_scores
from judged.summary.computed import ANSWER_RATE, SEE_REFUSALS, answer_shares, computed_scores
from judged.summary.min_each import ROUNDING, EachCondition, each_condition
from judged.summary.risky import Risky, riskiest
from judged.summary.trials import Reliability, reliability
from judged.summary.variance import Agreement, Noise, agreement, judge_noise
from judged.text.wording import count

_TOOL_GUARDS = ("tools_not_called", "tools_allowed")


@dataclass(frozen=True)
class MetricSummary:
    metric: str
    judge: JudgeIdentity | None
    """None for a metric that is computed, not judged."""
    scores: dict[str, CaseScore]
    counts: dict[State, int]
    mean: Interval | None
    with_errors: tuple[float, float] | None
    """The mean if every `error` were 0, and if every one were 1."""
    perfect: Interval | None
    """The share of scored answers with the value 1."""
    causes: tuple[tuple[State, Cause, str, int], ...]
    """Why scores are `skipped` or `error`, the commonest first."""
    noise: Noise | None
    answer_rate: Interval | None = None
    """The run's, which stands beside every judged mean."""


@dataclass(frozen=True)
class Condition:
    """A minimum that the user asked of a metric's mean."""

    metric: str
    judge: str | None
    minimum: float
    shown: float | None
    """The mean with errors and answers without evidence counted as 0; None when nothing was scored."""

    @property
    def held(self) -> bool:
        return self.shown is not None and self.shown >= self.minimum - ROUNDING


@dataclass(frozen=True)
class Summary:
    run: Run
    passed: int
    flaky: int
    failed: int
    pending: tuple[str, ...]
    """The ids of cases without a verdict."""
    pass_rate: Interval | None
    """FLAKY counts as a pass. None when the suite has no gates."""
    reliability: tuple[Reliability, ...]
    metrics: tuple[MetricSummary, ...]
    computed: tuple[MetricSummary, ...]
    answered: MetricSummary | None
    """The answer rate of a judged run, whether or not it is among `computed`."""
    agreements: tuple[Agreement, ...]
    riskiest: tuple[Risky, ...]
    conditions: tuple[Condition | EachCondition, ...]
    judging_incomplete: bool
    target_usage: Usage | None
    judge_usage: dict[str, Usage]
    notes: tuple[str, ...]

    @property
    def name(self) -> str:
        info = self.run.info
        return info.suite if info.title == info.suite else f"{info.suite} ({info.title})"

    @property
    def labelled(self) -> list[tuple[str, MetricSummary]]:
        """The judged metrics, then the computed ones. In a panel each label names its judge."""
        panel = len(self.run.info.judges) > 1
        return [
            (f"{each.metric} ({each.judge.name})" if panel and each.judge else each.metric, each)
            for each in self.metrics + self.computed
        ]

    @property
    def exit_code(self) -> int:
        if self.failed:
            return 1
        if self.pending:
            return 4
        return 0 if all(condition.held for condition in self.conditions) else 3

    @property
    def headline(self) -> str:
        total = len(self.run.info.case_ids)
        if self.failed:
            failed = f"{self.failed:,} of {count(total)} failed"
            return failed if self.run.info.gated else f"{failed}; no gates defined"
        if self.pending:
            return f"no failure so far, but no verdict for {len(self.pending):,} of {count(total)}"
        if not self.run.info.gated:
            return "no gates defined"
        held = f"gates held on {'all' if total > 1 else 'its'} {count(total)}"
        return held + (f", {self.flaky:,} {self.flaky_means}" if self.flaky else "")

    @property
    def flaky_means(self) -> str:
        """How a FLAKY case of this run passed."""
        return "only on the retry" if self.run.info.pass_share is None else "not in every trial"


def summarise(run: Run) -> Summary:
    info, results = run.info, run.results
    verdicts = Counter(result.verdict for result in results)
    decided = {result.case.id for result in results}
    metrics = tuple(
        _metric(metric, judge, case_scores(run, judge.name, metric), results)
        for judge in info.judges
        for metric in judge.metrics
    )
    judged = [metric.scores for metric in metrics if metric.metric in SEE_REFUSALS]
    unjudged = computed_scores(run, judged=judged)
    computed = tuple(_metric(metric, None, scores, results) for metric, scores in unjudged.items())
    answered = None
    if metrics:
        shares = unjudged.get(ANSWER_RATE) or answer_shares(run, judged)
        answered = _metric(ANSWER_RATE, None, shares, results)
        metrics = tuple(replace(metric, answer_rate=answered.mean) for metric in metrics)
    judge_usage: dict[str, Usage] = {}
    for record in run.scores:
        if record.judgement.usage:
            judge_usage[record.judge] = judge_usage.get(record.judge, Usage()) + record.judgement.usage
    replies = [turn.reply for result in results for attempt in result.attempts for turn in attempt.turns]
    used = [reply.usage for reply in replies if reply.usage]
    notes = _blind_tool_guards(results, replies) + [note for reply in replies for note in reply.notes]
    notes += [note for record in run.scores for note in record.judgement.notes]
    return Summary(
        run=run,
        passed=verdicts["PASS"],
        flaky=verdicts["FLAKY"],
        failed=verdicts["FAIL"],
        pending=tuple(id for id in info.case_ids if id not in decided),
        pass_rate=wilson(len(results) - verdicts["FAIL"], len(results)) if results and info.gated else None,
        reliability=reliability(run),
        metrics=metrics,
        computed=computed,
        answered=answered,
        agreements=tuple(
            agreement(a.metric, (a.judge.name, b.judge.name), a.scores, b.scores)
            for a, b in combinations(metrics, 2)
            if a.metric == b.metric and a.judge and b.judge
        ),
        riskiest=riskiest(run),
        conditions=(
            *_conditions(info.minimums, metrics + computed),
            *_each_conditions(run, metrics + computed),
        ),
        judging_incomplete=any(metric.counts["error"] for metric in metrics)
        or any(score.state == "error" for record in run.scores for score in record.judgement.scores.values()),
        target_usage=sum(used, Usage()) if used else None,
        judge_usage=judge_usage,
        notes=tuple(dict.fromkeys([*info.notes, *notes])),
    )


def _metric(
    name: str, judge: JudgeIdentity | None, scores: dict[str, CaseScore], results: Sequence[CaseResult]
) -> MetricSummary:
    states = Counter(score.state for score in scores.values())
    values, groups = [], []
    for result in results:
        score = scores.get(result.case.id)
        if score and score.value is not None:
            values.append(score.value)
            groups.append(result.case.group or (result.case.id,))
    scored, errors = len(values), states["error"]
    causes = Counter((s.state, s.cause, s.reason) for s in scores.values() if s.state in ("skipped", "error"))
    return MetricSummary(
        metric=name,
        judge=judge,
        scores=scores,
        counts={state: states[state] for state in STATES},
        mean=mean_interval(values, groups) if values else None,
        with_errors=(sum(values) / (scored + errors), (sum(values) + errors) / (scored + errors))
        if errors and values
        else None,
        perfect=wilson(values.count(1), scored) if values else None,
        causes=tuple((*cause, n) for cause, n in causes.most_common()),
        noise=judge_noise(scores, judge.deterministic) if judge else None,
    )


def _conditions(minimums: Mapping[str, float], metrics: Sequence[MetricSummary]) -> list[Condition]:
    conditions = []
    for name, minimum in minimums.items():
        conditions += [
            Condition(name, metric.judge.name if metric.judge else None, minimum, _least_mean(metric))
            for metric in metrics
            if metric.metric == name
        ] or [Condition(name, None, minimum, None)]
    return conditions


def _each_conditions(run: Run, metrics: Sequence[MetricSummary]) -> list[EachCondition]:
    conditions = []
    for name, minimum in run.info.min_each.items():
        conditions += [
            each_condition(name, each.judge.name if each.judge else None, minimum, each.scores, run.results)
            for each in metrics
            if each.metric == name
        ] or [EachCondition(name, None, minimum)]
    return conditions


def _least_mean(metric: MetricSummary) -> float | None:
    """A target that stops showing its evidence must not meet a minimum by that."""
    unseen = sum(n for state, cause, _, n in metric.causes if state == "error" or cause == "no_evidence")
    return metric.mean.value * metric.mean.n / (metric.mean.n + unseen) if metric.mean else None


def _blind_tool_guards(results: Sequence[CaseResult], replies: Sequence[Reply]) -> list[str]:
    guarded = any(name in result.case.expect for result in results for name in _TOOL_GUARDS)
    if guarded and not any(reply.tool_calls or reply.get("steps") is not None for reply in replies):
        return ["no reply showed a tool call, so the tool guards had nothing to check: are `steps` reported?"]
    return []
