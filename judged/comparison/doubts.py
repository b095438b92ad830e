"""What keeps B from being shown as good as A, although no case broke and whatever the scores say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from judged.comparison.guards import may_offend_further
from judged.comparison.pairing import Pairing
from judged.comparison.records import CasePair, PassRates, Side
from judged.gates.check import check
from judged.gates.registry import GATES, Conversation
from judged.pipeline.options import CompareOptions
from judged.pipeline.plan import BM25
from judged.records.verdicts import CaseResult
from judged.stats.paired import sign_test
from judged.summary.computed import RATES
from judged.text.overlap import figures
from judged.text.wording import count, listing

NAMED = 3
"""The most cases that one sentence names."""
_UNUSABLE = {"target", "contract", "reply"}
"""After one of these failures, no gate but the guards is checked."""
_READ_TEXT = {"answer_contains_any", "answer_contains_all", "answer_has_figures", "answer_matches", "fields"}


def named(pairs: Sequence[CasePair]) -> str:
    rest = [count(len(pairs) - NAMED, "more case")] if len(pairs) > NAMED else []
    return listing([pair.id for pair in pairs[:NAMED]] + rest)


def doubts(
    a: Side, b: Side, pairing: Pairing, pairs: Sequence[CasePair], first: PassRates, options: CompareOptions
) -> Iterator[str]:
    if left_out := len(pairing.removed) + len(pairing.edited):
        yield f"{b.name} lacks or has edited {count(left_out)} of {a.name}, so run both on the same cases"
    if failing := sum(not each.passed for each in pairing.only_in_b):
        yield f"{b.name} fails {count(failing, 'added or edited case')}"
    if (a.info.gated and not b.info.gated) or (
        a.info.contract and b.info.contract not in (None, a.info.contract)
    ):
        yield f"{b.name} was not held to the gates or the contract of {a.name}"
    if a.info.pass_share != b.info.pass_share and a.info.variant != BM25:
        yield f"{b.name} and {a.name} got their verdicts under another --pass-share, so run both alike"
    yield from _failing_on_both_sides(a, b, pairs)
    if first.delta < 0 and first.mcnemar_p < 0.05:
        yield f"{b.name} passes less often at the first attempt ({first.b:.1%} against {first.a:.1%})"
    if max(a.info.trials, b.info.trials) > 1:
        yield from _later_trials(b, pairs, options.margin)
    # Whoever names only rates has asked for no more than that.
    if not options.metrics or set(options.metrics) - set(RATES):
        yield from _unscored_changes(b, pairs, options.margin * len(pairs))
    if not options.metrics or {"token_f1", "contains_reference"} & set(options.metrics):
        changes = [_figures_gained(pair) for pair in pairs]
        lost, gained = sum(each < 0 for each in changes), sum(each > 0 for each in changes)
        if lost - gained > options.margin * len(pairs) or (lost > gained and sign_test(gained, lost) < 0.05):
            yield f"{b.name} gives fewer of the reference's figures than {a.name} in {count(lost)}"


def is_unchanged(a: Side, b: Side, pairing: Pairing, pairs: Sequence[CasePair]) -> bool:
    if pairing.removed or pairing.edited or a.without_verdict or b.without_verdict:
        return False
    if not all(pair.same for pair in pairs) or not all(each.passed for each in pairing.added):
        return False
    # Two leaked keys look alike once they are masked.
    return a.info.id == b.info.id or not any(may_offend_further(p.a, p.b) for p in pairs if not p.b.passed)


def _failing_on_both_sides(a: Side, b: Side, pairs: Sequence[CasePair]) -> Iterator[str]:
    failing = [pair for pair in pairs if not (pair.a.passed or pair.b.passed)]
    if len(failing) == len(pairs):
        yield f"{b.name} passes no case of the {len(pairs):,} paired"
    elif (changed := sum(pair.a.answer != pair.b.answer for pair in failing)) > len(pairs) / 2:
        yield f"both fail {count(changed)} with different answers, and a gate cannot say which is worse"
    if a.info.id == b.info.id:
        return
    if unclear := [pair for pair in failing if may_offend_further(pair.a, pair.b)]:
        yield f"both fail a guard in {named(unclear)}, perhaps not for the same reason"
    if further := [pair for pair in failing if _fails_further(pair.a, pair.b)]:
        yield f"{b.name} fails a further gate in {named(further)}"
    if partly := [pair for pair in failing if _parts(pair.a, a, True) & _parts(pair.b, b, False)]:
        yield f"{b.name} fails a further part of a gate in {named(partly)}"
    if down := [pair for pair in failing if all(attempt.outage for attempt in pair.a.attempts)]:
        yield f"{b.name} fails {named(down)}, where {a.name} had an outage that --resume would try again"


def _fails_further(a: CaseResult, b: CaseResult) -> bool:
    before = {(failure.gate, failure.turn) for attempt in a.attempts for failure in attempt.failures}
    checked = any(_UNUSABLE.isdisjoint(each.gate for each in attempt.failures) for attempt in a.attempts)
    return checked and any((failure.gate, failure.turn) not in before for failure in b.failures)


def _parts(result: CaseResult, side: Side, met: bool) -> set[tuple[str, int]]:
    """The members of each failed gate's list or mapping that are met, or not, when asked for alone."""
    found, day = set(), side.info.started.date()
    for gate in {each.gate for each in result.failures if not each.final} & result.case.expect.keys():
        whole = result.case.expect[gate]
        if gate in GATES and GATES[gate].built_in and isinstance(whole, list | dict) and len(whole) > 1:
            for index, each in enumerate(whole):
                part = {each: whole[each]} if isinstance(whole, dict) else [each]
                if bool(check({gate: part}, Conversation(result.attempt.turns), [day], None)) != met:
                    found.add((gate, index))
    return found


