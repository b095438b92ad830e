"""The advice on a candidate, and what a reviewer should know beside it."""

import shlex
from collections.abc import Iterator, Sequence

from judged.analysis.comparison_metric import JUDGE_ERROR
from judged.analysis.comparison_records import Advice, GateComparison, MetricComparison, Side
from judged.analysis.pairing import Pairing
from judged.text.wording import count, listing

FEW_CLUSTERS = 60
"""With fewer independent units, even identical scores cannot rule out a drop of 0.05."""


def holds(metric: MetricComparison) -> bool:
    return metric.outcome in ("better", "no_worse")


def advise(
    a: Side,
    b: Side,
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
        against.append(f"{count(broke)} that passed in {a.name} now fail{'s' * (broke == 1)}")
    if worse := named("worse"):
        against.append(f"{are(worse)} worse")
    if against:
        return "do_not_ship", f"Do not ship {b.name}: {', and '.join(against)}."

    doubt = ""
    if unfinished := next((side for side in (b, a) if side.without_verdict), None):
        doubt = f"{unfinished.name} left {count(len(unfinished.without_verdict))} without a verdict"
    elif unlike:
        doubt = f"the two runs were not scored alike on {listing(unlike)}"
    elif open_questions := named("inconclusive"):
        doubt = f"these cases cannot rule out a drop of {margin:g} in {listing(open_questions)}"
    elif gates.outcome == "none_defined" and all(metric.name == "answer_rate" for metric in differences):
        doubt = "no gate and no score looked at what the answers say"
    if doubt:
        return "not_shown", f"Not shown that {b.name} can replace {a.name}: {doubt}."

    reasons = ["no case broke"]
    if better := named("better"):
        reasons.append(f"{are(better)} better")
    if no_worse := named("no_worse"):
        reasons.append(f"{are(no_worse)} no worse by the margin of {margin:g}")
    return "ship", f"Ship {b.name} in place of {a.name}: {'; '.join(reasons)}."


def notes(
    a: Side,
    b: Side,
    pairing: Pairing,
    gates: GateComparison,
    differences: Sequence[MetricComparison],
    unlike: Sequence[str],
    unscored: Sequence[str],
) -> Iterator[str]:
    for side in (a, b):
        if side.without_verdict:
            yield f"{side.name} is unfinished: run it again with --resume."
    if unlike:
        yield _how_to_rejudge(a, b, unlike)
    if any(JUDGE_ERROR in dropout.reason for metric in differences for dropout in metric.dropouts):
        yield "Judging incomplete: some answers have no score because the judge failed on them."
    unpaired = [*pairing.added, *(second for _, second in pairing.edited)]
    if failing := sum(not result.passed for result in unpaired):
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


def _how_to_rejudge(a: Side, b: Side, unlike: Sequence[str]) -> str:
    names_a, names_b = ([judge.name for judge in side.info.judges] for side in (a, b))
    if names_a == names_b:
        cause = "their metrics, metric versions or judge settings differ"
        stale = [a, b]
    else:
        by_a, by_b = (listing(names or ["no judge"]) for names in (names_a, names_b))
        cause = f"{a.name} was scored by {by_a}, and {b.name} by {by_b}"
        stale = [b if names_a else a]
    flags = [word for name in names_a or names_b for word in ("--judge", name)]
    commands = [f"`{shlex.join(['judged', 'rejudge', str(side.folder), *flags])}`" for side in stale]
    return f"Not compared on {listing(unlike)}: {cause}. Run {listing(commands)}, then compare again."
