"""The advice on a candidate, and what a reviewer should know beside it."""

from collections.abc import Iterator, Sequence

from judged.comparison.cases import newly_failed_guards
from judged.comparison.metric import JUDGE_ERROR
from judged.comparison.pairing import Pairing
from judged.comparison.records import Advice, GateComparison, MetricComparison, Side
from judged.text.wording import count, listing

FEW_CLUSTERS = 60
"""With fewer independent units, even identical scores cannot rule out a drop of 0.05."""
NAMED = 3
"""The most cases that one sentence names."""


def holds(metric: MetricComparison) -> bool:
    return metric.outcome in ("better", "no_worse")


def advise(
    a: Side,
    b: Side,
    pairing: Pairing,
    gates: GateComparison,
    differences: Sequence[MetricComparison],
    unlike: Sequence[str],
    margin: float,
) -> tuple[Advice, str]:
    """The advice, and the sentence that gives its reason."""

    def named(*outcomes: str) -> list[str]:
        return [metric.name for metric in differences if metric.outcome in outcomes]

    def are(names: Sequence[str]) -> str:
        return f"{listing(names)} {'is' if len(names) == 1 else 'are'}"

    against = []
    if gates.broke:
        broke = len(gates.broke)
        against.append(f"{count(broke)} that passed in {a.name} now {'fails' if broke == 1 else 'fail'}")
    if worse := named("worse"):
        against.append(f"{are(worse)} worse")
    if against:
        return "do_not_ship", f"Do not ship {b.name}: {', and '.join(against)}."

    doubts = list(_doubts_from_gates(a, b, pairing, gates))
    if unfinished := next((side for side in (b, a) if side.without_verdict), None):
        doubts.append(f"{unfinished.name} left {count(len(unfinished.without_verdict))} without a verdict")
    elif unlike:
        doubts.append(f"the two runs were not scored alike on {listing(unlike)}")
    elif open_questions := [metric for metric in differences if metric.outcome == "inconclusive"]:
        doubts += _doubts_from_scores(open_questions, margin)
    elif gates.outcome == "none_defined" and all(metric.name == "answer_rate" for metric in differences):
        doubts.append("no gate and no score looked at what the answers say")
    if doubts:
        return "not_shown", f"Not shown that {b.name} can replace {a.name}: {'; '.join(doubts)}."

    still = f", though both runs fail {count(len(gates.still_failing))}" if gates.still_failing else ""
    reasons = [f"no case broke{still}"]
    if better := named("better"):
        reasons.append(f"{are(better)} better")
    if no_worse := named("no_worse"):
        reasons.append(f"{are(no_worse)} no worse by the margin of {margin:g}")
    return "ship", f"Ship {b.name} in place of {a.name}: {'; '.join(reasons)}."


def _doubts_from_gates(a: Side, b: Side, pairing: Pairing, gates: GateComparison) -> Iterator[str]:
    """What speaks against B although no case that passed in A fails."""
    if guarded := gates.broke_guard:
        named = [f"{', '.join(newly_failed_guards(p.a, p.b))} in {p.id}" for p in guarded[:NAMED]]
        if len(guarded) > NAMED:
            named.append(f"a guard in {count(len(guarded) - NAMED, 'more case')}")
        yield f"{b.name} newly fails {listing(named)}, where {a.name} fails only other gates"
    if len(gates.still_failing) == len(pairing.pairs):
        yield f"{b.name} passes no case of the {len(pairing.pairs):,} paired"
    rates = gates.first_attempt
    if rates.delta < 0 and rates.mcnemar_p < 0.05:
        yield f"{b.name} passes less often at the first attempt ({rates.b:.1%} against {rates.a:.1%})"
    if failing := _failing_unpaired(pairing):
        yield f"{b.name} fails {count(failing, 'added or edited case')}"


def _doubts_from_scores(inconclusive: Sequence[MetricComparison], margin: float) -> Iterator[str]:
    causes: dict[str, list[str]] = {}
    for metric in inconclusive:
        if not metric.n:
            causes.setdefault(metric.dropouts[0].reason if metric.dropouts else "", []).append(metric.name)
    for cause, names in causes.items():
        if cause:
            yield f"no case has a score on both sides for {listing(names)} ({cause})"
        else:
            yield f"{listing(names)} can be measured on none of these cases"
    if measured := [metric.name for metric in inconclusive if metric.n]:
        yield f"these cases cannot rule out a drop of {margin:g} in {listing(measured)}"


def _failing_unpaired(pairing: Pairing) -> int:
    return sum(not result.passed for result in [*pairing.added, *(second for _, second in pairing.edited)])


def notes(
    a: Side,
    b: Side,
    pairing: Pairing,
    gates: GateComparison,
    differences: Sequence[MetricComparison],
    rejudging: str,
    unscored: Sequence[str],
) -> Iterator[str]:
    for side in (a, b):
        if side.without_verdict:
            yield f"{side.name} is unfinished: run it again with --resume."
    if rejudging:
        yield rejudging
    if any(JUDGE_ERROR in dropout.reason for metric in differences for dropout in metric.dropouts):
        yield "Judging incomplete: some answers have no score because the judge failed on them."
    if failing := _failing_unpaired(pairing):
        yield f"{b.name} fails {count(failing)} that could not be paired, being added or edited."
    if gates.still_failing:
        yield f"Both runs fail {count(len(gates.still_failing))}."
    if pairing.removed or pairing.edited:
        left_out = len(pairing.removed) + len(pairing.edited)
        yield f"The advice does not cover {count(left_out)} of {a.name} that {b.name} lacks or has edited."
    if a.info.gated != b.info.gated:
        yield f"Only {(a if a.info.gated else b).name} defines gates, so the runs were not checked alike."
    if unscored:
        yield f"Neither run has a score for {listing(unscored)}. Their own summaries say why."
    clusters = len({pairing.clusters[first.case.id] for first, _ in pairing.pairs})
    if clusters < min(len(pairing.pairs), FEW_CLUSTERS):
        yield (
            f"Cases with the same group or question count as one piece of evidence, so the intervals "
            f"rest on {count(clusters, 'cluster')} and not on {count(len(pairing.pairs))}."
        )
