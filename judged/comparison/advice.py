"""The advice on a candidate, and what a reviewer should know beside it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from judged.comparison.doubts import named
from judged.comparison.guards import newly_failed_guards
from judged.comparison.pairing import Pairing
from judged.comparison.records import Advice, ClaimChanges, GateComparison, MetricComparison, Side
from judged.summary.computed import RATES
from judged.text.wording import count, cut, listing

FEW_CLUSTERS = 60
"""With fewer independent units, even identical scores cannot rule out a drop of 0.05."""


def advise(
    a: Side,
    b: Side,
    gates: GateComparison,
    claims: ClaimChanges | None,
    doubted: Sequence[str],
    differences: Sequence[MetricComparison],
    unlike: Sequence[str],
    margin: float,
) -> tuple[Advice, str]:
    """The advice, and the sentence that gives its reason."""

    def found(*outcomes: str) -> list[str]:
        return [metric.name for metric in differences if metric.outcome in outcomes]

    def are(names: Sequence[str]) -> str:
        return f"{listing(names)} {'is' if len(names) == 1 else 'are'}"

    against = []
    if gates.broke:
        broke = len(gates.broke)
        against.append(f"{count(broke)} that passed in {a.name} now {'fails' if broke == 1 else 'fail'}")
        if guards := sorted({each.gate for pair in gates.broke for each in pair.b.failures if each.final}):
            against[-1] += f", breaking the guard {listing(guards)}"
    if guarded := gates.broke_guard:
        guards = sorted({guard for pair in guarded for guard in newly_failed_guards(pair.a, pair.b)})
        against.append(
            f"it newly fails {listing(guards)} in {named(guarded)}, beyond what {a.name} fails there"
        )
    if claims and claims.outcome == "worse":
        more = f"{claims.cases_worse:,} of {count(claims.n)}"
        against.append(f"it makes more unsupported claims than {a.name} in {more}")
    if worse := found("worse"):
        against.append(f"{are(worse)} worse")
    if against:
        return "do_not_ship", f"Do not ship {b.name}: {', and '.join(against)}."

    doubts = list(doubted)
    if unfinished := next((side for side in (b, a) if side.without_verdict), None):
        doubts.append(f"{unfinished.name} left {count(len(unfinished.without_verdict))} without a verdict")
    elif unlike:
        doubts.append(f"the two runs were not scored alike on {listing(unlike)}")
    elif open_questions := [metric for metric in differences if metric.outcome == "inconclusive"]:
        doubts += _without_scores(open_questions)
        if measured := [metric.name for metric in open_questions if metric.n]:
            doubts.append(f"these cases cannot rule out a drop of {margin:g} in {listing(measured)}")
    elif not doubts and gates.outcome == "none_defined" and all(each.name in RATES for each in differences):
        doubts.append("no gate and no score looked at what the answers say")
    changed = []
    if claims and claims.new:
        changed = [f"{count(len(claims.new), 'claim')} newly unsupported, {len(claims.mended):,} mended"]
    if doubts:
        return "not_shown", f"Not shown that {b.name} can replace {a.name}: {'; '.join(changed + doubts)}."

    reasons = [f"no case broke{_though(gates)}", *changed]
    if better := found("better"):
        reasons.append(f"{are(better)} better")
    if no_worse := found("no_worse"):
        reasons.append(f"{are(no_worse)} no worse by the margin of {margin:g}")
    return "ship", f"Ship {b.name} in place of {a.name}: {'; '.join(reasons)}."


def advise_unchanged(
    a: Side,
    b: Side,
    gates: GateComparison,
    doubted: Sequence[str],
    differences: Sequence[MetricComparison],
    unlike: Sequence[str],
    errors: Counter[str],
) -> tuple[Advice, str]:
    """The same answers are no worse however few they are. To ship, they must also have been looked at."""
    cases = count(gates.first_attempt.n, "paired case")
    same = f"Nothing changed: {b.name} gave the same answers as {a.name}, from the same evidence, in {cases}"
    doubts = [*doubted, *_without_scores(differences)]
    doubts += [f"the two runs were not scored alike on {listing(unlike)}"] if unlike else []
    doubts += ["the judge failed on some answers"] if errors else []
    if doubts:
        return "not_shown", f"{same}. Not shown that it can ship: {'; '.join(doubts)}."
    return "ship", f"{same}{_though(gates)}."


def _though(gates: GateComparison) -> str:
    return f", though both runs fail {count(len(gates.still_failing))}" if gates.still_failing else ""


def _without_scores(metrics: Sequence[MetricComparison]) -> Iterator[str]:
    causes: dict[str, list[str]] = {}
    for metric in metrics:
        if not metric.n:
            causes.setdefault(metric.dropouts[0].reason if metric.dropouts else "", []).append(metric.name)
    for cause, names in causes.items():
        if cause:
            yield f"no case has a score on both sides for {listing(names)} ({cause})"
        else:
            yield f"{listing(names)} can be measured on none of these cases"


def notes(
    a: Side,
    b: Side,
    pairing: Pairing,
    errors: Counter[str],
    rejudging: str,
    unscored: Sequence[str],
) -> Iterator[str]:
    for side in (a, b):
        if side.without_verdict:
            yield f"{side.name} is unfinished: run it again with --resume."
    if rejudging:
        yield rejudging
    for cause, _ in errors.most_common(1):
        yield f"Judging incomplete: some answers have no score because the judge failed ({cut(cause, 160)})."
    if a.info.id == b.info.id:
        yield "A and B are the same run."
    if b.info.gated and not a.info.gated:
        yield f"Only {b.name} defines gates, so the runs were not checked alike."
    if unscored:
        yield f"Neither run has a score for {listing(unscored)}. Their own summaries say why."
    clusters = len({pairing.clusters[first.case.id] for first, _ in pairing.pairs})
    if clusters < min(len(pairing.pairs), FEW_CLUSTERS):
        yield (
            f"Cases with the same group or question count as one piece of evidence, so the intervals "
            f"rest on {count(clusters, 'cluster')} and not on {count(len(pairing.pairs))}."
        )