def _later_trials(b: Side, pairs: Sequence[CasePair], margin: float) -> Iterator[str]:
    """Only the first trial decides a verdict, and a trial that failed is not scored."""
    passes = [[[trial.passed for trial in side.trials] for side in (pair.a, pair.b)] for pair in pairs]
    before, after = (fmean(map(fmean, side)) for side in zip(*passes, strict=True))
    changes = [new - old for case in passes for old, new in zip(*case, strict=False)]
    if before - after > margin or (after < before and sign_test(changes.count(1), changes.count(-1)) < 0.05):
        yield f"{b.name} passes fewer of its trials ({after:.1%} against {before:.1%})"


def _unscored_changes(b: Side, pairs: Sequence[CasePair], allowed: float) -> Iterator[str]:
    unseen, replaced = 0, defaultdict(set)
    # Where faithfulness is compared, relevancy cannot stand in for it: a false answer is relevant too.
    grounded = any("faithfulness" in _looked_at(pair) for pair in pairs)
    blind = {*RATES, "relevancy"} if grounded else set(RATES)
    for pair in (each for each in pairs if _changed(each) and _looked_at(each) <= blind):
        gates = pair.b.case.expect
        # An error message satisfies every guard.
        unseen += all(gate in GATES and GATES[gate].final for gate in gates)
        if _READ_TEXT.isdisjoint(gates):
            replaced[pair.b.answer].add(pair.a.answer)
    if unseen > allowed:
        yield f"no gate and no score looked at {count(unseen, 'changed answer')} (a guard only forbids)"
    elif (most := max(map(len, replaced.values()), default=0)) > max(allowed, 2):
        yield f"{b.name} gives one and the same answer in place of {most:,} different ones"


def _changed(pair: CasePair) -> bool:
    return pair.a.answer != pair.b.answer and not pair.b.case.expects_refusal and pair.change != "fixed"


def _looked_at(pair: CasePair) -> set[str]:
    """The metrics that did not skip B's answer, whichever judge gave them."""
    return {name.partition("@")[0] for name, (_, score) in pair.scores.items() if score.state != "skipped"}


def _figures_gained(pair: CasePair) -> int:
    """One wrong figure costs token F1 no more than one other word does."""
    if pair.a.answer == pair.b.answer or not (wanted := figures(" ".join(pair.b.case.references))):
        return 0
    before, after = (
        min(len(figures(reference) - said) for reference in pair.b.case.references)
        for said in (figures(pair.a.answer) & wanted, figures(pair.b.answer) & wanted)
    )
    return before - after
