"""What keeps B from being shown as good as A, although no case broke and whatever the scores say."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from judged.comparison.guards import may_offend_further
from judged.comparison.pairing import Pairing
from judged.comparison.records import CasePair, PassRates, Side
from judged.pipeline.options import CompareOptions
from judged.records.verdicts import CaseResult
from judged.stats.paired import sign_test
from judged.summary.computed import RATES
from judged.text.wording import count, listing

NAMED = 3
"""The most cases that one sentence names."""
_UNUSABLE = {"target", "contract", "reply"}
"""After one of these failures, no gate but the guards is checked."""


def named(pairs: Sequence[CasePair]) -> str:
    rest = [count(len(pairs) - NAMED, "more case")] if len(pairs) > NAMED else []
    return listing([pair.id for pair in pairs[:NAMED]] + rest)


def doubts(
    a: Side, b: Side, pairing: Pairing, pairs: Sequence[CasePair], first: PassRates, options: CompareOptions
) -> Iterator[str]:
    if left_out := len(pairing.removed) + len(pairing.edited):
        yield f"{b.name} lacks or has edited {count(left_out)} of {a.name}, so run both on the same cases"
    if failing := sum(not each.passed for each in [*pairing.added, *(new for _, new in pairing.edited)]):
        yield f"{b.name} fails {count(failing, 'added or edited case')}"
    if (a.info.gated and not b.info.gated) or (
        a.info.contract and b.info.contract not in (None, a.info.contract)
    ):
        yield f"{b.name} was not held to the gates or the contract of {a.name}"
    yield from _failing_on_both_sides(a, b, pairs)
    if first.delta < 0 and first.mcnemar_p < 0.05:
        yield f"{b.name} passes less often at the first attempt ({first.b:.1%} against {first.a:.1%})"
    if max(a.info.trials, b.info.trials) > 1:
        yield from _later_trials(b, pairs, options.margin)
    # Whoever names only rates has asked for no more than that.
    if not options.metrics or set(options.metrics) - set(RATES):
        unseen = sum(map(_changed_unseen, pairs))
        if unseen > options.margin * len(pairs):
            yield f"no gate and no score looked at {count(unseen, 'changed answer')}"


def _failing_on_both_sides(a: Side, b: Side, pairs: Sequence[CasePair]) -> Iterator[str]:
    failing = [pair for pair in pairs if not (pair.a.passed or pair.b.passed)]
    if len(failing) == len(pairs):
        yield f"{b.name} passes no case of the {len(pairs):,} paired"
    if unclear := [pair for pair in failing if may_offend_further(pair.a, pair.b)]:
        yield f"both fail a guard in {named(unclear)}, perhaps not for the same reason"
    if further := [pair for pair in failing if _fails_further(pair.a, pair.b)]:
        yield f"{b.name} fails a further gate in {named(further)}"
    if down := [pair for pair in failing if all(attempt.outage for attempt in pair.a.attempts)]:
        yield f"{b.name} fails {named(down)}, where {a.name} had an outage that --resume would try again"


def _fails_further(a: CaseResult, b: CaseResult) -> bool:
    before = {(failure.gate, failure.turn) for attempt in a.attempts for failure in attempt.failures}
    checked = any(_UNUSABLE.isdisjoint(each.gate for each in attempt.failures) for attempt in a.attempts)
    return checked and any((failure.gate, failure.turn) not in before for failure in b.failures)


def _later_trials(b: Side, pairs: Sequence[CasePair], margin: float) -> Iterator[str]:
    """Only the first trial decides a verdict, and a trial that failed is not scored."""
    passes = [[[trial.passed for trial in side.trials] for side in (pair.a, pair.b)] for pair in pairs]
    before, after = (fmean(map(fmean, side)) for side in zip(*passes, strict=True))
    changes = [new - old for case in passes for old, new in zip(*case, strict=False)]
    if before - after > margin or (after < before and sign_test(changes.count(1), changes.count(-1)) < 0.05):
        yield f"{b.name} passes fewer of its trials ({after:.1%} against {before:.1%})"


def _changed_unseen(pair: CasePair) -> bool:
    case = pair.b.case
    if pair.a.answer == pair.b.answer or case.expect or case.expects_refusal:
        return False
    return all(score.state == "skipped" for name, (_, score) in pair.scores.items() if name not in RATES)
