"""Figures in words, spelled the same in every view."""

from judged.records.usage import Usage
from judged.stats.intervals import Interval
from judged.stats.variance import Split
from judged.summary.min_each import EachCondition
from judged.summary.run import Condition, MetricSummary
from judged.summary.variance import Agreement, Noise

NOT_MEASURED = "not measured"
NAMED = 50


def score(interval: Interval | None) -> str:
    return f"{interval.value:.2f} [{interval.low:.2f}, {interval.high:.2f}]" if interval else "no score"


def percent(share: float) -> str:
    """Never rounded to 100% or 0% unless it is."""
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{max(share, 0.001):.1%}" if 0 < share <= 0.005 else f"{share:.0%}"


def rate(interval: Interval | None) -> str:
    if interval is None:
        return NOT_MEASURED
    return f"{percent(interval.value)} [{percent(interval.low)}, {percent(interval.high)}]"


def counts(metric: MetricSummary) -> str:
    return ", ".join(f"{count} {state}" for state, count in metric.counts.items())


def usage(used: Usage) -> str:
    cost = "cost unknown" if used.cost is None else f"${used.cost:.4f}"
    tokens = f"{used.prompt_tokens:,} + {used.completion_tokens:,} tokens"
    if used.requests and not (used.prompt_tokens or used.completion_tokens):
        tokens = "tokens not reported"
    return f"{used.requests:,} requests, {tokens}, {cost}"


def noise(measured: Noise) -> str:
    if measured.deviation is None:
        return measured.state
    parts = [f"standard deviation {score(measured.deviation)} over {measured.deviation.n} repeated answers"]
    if measured.claim_flips:
        parts.append(f"{percent(measured.claim_flips.value)} of claims flip")
    parts.append("alpha " + ("undefined" if measured.alpha is None else f"{measured.alpha:.2f}"))
    return ", ".join(parts)


def split(parts: Split, deterministic: bool) -> str:
    def variance(value: float | None) -> str:
        return NOT_MEASURED if value is None else f"{value:.4f}"

    judge = "deterministic" if deterministic else variance(parts.judge)
    return f"cases {variance(parts.case)}, target {variance(parts.target)}, judge {judge}"


def agreement(pair: Agreement) -> str:
    subject = f"{' and '.join(pair.judges)} on {pair.metric}"
    if pair.mean_gap is None:
        return f"{subject}: {NOT_MEASURED}, since no case has both scores"
    alpha = "undefined" if pair.alpha is None else f"{pair.alpha:.2f}"
    return f"{subject}: alpha {alpha}, {pair.mean_gap:.2f} apart on average over {pair.n} cases"


def condition(asked: Condition | EachCondition) -> str:
    subject = f"{asked.metric} of at least {asked.minimum:g}" + (f" by {asked.judge}" if asked.judge else "")
    if isinstance(asked, EachCondition):
        return f"{subject} in each case {_each_case(asked)}"
    if asked.shown is None:
        return f"{subject} was not shown: nothing was scored"
    outcome = "holds" if asked.held else "was not shown"
    return f"{subject} {outcome}: {asked.shown:.3f}, with errors and missing evidence as 0"


def _each_case(asked: EachCondition) -> str:
    lowest = "nothing was scored" if asked.shown is None else f"the lowest score is {asked.shown:.3f}"
    kinds = {
        "below it": [f"{case} ({value:.3f})" for case, value in asked.below.items()],
        "without a full score": [f"{case} ({why.partition(':')[0]})" for case, why in asked.unscored.items()],
    }
    parts = [f"{len(cases):,} {kind}: {_named(cases)}" for kind, cases in kinds.items() if cases] or [lowest]
    if asked.abstained:
        parts.append(f"{len(asked.abstained):,} abstained, with nothing to score")
    return f"{'holds' if asked.held else 'was not shown'}: {'; '.join(parts)}"


def _named(cases: list[str]) -> str:
    rest = f" and {len(cases) - NAMED:,} more, which --json names" if len(cases) > NAMED else ""
    return ", ".join(cases[:NAMED]) + rest


def signed(interval: Interval) -> str:
    return f"{interval.value:+.2f} [{interval.low:+.2f}, {interval.high:+.2f}]"
