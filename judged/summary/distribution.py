"""How a run's scores and failures are spread: the figures that only the reports draw."""

from collections import Counter

from judged.stats.variance import Split
from judged.summary.run import MetricSummary, Summary

BINS = 10


def histogram(metric: MetricSummary) -> list[int]:
    """Scored answers in each tenth of the scale. The last one includes 1."""
    # 0.3 is stored as a little less, and the mean of repeats is off by as much.
    bins = Counter(
        min(int(score.value * BINS + 1e-9), BINS - 1)
        for score in metric.scores.values()
        if score.value is not None
    )
    return [bins[place] for place in range(BINS)]


def shares(split: Split) -> dict[str, float]:
    """Each measured part's share of the whole variance; empty when nothing varied."""
    parts = {"case": split.case, "target": split.target, "judge": split.judge}
    measured = {name: part for name, part in parts.items() if part is not None}
    whole = sum(measured.values())
    return {name: part / whole for name, part in measured.items()} if whole else {}


def failed_gates(summary: Summary) -> list[tuple[str, int]]:
    """How many FAIL cases each gate has, the most first."""
    failed = [result for result in summary.run.results if not result.passed]
    gates = (gate for result in failed for gate in dict.fromkeys(each.gate for each in result.failures))
    return Counter(gates).most_common()
