"""What changed from case to case: verdicts, scores by tag, and what the target spent."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, get_args

import numpy as np

from judged.comparison.answers import same_answers
from judged.comparison.calls import Stability
from judged.comparison.claims import settled_claims
from judged.comparison.guards import newly_failed_guards
from judged.comparison.metric import Row, is_lost
from judged.comparison.pairing import Pair, Pairing
from judged.comparison.records import (
    CasePair,
    Change,
    GateComparison,
    PassRates,
    Resource,
    ResourceName,
    TagComparison,
)
from judged.comparison.scores import FULLY_SUPPORTED, Metric
from judged.records.usage import Usage
from judged.records.verdicts import CaseResult
from judged.stats.paired import Differences, sign_test
from judged.summary.case_scores import CaseScore

_RESOURCES: dict[ResourceName, tuple[str, Literal["s", "tokens", "USD"]]] = {
    "latency_median": ("Latency, median", "s"),
    "latency_p95": ("Latency, 95th percentile", "s"),
    "tokens": ("Tokens a case", "tokens"),
    "cost": ("Cost a case", "USD"),
}


def case_pairs(
    pairing: Pairing,
    rows: Mapping[str, list[Row]],
    faithfulness: Metric | None,
    rechecks: Mapping[str, Stability],
) -> list[CasePair]:
    """In the baseline's order."""
    scores: dict[str, dict[str, tuple[CaseScore, CaseScore]]] = defaultdict(dict)
    deltas: dict[str, dict[str, float]] = defaultdict(dict)
    drops: dict[str, float] = {}
    for name, metric_rows in rows.items():
        for case, a, b in metric_rows:
            scores[case.id][name] = a, b
            if a.value is not None and b.value is not None:
                deltas[case.id][name] = b.value - a.value
            elif is_lost(case, a, b):
                drops[case.id] = max(drops.get(case.id, 0), a.value or 0)
            elif b.value is not None and name.partition("@")[0] in ("faithfulness", FULLY_SUPPORTED):
                # No answer holds no false claim, so one that comes in its place can only fall.
                drops[case.id] = max(drops.get(case.id, 0), 1 - b.value)
    pairs = []
    for first, second in pairing.pairs:
        key = first.case.id
        fall = 0 - min(deltas[key].values(), default=0.0)
        judged = (faithfulness.a[key], faithfulness.b[second.case.id]) if faithfulness else ()
        before, after = [settled_claims(score) or () for score in judged] or ((), ())
        pairs.append(
            CasePair(
                id=key,
                a=first,
                b=second,
                cluster=pairing.clusters[key],
                scores=scores[key],
                deltas=deltas[key],
                drop=max(fall, drops.get(key, fall)),
                claims=(before, after),
                same=same_answers(first, second),
                change=_change(first, second),
                stability=rechecks.get(key),
            )
        )
    return pairs


def _change(a: CaseResult, b: CaseResult) -> Change | None:
    if a.passed != b.passed:
        return "broke" if a.passed else "fixed"
    if not b.passed:
        return "broke_guard" if newly_failed_guards(a, b) else None
    return "turned_flaky" if (a.verdict, b.verdict) == ("PASS", "FLAKY") else None


def compare_gates(pairs: Sequence[CasePair], pairing: Pairing, gated: bool) -> GateComparison:
    changed = {kind: tuple(pair for pair in pairs if pair.change == kind) for kind in get_args(Change)}
    regressed = changed["broke"] or changed["broke_guard"]
    a = np.array([pair.a.attempts[0].passed for pair in pairs], dtype=float)
    b = np.array([pair.b.attempts[0].passed for pair in pairs], dtype=float)
    sample = Differences.of(b - a, [pair.cluster for pair in pairs])
    low, high = sample.bounds()
    return GateComparison(
        # Even without gates a case can break: its target crashed or its answer is empty.
        outcome="regressed" if regressed else "held" if gated else "none_defined",
        **changed,
        still_failing=tuple(pair for pair in pairs if not (pair.a.passed or pair.b.passed)),
        failing_unpaired=tuple(each for each in pairing.only_in_b if not each.passed),
        first_attempt=PassRates(
            a=float(a.mean()),
            b=float(b.mean()),
            delta=float(sample.mean),
            low=float(low),
            high=float(high),
            n=len(pairs),
            mcnemar_p=sign_test(int((b > a).sum()), int((a > b).sum())),
        ),
    )


def compare_tags(pairs: Sequence[CasePair], metrics: Sequence[str]) -> tuple[TagComparison, ...]:
    tagged: dict[str, list[CasePair]] = defaultdict(list)
    for pair in pairs:
        for tag in {*pair.a.case.tags, *pair.b.case.tags}:
            tagged[tag].append(pair)
    return tuple(
        TagComparison(
            tag=tag,
            n=len(members),
            passed_a=sum(pair.a.passed for pair in members),
            passed_b=sum(pair.b.passed for pair in members),
            deltas={
                name: fmean(deltas)
                for name in metrics
                if (deltas := [pair.deltas[name] for pair in members if name in pair.deltas])
            },
        )
        for tag, members in sorted(tagged.items())
    )


def compare_resources(pairs: Sequence[Pair]) -> tuple[Resource, ...]:
    """Over the cases that both sides answered to the end, since a crash is quick and free."""
    answered = [pair for pair in pairs if pair[0].reply and pair[1].reply]
    a, b = _spent([first for first, _ in answered]), _spent([second for _, second in answered])
    return tuple(
        Resource(
            name=name,
            label=label,
            unit=unit,
            a=a[name],
            b=b[name],
            delta=b[name] - a[name],
            ratio=b[name] / a[name] if a[name] else None,
        )
        for name, (label, unit) in _RESOURCES.items()
        if name in a and name in b
    )


def _spent(results: Sequence[CaseResult]) -> dict[str, float]:
    """Latency is that of a turn. Tokens and cost are those of a whole conversation."""
    conversations = [attempt.turns for result in results for attempt in result.trials]
    spent = {}
    if latencies := [t.latency_s for turns in conversations for t in turns if t.latency_s is not None]:
        spent["latency_median"], spent["latency_p95"] = np.percentile(latencies, [50, 95]).tolist()
    if counted := [
        used for turns in conversations if (used := [t.reply.usage for t in turns if t.reply.usage])
    ]:
        total = sum((usage for used in counted for usage in used), Usage())
        spent["tokens"] = (total.prompt_tokens + total.completion_tokens) / len(counted)
        if total.cost is not None:
            spent["cost"] = total.cost / len(counted)
    return spent
