"""One metric's paired difference, with the cases that dropped out of it."""

from collections import Counter
from dataclasses import replace
from statistics import fmean
from typing import cast

from judged.comparison.pairing import Pairing
from judged.comparison.records import Dropout, MetricComparison
from judged.comparison.scores import Metric
from judged.records.cases import Case
from judged.records.scores import Scored
from judged.stats.paired import Differences, Outcome, cases_to_settle, guarded_bounds, outcomes
from judged.stats.variance import repeat_deviation
from judged.summary.case_scores import CaseScore

Row = tuple[Case, CaseScore, CaseScore]

_NO_VERDICT = CaseScore("skipped", reason="left without a verdict")
_WORDS = {"better": "Better", "no_worse": "No worse", "worse": "Worse", "inconclusive": "Inconclusive"}


def rows_of(metric: Metric, pairing: Pairing) -> list[Row]:
    """Both scores of each case that the metric applies to. Empty when it applies to none."""
    rows = [
        (a.case, metric.a[a.case.id], metric.b[b.case.id]) for a, b in pairing.pairs if a.case.id in metric.a
    ]
    rows += [(a.case, metric.a[a.case.id], _NO_VERDICT) for a in pairing.unfinished if a.case.id in metric.a]
    applying = [row for row in rows if row[1].state != "skipped" or row[2].state != "skipped"]
    # That a judge could not score a case is news. That an answerable one has no "right refusal" is not.
    return rows if applying and metric.judge else applying


def is_lost(case: Case, a: CaseScore, b: CaseScore) -> bool:
    """Whether the candidate may have escaped a low score here, by refusing, failing or erring."""
    unknown = "error" in (a.state, b.state)
    return b.value is None and (a.value is not None or unknown) and not case.expects_refusal


def compare_metric(
    metric: Metric, rows: list[Row], clusters: dict[str, int], margin: float, level: float
) -> MetricComparison:
    scored = [(case, a.value, b.value) for case, a, b in rows if a.value is not None and b.value is not None]
    dropped = [row for row in rows if row[1].value is None or row[2].value is None]
    # Where A has no score, B is held to what A scores elsewhere.
    usual = fmean([a for _, a, _ in scored]) if scored else 0.0
    lost = [
        (case, usual if a.value is None else a.value, 0.0) for case, a, b in dropped if is_lost(case, a, b)
    ]
    gained = [(case, usual, b.value) for case, _, b in dropped if b.value is not None]

    def sample(values: list[tuple[Case, float, float]]) -> Differences:
        return Differences.of([b - a for _, a, b in values], [clusters[case.id] for case, _, _ in values])

    paired = sample(scored)
    guarded = sample(scored + lost) if lost else paired
    if gained:
        guarded = min(guarded, sample(scored + lost + gained), key=lambda each: float(each.bounds(level)[0]))
    low, high = guarded_bounds(paired, guarded, level)
    outcome = cast(Outcome, str(outcomes(low, high, margin)))
    needed = (
        cases_to_settle(len(scored), paired, guarded, level, margin) if outcome == "inconclusive" else None
    )
    noise_sd, noise = _noise(metric, rows)
    return MetricComparison(
        name=metric.name,
        outcome=outcome,
        a=usual if scored else None,
        b=fmean([b for _, _, b in scored]) if scored else None,
        delta=float(paired.mean) if scored else None,
        low=float(low),
        high=float(high),
        n=len(scored),
        clusters=len({clusters[case.id] for case, _, _ in scored}),
        cases_needed=needed,
        dropped=len(dropped),
        dropouts=_dropouts(dropped),
        judge=metric.judge.name if metric.judge else None,
        accuracy=metric.accuracy,
        noise_sd=noise_sd,
        noise=noise,
        reading=_reading(metric, outcome, len(scored), len(lost), len(gained), needed),
    )


def _dropouts(dropped: list[Row]) -> tuple[Dropout, ...]:
    return tuple(replace(kind, count=count) for kind, count in Counter(map(_dropout, dropped)).most_common())


def _dropout(row: Row) -> Dropout:
    _, a, b = row
    why = dict.fromkeys(_why(score) for score in (a, b) if score.value is None)
    return Dropout(
        missing_in="baseline" if b.value is not None else "candidate" if a.value is not None else "both",
        reason="A: {}; B: {}".format(*why) if len(why) > 1 else next(iter(why)),
        count=1,
        counted_as_zero=is_lost(*row),
    )


def _why(score: CaseScore) -> str:
    """Errors and refusals are worded anew for each case, and would not add up by their own reasons."""
    return {"abstained": "declined to answer", "error": "judge error"}.get(score.state, score.reason)


def _noise(metric: Metric, rows: list[Row]) -> tuple[float | None, str]:
    if metric.judge is None:
        return None, "computed"
    if metric.judge.deterministic:
        return None, "deterministic"
    deviation = repeat_deviation(
        [
            [repeat.value for repeat in trial if isinstance(repeat, Scored)]
            for _, a, b in rows
            for trial in a.trials + b.trials
            if len(trial) > 1
        ]
    )
    return (deviation.value, f"sd {deviation.value:.2f}") if deviation else (None, "not measured")


def _reading(
    metric: Metric, outcome: Outcome, paired: int, lost: int, gained: int, needed: int | None
) -> str:
    reading = _WORDS[outcome] + (f", as measured by {metric.judge.name}" if metric.judge else "")
    if outcome != "inconclusive":
        return f"{reading}."
    if not paired:
        return f"{reading}: no case has a score on both sides."
    if needed:
        return f"{reading}: about {needed:,} cases like these {paired:,} would settle it."
    if lost:
        return f"{reading}: more cases would not settle it while the candidate leaves so many unscored."
    if gained:
        return (
            f"{reading}: the answers that are scored only in the candidate may lie below the baseline's mean."
        )
    return f"{reading}: the difference is too near the margin for more cases to settle it."
