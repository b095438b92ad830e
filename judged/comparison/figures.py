"""A comparison's figures in words, spelled the same in every view."""

from collections.abc import Sequence

from judged.comparison.records import (
    Comparison,
    Dropout,
    GateComparison,
    MetricComparison,
    PassRates,
    Resource,
    WinRate,
)
from judged.summary.figures import percent

_MISSING_IN = {"baseline": "in A", "candidate": "in B", "both": "in both"}


def spaced(outcome: str) -> str:
    return outcome.replace("_", " ")


def changes(gates: GateComparison) -> str:
    guards = f", {len(gates.broke_guard):,} broke a guard" if gates.broke_guard else ""
    rest = f"{len(gates.fixed):,} fixed, {len(gates.turned_flaky):,} turned flaky"
    both = f", {len(gates.still_failing):,} failed in both" if gates.still_failing else ""
    return f"{len(gates.broke):,} broke{guards}, {rest}{both}"


def against_baseline(comparison: Comparison) -> list[str]:
    """How each candidate fares against the BM25 baseline, when that is what it was run beside."""
    several = len(comparison.candidates) > 1
    return [
        (f"{each.side.name}: " if several else "") + each.against_baseline.sentence
        for each in comparison.candidates
        if each.against_baseline
    ]


def first_attempts(rates: PassRates) -> str:
    return (
        f"first attempts pass {percent(rates.a)} in A and {percent(rates.b)} in B: "
        f"{rates.delta:+.1%} [{rates.low:+.1%}, {rates.high:+.1%}], exact McNemar {p_value(rates.mcnemar_p)}"
    )


def intervals(comparison: Comparison) -> str:
    return f"margin {comparison.margin:g}; {100 * comparison.level:.4g}% intervals, jointly 95%"


def difference(metric: MetricComparison) -> str:
    delta = "" if metric.delta is None else f"{metric.delta:+.3f} "
    return f"{delta}[{metric.low:+.3f}, {metric.high:+.3f}]"


def dropout(lost: Dropout) -> str:
    counted = ", counted as 0 for the lower bound" if lost.counted_as_zero else ""
    return f"{lost.count:,} unscored {_MISSING_IN[lost.missing_in]} ({lost.reason}){counted}"


def explanations(metrics: Sequence[MetricComparison]) -> dict[str, list[str]]:
    """Each sentence once, with the metrics that it is true of."""
    readings = [(m.reading, m.name) for m in metrics if m.judge or m.outcome == "inconclusive"]
    dropouts = [(dropout(lost), m.name) for m in metrics for lost in m.dropouts]
    sentences: dict[str, list[str]] = {}
    for sentence, name in [*readings, *dropouts, *((m.accuracy, m.name) for m in metrics if m.accuracy)]:
        sentences.setdefault(sentence, []).append(name)
    return sentences


def amount(resource: Resource, value: float) -> str:
    if resource.unit == "s" and max(resource.a, resource.b) < 0.1:
        return f"{1000 * value:.1f} ms"
    return {"s": "{:.3f} s", "tokens": "{:,.0f}", "USD": "${:.5f}"}[resource.unit].format(value)


def win_rate(won: WinRate) -> str:
    if won.rate is None:
        return f"{won.judge} gave no usable reply for any pair"
    return (
        f"B's win rate is {percent(won.rate)} [{won.low:.0%}, {won.high:.0%}] by {won.judge}: "
        f"{won.wins} won, {won.ties} tied, {won.losses} lost, sign test {p_value(won.sign_test_p)}"
    )


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
