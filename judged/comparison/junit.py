"""A comparison as JUnit XML. As in the exit code, the failures are the cases that broke, or broke a guard."""

from judged.comparison.figures import difference
from judged.comparison.records import Candidate, CasePair, Comparison
from judged.render.junit import Entry, Group, junit


def comparison_junit(comparison: Comparison) -> str:
    return junit([_group(comparison.baseline.name, candidate) for candidate in comparison.candidates])


def _group(baseline: str, candidate: Candidate) -> Group:
    facts = {"advice": candidate.advice, "reason": candidate.reason, "gates": candidate.gates.outcome}
    facts |= {metric.name: f"{metric.outcome} {difference(metric)}" for metric in candidate.differences}
    side = candidate.side
    return Group(f"{side.name} against {baseline}", side.info.started, facts, [*map(_entry, candidate.pairs)])


def _entry(pair: CasePair) -> Entry:
    properties = {"verdict.a": pair.a.verdict, "verdict.b": pair.b.verdict} | {
        f"{name}.delta": f"{delta:.3f}" for name, delta in pair.deltas.items()
    }
    as_before = not (pair.a.passed or pair.b.passed or pair.change)
    return Entry(pair.id, properties, pair.b, "fails in both runs" if as_before else "")
